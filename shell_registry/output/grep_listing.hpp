#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/output/output.hpp"

namespace shell_registry {

/// The text of a search's result: `N:text` for a match and `N-text` for its context, within the limits.
class GrepListing {
 public:
  explicit GrepListing(const Selection& selection);

  /// Takes lines that did not match, of which the first is line `first`.
  void pass(std::string_view lines, std::uint64_t first);
  /// Adds a match with its context, or makes it `next_match`. The first match is always added.
  void add(std::uint64_t line, std::string_view text);
  /// Whether `add` would have room for this as the first match.
  [[nodiscard]] bool fits(std::uint64_t line, std::string_view text) const;
  std::string finish();

  /// 0 before the first match.
  [[nodiscard]] std::uint64_t last_match() const { return last_match_; }
  /// The first match that there was no room for.
  [[nodiscard]] std::optional<std::uint64_t> next_match() const { return next_match_; }
  [[nodiscard]] std::uint64_t lines() const { return lines_; }

 private:
  struct Entry {
    Entry(std::uint64_t number, char separator, std::string_view content);

    std::uint64_t line;
    std::string text;
    std::size_t characters;
  };
  /// Context that waits for the next match, since a piece of a long line may yet turn out to be that match.
  struct Held {
    void push(Entry entry);
    Entry pop();

    std::deque<Entry> entries;
    std::size_t characters = 0;
  };

  static Entry context_entry(std::uint64_t line, std::string_view text);
  void append(const Entry& entry);
  /// Lists the lines after the last match that come before `line`, as far as there is room.
  void close_match(std::uint64_t line);

  std::uint64_t context_;
  std::uint64_t matches_left_;
  std::size_t room_;
  std::string text_;
  std::uint64_t lines_ = 0;
  std::uint64_t last_match_ = 0;
  std::optional<std::uint64_t> next_match_;
  /// The context after the last match, and before the next. Each exceeds `room_` by at most one line.
  Held after_;
  Held before_;
};

}  // namespace shell_registry

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace server::setup {

/// A JSON object's text, which may have comments, trailing commas and a byte order mark. A JSON library would
/// lose those and the layout, so edits are made in the text itself.
class JsonText {
 public:
  /// The keys that lead from the top to a value. Of two equal keys the last counts, as in JavaScript.
  using Path = std::vector<std::string>;

  /// A text without a value stands for an empty object. Throws std::runtime_error if it is no valid object.
  explicit JsonText(std::string text);

  // These throw std::runtime_error if the path leads through something that is no object.

  /// The value as strict JSON. Valid until the next edit.
  [[nodiscard]] std::optional<std::string_view> get(const Path& path) const;
  /// The value as the text has it.
  [[nodiscard]] std::optional<std::string> spelling(const Path& path) const;
  /// `value` is JSON. Creates any missing objects that lead to it.
  void set(const Path& path, const std::string& value);
  void erase(const Path& path);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  /// Offsets of its key, its value, and the byte after that.
  struct Member {
    std::size_t key, value, end;
  };

  [[nodiscard]] std::size_t next_token(std::size_t from) const;
  [[nodiscard]] std::size_t end_of_value(std::size_t start) const;
  [[nodiscard]] std::vector<Member> members(const Member& object) const;
  [[nodiscard]] std::optional<Member> locate(const Path& path) const;
  [[nodiscard]] std::string indentation_at(std::size_t offset) const;
  void append(const Member& object, const std::string& member);
  void replace(std::size_t from, std::size_t to, const std::string& replacement);

  std::string text_;
  /// The text with spaces in place of its comments and byte order mark, so that offsets hold for both.
  std::string tokens_;
  /// The same, and without trailing commas.
  std::string strict_;
};

}  // namespace server::setup

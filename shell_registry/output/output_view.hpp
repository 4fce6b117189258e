#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "shell_registry/output/excerpt.hpp"
#include "shell_registry/output/spool.hpp"

namespace shell_registry {

/// One command's clean text at this moment: the spool, then the transcript's window. Offsets and line numbers
/// (from 1) count lost text too. It holds descriptors, and must be gone before the spool next changes.
class OutputView {
 public:
  /// What can't be read. When nothing is lost, it is empty and lies at the end.
  struct Gap {
    [[nodiscard]] bool contains(std::uint64_t offset) const { return offset >= begin && offset < end; }

    std::uint64_t begin;
    std::uint64_t end;
    /// The text after it is the rest of a line.
    bool ends_inside_line = false;
  };

  OutputView(const Spool& spool, std::string window);

  [[nodiscard]] std::uint64_t size() const { return spool_.size() + window_.size(); }
  [[nodiscard]] std::uint64_t settled_size() const { return spool_.size(); }
  [[nodiscard]] const std::string& window() const { return window_; }
  [[nodiscard]] const Gap& gap() const { return gap_; }
  [[nodiscard]] std::optional<Excerpt::Loss> loss() const;

  /// Reads up to `length` bytes, but stops at the gap or at the end of the text.
  void read(std::uint64_t offset, std::uint64_t length, std::string& into) const;
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t length) const;
  /// Up to `count` whole characters.
  [[nodiscard]] std::string characters_from(std::uint64_t offset, std::size_t count) const;
  /// Up to `count` whole characters that end at `end`, and lie after `offset` and the gap.
  [[nodiscard]] std::string last_characters(std::uint64_t offset, std::size_t count, std::uint64_t end) const;

  [[nodiscard]] std::uint64_t lines() const;
  /// For an offset that is not inside the gap.
  [[nodiscard]] std::uint64_t line_of(std::uint64_t offset) const;
  /// The offset at which `line` starts. That is the gap's end if the line starts in the gap, and the text's
  /// end if there is no such line.
  [[nodiscard]] std::uint64_t start_of(std::uint64_t line) const;

 private:
  std::optional<base::File> try_open(const SpoolFile& file);
  /// Copies from the one place that holds `offset`, and returns how much that was.
  std::size_t copy(std::uint64_t offset, char* into, std::size_t length) const;

  const Spool& spool_;
  std::string window_;
  std::error_code error_;
  std::optional<base::File> head_;
  std::optional<base::File> ring_;
  Gap gap_{};
};

}  // namespace shell_registry

#pragma once

#include <optional>
#include <string>

#include "shell_registry/output/blocks.hpp"
#include "shell_registry/output/grep_listing.hpp"
#include "shell_registry/output/output.hpp"
#include "shell_registry/output/spooled_transcript.hpp"

namespace shell_registry {

/// Consecutive lines, in one step.
class PageReader final : public Output::Reader {
 public:
  PageReader(SpooledTranscript& source, Selection selection)
      : source_(source), selection_(std::move(selection)) {}

  std::optional<Excerpt> step() override;

 private:
  [[nodiscard]] Excerpt page(const OutputView& text) const;

  SpooledTranscript& source_;
  Selection selection_;
};

/// Matching lines with their numbers, a block at each step. It stops where the text ended when it began.
class GrepReader final : public Output::Reader {
 public:
  GrepReader(SpooledTranscript& source, Selection selection);

  std::optional<Excerpt> step() override;

 private:
  /// The excerpt without its file, if that block was the last.
  std::optional<Excerpt> search_next(const OutputView& text);
  void search(const Block& block);
  /// Adds the line `bytes[begin, end)`, or as much as fits around the match if it is the first.
  void report(const Block& block, std::size_t begin, std::size_t match, std::size_t end);

  SpooledTranscript& source_;
  Selection selection_;
  Block::Place next_;
  /// Lines before this offset are read only as context.
  std::uint64_t start_ = 0;
  std::uint64_t limit_ = 0;
  /// The number of the line that is being looked at.
  std::uint64_t line_ = 0;
  std::string buffer_;
  GrepListing listing_;
};

}  // namespace shell_registry

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/output/blocks.hpp"
#include "shell_registry/output/metered_pattern.hpp"
#include "shell_registry/output/output.hpp"
#include "shell_registry/output/spooled_transcript.hpp"

namespace shell_registry {

/// Searches settled lines once, and what can still change whenever it has changed.
class PatternWatch final : public Output::Watch, SpooledTranscript::OverwriteListener {
 public:
  PatternWatch(SpooledTranscript& source, Pattern pattern);
  PatternWatch(const PatternWatch&) = delete;
  PatternWatch& operator=(const PatternWatch&) = delete;
  ~PatternWatch() override { source_.remove(*this); }

  [[nodiscard]] std::optional<std::uint64_t> matched_end() const override { return matched_end_; }

 private:
  State search(std::string_view screen) override;
  void on_overwrite(std::string_view row) override;

  State search_transcript();
  State search_screen(std::string_view screen);
  State search_overwritten();
  State search_settled(const Block& block, std::uint64_t wanted);
  State search_unsettled(const Block& block, std::uint64_t wanted, EchoMask& mask);
  void follow_echo(const OutputView& text);
  /// Lines that start before this offset don't count.
  [[nodiscard]] std::uint64_t first_wanted(const OutputView& text) const;

  SpooledTranscript& source_;
  MeteredPattern pattern_;
  /// As of the watch's start: another call may take the text before this one has seen it.
  Returned returned_;
  Block::Place next_;
  EchoMask mask_;
  std::string buffer_;
  /// Rows that were drawn over and are yet to be searched, each with a newline.
  std::string overwritten_;
  /// Which of the three places to search goes first. They take turns while the watch is behind.
  int first_place_ = 0;
  bool matched_ = false;
  std::optional<std::uint64_t> matched_end_;
};

}  // namespace shell_registry

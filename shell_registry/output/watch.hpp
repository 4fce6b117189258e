#pragma once

#include <string>

#include "shell_registry/output/blocks.hpp"
#include "shell_registry/output/output.hpp"
#include "shell_registry/output/spooled_transcript.hpp"

namespace shell_registry {

/// Searches settled lines once, and what can still change at every step.
class PatternWatch final : public Output::Watch, SpooledTranscript::OverwriteListener {
 public:
  PatternWatch(SpooledTranscript& source, Pattern pattern);
  PatternWatch(const PatternWatch&) = delete;
  PatternWatch& operator=(const PatternWatch&) = delete;
  ~PatternWatch() override { source_.remove(*this); }

  [[nodiscard]] std::optional<std::uint64_t> matched_end() const override { return matched_end_; }

 private:
  State search(std::string_view screen) override;
  void on_overwrite(std::string_view row) override { matched_ = matched_ || pattern_.matches(row); }

  void follow_echo(const OutputView& text);
  /// Lines that start before this offset don't count.
  [[nodiscard]] std::uint64_t first_wanted(const OutputView& text) const;
  [[nodiscard]] bool found_on(std::string_view screen) const;
  [[nodiscard]] bool found_in(const Block& block, std::uint64_t wanted, EchoMask& mask);

  SpooledTranscript& source_;
  Pattern pattern_;
  /// As of the watch's start: another call may take the text before this one has seen it.
  Returned returned_;
  Block::Place next_;
  EchoMask mask_;
  std::string buffer_;
  bool matched_ = false;
  std::optional<std::uint64_t> matched_end_;
};

}  // namespace shell_registry

#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace shell_registry {

/// Input that was sent, and where its echo would start.
struct Echo {
  /// The text of `bytes`, with a newline for each Enter and nothing for other keys.
  static std::string text_of_keys(std::string_view bytes);

  /// Returns a row of a later screen without the typed text, or nothing if that row was already on the
  /// screen.
  [[nodiscard]] std::optional<std::string> news_in(std::string_view row) const;

  std::string typed;
  /// Where the cursor's row started in the text when the input was sent.
  std::uint64_t offset;
  /// The text from `offset` to the end of its line.
  std::string prompt;
  bool prompt_returned;
  /// The alternate screen's text when the input was sent.
  std::string screen;
};

/// Follows an echo through the lines of a transcript, in order, and takes it out of them. The first line's
/// echo comes straight after the prompt, or there is none. Each later one ends a line, after any prompt.
class EchoMask {
 public:
  EchoMask() = default;
  explicit EchoMask(std::shared_ptr<const Echo> echo) : echo_(std::move(echo)), rest_(echo_->typed) {}

  [[nodiscard]] const Echo* echo() const { return echo_.get(); }
  [[nodiscard]] bool done() const { return !echo_ || (started_ && rest_.empty()); }
  /// The line at `offset` without its echo. Nothing if it held only the echo and a prompt that was already
  /// returned.
  std::optional<std::string> apply(std::string_view line, std::uint64_t offset, bool finished);

 private:
  std::string apply_to_first(std::string_view line, std::size_t row, bool finished);
  [[nodiscard]] std::string_view expected() const { return rest_.substr(0, rest_.find('\n')); }
  void advance() { rest_.remove_prefix(std::min(expected().size() + 1, rest_.size())); }

  std::shared_ptr<const Echo> echo_;
  std::string_view rest_;
  bool started_ = false;
};

}  // namespace shell_registry

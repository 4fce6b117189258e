#include "shell_registry/output/echo.hpp"

#include <algorithm>
#include <utility>

#include "shell_registry/output/newlines.hpp"
#include "shell_registry/terminal/parser.hpp"

namespace shell_registry {
namespace {

struct TypedText {
  void on_ascii(std::string_view ascii) { text += ascii.substr(std::exchange(in_key, false) ? 1 : 0); }
  void on_character(char32_t /*code*/, std::string_view utf8) { text += utf8; }
  void on_control(char byte) {
    if (byte == '\r' || byte == '\n') text += '\n';
    if (byte == '\t') text += byte;
  }
  void on_escape(const Sequence& sequence) { in_key = sequence.final == 'O'; }
  void on_csi(const Sequence& /*sequence*/) {}
  void on_osc(std::string_view /*payload*/) {}

  std::string text;
  /// After ESC O, one more letter belongs to the key.
  bool in_key = false;
};

/// Returns `line` without its longest suffix that is a prefix of `typed`, which may be an unfinished echo.
std::string_view without_begun_echo(std::string_view line, std::string_view typed) {
  constexpr std::size_t max_prompt = 1000;
  const std::size_t earliest = line.size() - std::min(line.size(), typed.size());
  for (std::size_t at = earliest; at < std::min(line.size(), earliest + max_prompt); ++at) {
    if (typed.starts_with(line.substr(at))) return line.substr(0, at);
  }
  return line;
}

}  // namespace

std::string Echo::text_of_keys(std::string_view bytes) {
  TypedText typed;
  Parser().feed(bytes, typed);
  return std::move(typed.text);
}

std::optional<std::string> Echo::news_in(std::string_view row) const {
  std::string own(row);
  if (('\n' + screen + '\n').find('\n' + own + '\n') != std::string::npos) return std::nullopt;
  // To a full-screen program, a single key is a command and has no echo. Removing its letter would damage
  // other words.
  const std::string_view last = std::string_view(typed).substr(0, typed.find_last_not_of('\n') + 1);
  const std::string_view line = last.substr(line_start(last, last.size()));
  if (line.size() < 2) return own;
  const std::size_t at = own.find(line);
  return at != std::string::npos ? own.erase(at, line.size()) : own;
}

std::optional<std::string> EchoMask::apply(std::string_view line, std::uint64_t offset, bool finished) {
  if (done()) return std::string(line);
  if (line.ends_with('\r')) line.remove_suffix(1);
  std::string own(line);
  const bool above_cursor = offset + line.size() < echo_->offset;
  if (!started_ && !above_cursor) {
    started_ = true;
    own = apply_to_first(line, echo_->offset - std::min(echo_->offset, offset), finished);
    if (own.empty()) return std::nullopt;
  } else if (line.ends_with(expected())) {
    // Above the cursor, this is a form that was redrawn with the answer in it.
    own.resize(line.size() - expected().size());
    if (started_) advance();
    if (own.empty() && started_) return std::nullopt;
  } else if (!finished) {
    own = without_begun_echo(line, expected());
  }
  return own.empty() && !line.empty() ? std::nullopt : std::optional(std::move(own));
}

std::string EchoMask::apply_to_first(std::string_view line, std::size_t row, bool finished) {
  const std::string_view typed = expected();
  std::string_view before;
  std::string_view after = line;
  if (row <= line.size() && line.substr(row).starts_with(echo_->prompt)) {
    after = line.substr(row + echo_->prompt.size());
    if (!echo_->prompt_returned) before = line.substr(0, line.size() - after.size());
  } else {
    // The prompt was redrawn, and may look different now.
    const std::size_t at = line.find(typed);
    before = at != std::string_view::npos ? line.substr(0, at)
                                          : (finished ? line : without_begun_echo(line, typed));
    after = line.substr(before.size());
  }
  if (after.starts_with(typed) || (!finished && typed.starts_with(after))) {
    after.remove_prefix(std::min(after.size(), typed.size()));
    advance();
  } else {
    rest_ = {};
  }
  return std::string(before) += after;
}

}  // namespace shell_registry

#include "shell_registry/terminal/echo_tracker.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

/// If a text may have no echo, it must be this long to be looked for after other output. A shorter one would
/// match by chance.
constexpr std::size_t min_sought_bytes = 4;
/// How much other text may come before an echo.
constexpr std::size_t max_passed_over = 64 << 10;
constexpr std::size_t max_runs = 65'536;

bool is_control_byte(char byte) {
  return static_cast<unsigned char>(byte) < ' ' || byte == '\x7f';
}

struct IgnoredSequences {
  void on_ascii(std::string_view /*text*/) {}
  void on_character(char32_t /*code*/, std::string_view /*utf8*/) {}
  void on_control(char /*byte*/) {}
  void on_escape(const Sequence& /*sequence*/) {}
  void on_csi(const Sequence& /*sequence*/) {}
  void on_osc(std::string_view /*payload*/) {}
};

}  // namespace

void EchoTracker::expect(std::string_view keys, bool certain) {
  // A password at a far prompt has no echo, and must not stand in the way of the next.
  while (runs_.size() > (is_open_ ? 1U : 0U) && runs_.front().passed_over > 0) miss();
  IgnoredSequences ignored;
  for (const char& byte : keys) {
    const bool is_text = !typed_.in_sequence() && !is_control_byte(byte);
    if ((byte & 0x80) == 0) typed_.feed({&byte, 1}, ignored);
    if (is_text && (!is_open_ || runs_.empty())) runs_.push_back({.certain = certain});
    if (is_text) runs_.back().text += byte;
    if (runs_.size() > max_runs) miss();
    is_open_ = is_text;
  }
}

std::string_view EchoTracker::find(std::string_view bytes) {
  IgnoredSequences ignored;
  for (; !bytes.empty() && !runs_.empty(); bytes.remove_prefix(1)) {
    Run& run = runs_.front();
    if (shown_.in_sequence() || is_control_byte(bytes.front())) {
      shown_.feed(bytes.substr(0, 1), ignored);
    } else if (const std::size_t length = echo_at(bytes)) {
      run.passed_over = 0;
      run.echoed += length;
      if (run.echoed == run.text.size()) runs_.pop_front();
      return bytes.substr(0, length);
    } else if (bytes.front() != ' ') {
      // Spaces don't count as other text, since line editors write them to erase and to force wraps.
      const bool is_sought = run.certain || run.text.size() - run.echoed >= min_sought_bytes;
      if (!is_sought || ++run.passed_over > max_passed_over) miss();
    }
  }
  if (runs_.empty()) shown_ = {};
  return {};
}

std::size_t EchoTracker::echo_at(std::string_view bytes) const {
  const Run& run = runs_.front();
  const std::string_view due = std::string_view(run.text).substr(run.echoed);
  const std::size_t length = std::ranges::mismatch(due, bytes).in1 - due.begin();
  if (length == due.size()) return length;
  // Part of the text counts as echo if the rest has yet to arrive, or if a line editor wraps or colours it
  // there.
  const std::string_view rest = bytes.substr(length);
  if (run.passed_over > 0) return run.certain && rest.empty() ? length : 0;
  const bool pauses = rest.empty() || (is_control_byte(rest.front()) && !rest.starts_with("\r\n")) ||
                      rest.starts_with(" \r") || rest.starts_with(" \b");
  return pauses ? length : 0;
}

void EchoTracker::miss() {
  runs_.pop_front();
  has_missed_ = true;
}

}  // namespace shell_registry

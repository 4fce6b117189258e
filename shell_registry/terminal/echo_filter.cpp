#include "shell_registry/terminal/echo_filter.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <utility>

#include "base/ascii.hpp"

namespace shell_registry {
namespace {

/// How much other output may come before an echo, or inside it.
constexpr std::size_t max_bytes_between_echoes = 64 << 10;

bool is_text_byte(char byte) {
  return byte == '\t' || std::iscntrl(static_cast<unsigned char>(byte)) == 0;
}

}  // namespace

void EchoFilter::hide(std::string_view secret) {
  if (lines_.empty()) searching_ = in_word_ = line_echoed_ = any_echoed_ = false;
  bytes_left_ = max_bytes_between_echoes;
  // A line that is typed in parts is echoed in parts, so its echo goes on from where it has come to.
  const bool continues_echo = lines_.size() == 1 && !lines_.front().entered && line_echoed_ && matched_ == 0;
  if (continues_echo && !secret.empty() && is_text_byte(secret.front())) {
    matched_ = lines_.front().text.size();
    line_echoed_ = moved_since_match_ = false;
  }
  while (!secret.empty()) {
    const std::size_t end = std::min(secret.find_first_of("\r\n"), secret.size());
    if (lines_.empty() || lines_.back().entered) lines_.emplace_back();
    std::ranges::copy_if(secret.substr(0, end), std::back_inserter(lines_.back().text), is_text_byte);
    lines_.back().entered = end < secret.size();
    if (lines_.back().text.empty()) lines_.pop_back();
    secret.remove_prefix(std::min(end + 1, secret.size()));
  }
}

std::string_view EchoFilter::filter(std::string_view bytes) {
  if (lines_.empty()) return bytes;
  passed_.clear();
  for (; !bytes.empty() && !lines_.empty(); bytes.remove_prefix(1)) {
    const char byte = bytes.front();
    if (!parser_.in_sequence() && is_text_byte(byte)) {
      take_text(byte);
    } else {
      take_other(byte);
    }
    if (--bytes_left_ == 0) {
      settle(false);
      lines_.clear();
    }
  }
  if (lines_.empty()) parser_ = {};
  return passed_ += bytes;
}

std::string_view EchoFilter::reset() {
  passed_.clear();
  if (!lines_.empty()) settle(matched_ == lines_.front().text.size());
  lines_.clear();
  parser_ = {};
  return passed_;
}

void EchoFilter::take_text(char byte) {
  const Line& line = lines_.front();
  const bool whole = matched_ == line.text.size();
  if (matched_ > 0 && (whole || byte != line.text[matched_])) {
    // At the right margin, readline writes a space or the next character, goes back, and writes on.
    const bool repeats = moved_since_match_ && byte == line.text[matched_ - 1];
    if (repeats || (byte == ' ' && !padded_)) {
      padded_ = !repeats;
      held_ += byte;
      return;
    }
    settle(moved_since_match_);
  }
  if (byte == line.text[matched_] && (matched_ > 0 || !in_word_)) {
    held_ += byte;
    padded_ = moved_since_match_ = false;
    bytes_left_ = max_bytes_between_echoes;
    if (++matched_ == line.text.size() && !line.entered) settle(true);
    return;
  }
  passed_ += byte;
  in_word_ = base::is_letter_or_digit(byte);
  if (!searching_) lines_.clear();
}

void EchoFilter::take_other(char byte) {
  if (matched_ > 0) {
    held_ += byte;
    held_controls_ += byte;
  } else {
    passed_ += byte;
  }
  parser_.feed({&byte, 1}, *this);
}

void EchoFilter::on_control(char byte) {
  if (byte == '\r' || byte == '\b') move_back();
  if (byte == '\n') end_line();
}

void EchoFilter::on_csi(const Sequence& sequence) {
  if (std::string_view("ADGH").find(sequence.final) != std::string_view::npos) move_back();
}

void EchoFilter::move_back() {
  searching_ = moved_since_match_ = true;
  in_word_ = false;
  if (matched_ == lines_.front().text.size()) settle(true);
}

void EchoFilter::end_line() {
  settle(matched_ == lines_.front().text.size());
  in_word_ = false;
  searching_ = true;
  if (std::exchange(line_echoed_, false)) {
    lines_.pop_front();
  } else if (!any_echoed_) {
    lines_.clear();
  }
}

void EchoFilter::settle(bool was_echo) {
  if (was_echo && matched_ == lines_.front().text.size()) line_echoed_ = any_echoed_ = true;
  passed_ += was_echo ? held_controls_ : held_;
  in_word_ = !was_echo && matched_ > 0 && !padded_;
  held_.clear();
  held_controls_.clear();
  matched_ = 0;
  padded_ = false;
}

}  // namespace shell_registry

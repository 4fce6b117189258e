#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "base/hex.hpp"
#include "base/utf8.hpp"

namespace shell_registry {

/// `ESC INTERMEDIATE FINAL`, or `ESC [ PREFIX VALUES INTERMEDIATE FINAL`.
struct Sequence {
  static constexpr std::size_t max_values = 28;
  static constexpr int max_value = 9999;

  /// A value that was left out is 0.
  [[nodiscard]] int at(std::size_t index) const { return index < count ? slots[index] : 0; }
  /// For a distance or a position, where 0 means 1.
  [[nodiscard]] int amount(std::size_t index = 0) const { return std::max(at(index), 1); }
  [[nodiscard]] std::span<const std::uint16_t> values() const { return {slots.data(), count}; }
  [[nodiscard]] bool follows_colon(std::size_t index) const {
    return index < count && ((colons >> index) & 1U) != 0;
  }
  [[nodiscard]] bool standard() const { return prefix == 0 && intermediate == 0; }
  [[nodiscard]] bool sets_private_modes() const {
    return prefix == '?' && intermediate == 0 && (final == 'h' || final == 'l');
  }

  char prefix = 0;
  char intermediate = 0;
  char final = 0;
  std::uint8_t count = 1;
  std::uint32_t colons = 0;
  std::array<std::uint16_t, max_values> slots{};
};

constexpr bool is_alternate_screen_mode(int mode) {
  return mode == 47 || mode == 1047 || mode == 1049;
}

/// How text shows a byte that is no character: \x00, \xE9.
constexpr std::array<char, 4> escaped_byte(char byte) {
  const auto [high, low] = base::hex_digits(byte, base::HexLetters::upper);
  return {'\\', 'x', high, low};
}

/// Turns terminal bytes, split anywhere, into calls on a handler:
///
///     on_ascii(text)             printable ASCII
///     on_character(code, utf8)   any other printable character
///     on_invalid(bytes)          bytes that are not UTF-8, or a C1 control. A handler that lacks this gets
///                                U+FFFD for the former
///     on_control(byte)
///     on_escape(sequence), on_csi(sequence)
///     on_osc(payload)            its first `max_payload` bytes
class Parser {
 public:
  static constexpr std::size_t max_payload = 64;
  /// A control string that nobody ends stops at a line break, or after this many bytes.
  static constexpr std::size_t max_string = 64 << 10;
  static constexpr int max_repeat = 512;

  template <class Handler>
  void feed(std::string_view bytes, Handler& handler) {
    const char* const end = bytes.data() + bytes.size();
    position_ = bytes.data();
    while (position_ != end) {
      switch (state_) {
        case State::ground:
          read_text(end, handler);
          break;
        case State::character:
          read_character(end, handler);
          break;
        case State::escape:
          read_escape(handler);
          break;
        case State::csi:
          read_csi(end, handler);
          break;
        case State::string:
          read_string(handler);
          break;
      }
    }
  }

  /// At the end of the stream: half a character is reported, half a sequence is dropped.
  template <class Handler>
  void finish(Handler& handler) {
    if (state_ == State::character) end_character(handler);
    *this = {};
  }

  /// While a handler runs: just past the bytes that it was called for.
  [[nodiscard]] const char* position() const { return position_; }
  [[nodiscard]] bool idle() const { return state_ == State::ground; }
  [[nodiscard]] bool in_sequence() const { return !idle() && state_ != State::character; }

 private:
  enum class State { ground, character, escape, csi, string };
  static constexpr char esc = '\x1b';

  static constexpr bool is_printable(char byte) { return byte >= ' ' && byte <= '~'; }

  static const char* skip_printable(const char* at, const char* end) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    for (; std::endian::native == std::endian::little && end - at >= 8; at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, at, sizeof word);
      // Sets the top bit of a byte under 0x20 or over 0x7E. Carries only disturb later bytes.
      const std::uint64_t others = ((word - ones * ' ') | (word + ones) | word) & (ones * 0x80);
      if (others != 0) return at + std::countr_zero(others) / 8;
    }
    return std::find_if_not(at, end, is_printable);
  }

  template <class Handler>
  void read_text(const char* end, Handler& handler) {
    for (const char* at = position_; at != end;) {
      const char byte = *at;
      if (is_printable(byte)) {
        const char* const begin = at;
        position_ = at = skip_printable(at, end);
        repeatable_ = at[-1];
        handler.on_ascii(std::string_view(begin, at));
        continue;
      }
      position_ = ++at;
      if (byte == esc) {
        sequence_ = {};
        if (at == end || *at != '[') {
          state_ = State::escape;
          return;
        }
        // Colours come so thick that it pays not to leave this loop for them.
        state_ = State::csi;
        ++position_;
        read_csi(end, handler);
        at = position_;
        continue;
      }
      repeatable_ = 0;
      if (static_cast<unsigned char>(byte) >= 0x80) {
        state_ = State::character;
        character_[0] = byte;
        length_ = 1;
        return;
      }
      handler.on_control(byte);
    }
  }

  template <class Handler>
  void read_character(const char* end, Handler& handler) {
    const std::size_t whole = base::utf8::length(character_[0]);
    while (length_ < whole && position_ != end && base::utf8::is_continuation(*position_)) {
      character_[length_++] = *position_++;
    }
    if (length_ == whole || position_ != end) end_character(handler);
  }

  template <class Handler>
  void end_character(Handler& handler) {
    state_ = State::ground;
    const std::string_view bytes(character_.data(), length_);
    const auto code = base::utf8::decode(bytes);
    constexpr char32_t after_c1_controls = 0xA0;
    if (code && *code >= after_c1_controls) {
      handler.on_character(*code, bytes);
    } else if constexpr (requires { handler.on_invalid(bytes); }) {
      handler.on_invalid(bytes);
    } else if (!code) {
      handler.on_character(base::utf8::replacement, "\uFFFD");
    }
  }

  template <class Handler>
  void read_escape(Handler& handler) {
    const char byte = *position_;
    state_ = State::ground;
    if (!is_printable(byte)) return;
    ++position_;
    if (byte < '0') {
      sequence_.intermediate = byte;
      state_ = State::escape;
      return;
    }
    sequence_.final = byte;
    if (sequence_.intermediate == 0 && byte == '[') {
      state_ = State::csi;
    } else if (sequence_.intermediate == 0 &&
               std::string_view("]PX^_").find(byte) != std::string_view::npos) {
      state_ = State::string;
      length_ = 0;
    } else {
      handler.on_escape(sequence_);
    }
  }

  template <class Handler>
  void read_csi(const char* end, Handler& handler) {
    const char* at = position_;
    for (; at != end; ++at) {
      auto& slot = sequence_.slots[sequence_.count - 1];
      int value = slot;
      for (; at != end && *at >= '0' && *at <= '9'; ++at)
        value = std::min(value * 10 + (*at - '0'), Sequence::max_value);
      slot = static_cast<std::uint16_t>(value);
      if (at == end || *at < ' ' || *at >= '@') break;
      collect(*at);
    }
    position_ = at;
    if (at == end) return;
    state_ = State::ground;
    if (!is_printable(*at)) return;
    sequence_.final = *position_++;
    if (sequence_.final != 'b' || !sequence_.standard()) {
      handler.on_csi(sequence_);
    } else if constexpr (!requires { Handler::ignores_repeats; }) {
      if (repeatable_ != 0)
        handler.on_ascii(std::string(std::min(sequence_.amount(), max_repeat), repeatable_));
    }
  }

  void collect(char byte) {
    if (byte < '0') {
      sequence_.intermediate = byte;
    } else if (byte > ';') {
      sequence_.prefix = byte;
    } else if (sequence_.count < Sequence::max_values) {
      if (byte == ':') sequence_.colons |= 1U << sequence_.count;
      ++sequence_.count;
    }
  }

  template <class Handler>
  void read_string(Handler& handler) {
    const char byte = *position_;
    // The byte that ends a string is read again: ESC \ is then an escape that does nothing.
    if (byte == '\a' || byte == esc) {
      state_ = State::ground;
      if (sequence_.final == ']') handler.on_osc({payload_.data(), std::min(length_, max_payload)});
    } else if (byte == '\n' || byte == '\x18' || byte == '\x1a' || byte == '\r' || length_ == max_string) {
      state_ = State::ground;
    } else {
      if (length_ < max_payload) payload_[length_] = byte;
      ++length_;
      ++position_;
    }
  }

  State state_ = State::ground;
  const char* position_ = nullptr;
  Sequence sequence_;
  std::array<char, 4> character_{};
  std::array<char, max_payload> payload_{};
  /// Of the character or the string so far.
  std::size_t length_ = 0;
  /// What REP repeats. Curses uses it for ASCII only.
  char repeatable_ = 0;
};

}  // namespace shell_registry

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/transcoder.hpp"

namespace shell_registry {

/// How one file's text is stored. UTF-16 and UTF-32 are little-endian unless the file's mark says otherwise.
class Encoding {
 public:
  static std::optional<Encoding> named(const std::string& name);

  /// Takes the file's byte order mark off the front of `start`, if the encoding has one.
  void take_byte_order(std::string_view& start);
  /// What a whole file starts with.
  [[nodiscard]] std::string byte_order_mark() const;
  /// Nothing if the encoding lacks one of the text's characters.
  [[nodiscard]] std::optional<std::string> encode(std::string_view text) const;
  [[nodiscard]] std::string newline() const { return encode("\n").value_or("\n"); }
  [[nodiscard]] base::Transcoder decoder() const;

 private:
  Encoding(std::string name, bool is_marked) : name_(std::move(name)), is_marked_(is_marked) {}

  std::string name_;
  bool is_marked_;
};

/// Turns a file's bytes into UTF-8, and remembers where they first were not valid.
class Decoder {
 public:
  /// `offset` is where in the file the bytes will start.
  explicit Decoder(Encoding& encoding, std::uint64_t offset = 0) : encoding_(encoding), offset_(offset) {}

  /// Valid until the next call. The first call settles the encoding's byte order.
  std::string_view decode(std::string_view bytes, bool is_last);
  [[nodiscard]] const std::optional<std::uint64_t>& invalid_at() const { return invalid_at_; }

 private:
  Encoding& encoding_;
  std::uint64_t offset_;
  std::optional<base::Transcoder> transcoder_;
  std::string text_;
  std::optional<std::uint64_t> invalid_at_;
};

}  // namespace shell_registry

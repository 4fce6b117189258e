#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace base {

/// A form of Unicode or a code page, a character at a time. Windows has no iconv, and its own calls neither
/// say where a text is invalid nor take half a character. Encodings with shift states are left out.
class Charset {
 public:
  struct Character {
    char32_t code;
    std::size_t length;
  };

  /// No character takes more.
  static constexpr std::size_t max_character_bytes = 4;

  /// Takes iconv's usual names, in any case and with or without punctuation.
  static std::optional<Charset> named(std::string_view name);

  /// Nothing unless `bytes` start with a whole, valid character.
  [[nodiscard]] std::optional<Character> decode(std::string_view bytes) const;
  /// False if the character is not in this set.
  bool encode(char32_t code, std::string& output) const;

 private:
  explicit Charset(unsigned code_page) : code_page_(code_page) {}

  unsigned code_page_;
};

}  // namespace base

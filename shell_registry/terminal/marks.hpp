#pragma once

#include <string>
#include <string_view>

namespace shell_registry {

/// A random nonce for marks. It has only digits, since a terminal can be set to change the case of letters.
std::string make_nonce();

/// Separates a shell's marks, `ESC ] NONCE ; PAYLOAD BEL`, from the bytes around them.
/// It runs before any escape parsing, since a command's output may end in the middle of a sequence.
class MarkScanner {
 public:
  class Listener {
   public:
    virtual void on_text(std::string_view bytes) = 0;
    virtual void on_mark(std::string_view payload) = 0;

   protected:
    ~Listener() = default;
  };

  /// A longer mark is text. There is room for a path of PATH_MAX bytes at four bytes each.
  static constexpr std::size_t max_payload = 17 << 10;

  explicit MarkScanner(std::string_view nonce);

  void feed(std::string_view bytes, Listener& listener);
  /// At the end of the stream: what was held back as a possible mark is text after all.
  void flush(Listener& listener);

 private:
  /// Adds to a possible mark until it ends or turns out false, and returns the bytes that are left.
  std::string_view extend(std::string_view bytes, Listener& listener);

  std::string opening_;
  std::string held_;
};

}  // namespace shell_registry

#pragma once

#include <string>
#include <string_view>

namespace shell_registry {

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

  explicit MarkScanner(std::string_view nonce);

  void feed(std::string_view bytes, Listener& listener);
  /// At the end of the stream: what was held back as a possible mark is text after all.
  void flush(Listener& listener);
};

}  // namespace shell_registry

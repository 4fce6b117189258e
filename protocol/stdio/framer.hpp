#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mcp {

/// One line of input.
struct Frame {
  /// Empty if the line is refused.
  std::string text;
  /// The line with its nested values emptied: {"method":"m","params":{},"id":7}. It gives the id of a request
  /// that can't be parsed, so that the client is not left waiting.
  std::string outline;
  /// The limit that the line exceeds.
  std::optional<std::string> refusal;
};

/// Cuts a byte stream into lines, and measures each before a parser sees it. Memory stays bounded.
class Framer {
 public:
  /// Takes bytes off the front of `input` up to the end of the next line that is not blank, if there is one.
  std::optional<Frame> next(std::string_view& input);
  /// At the end of input: the last line, if it had no newline.
  std::optional<Frame> finish();

 private:
  void measure(char byte);
  void refuse(std::string reason);

  Frame frame_;
  std::size_t depth_ = 0;
  std::size_t values_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace mcp

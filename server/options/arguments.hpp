#pragma once

#include <string>
#include <vector>

namespace server {

/// One word of a command line, or the two words of an option and its value.
struct Argument {
  /// Of an option, without the dashes. It is empty for any other word.
  std::string name;
  std::string value;
  std::vector<std::string> words;
  /// Whether it is one of the server's options. Any other option is taken for a flag.
  bool is_known = false;
  bool is_repeatable = false;
};

/// Groups the words without judging their values, which may hold a client's variables.
std::vector<Argument> split_arguments(const std::vector<std::string>& words);

}  // namespace server

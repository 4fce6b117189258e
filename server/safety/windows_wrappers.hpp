#pragma once

// Windows' programs, cmdlets and keywords that run a command which they are given.

#include <string>
#include <string_view>
#include <vector>

#include "server/safety/simple_commands.hpp"
#include "server/safety/words.hpp"

namespace server {

struct WindowsWrapped {
  struct Script {
    Syntax syntax;
    std::string text;
  };

  std::vector<Words> commands;
  std::vector<Script> scripts;
};

/// As `unwrap`. `program` is a `windows_program_name`.
WindowsWrapped unwrap_on_windows(std::string_view program, Words arguments, std::string_view input);

/// Whether it may run a command that it is given, or change what a later command's name means.
bool is_windows_wrapper(std::string_view program);

}  // namespace server

#pragma once

// What each kind of request does at its turn: it starts on its shell, is refused, or waits for another turn.

#include <string>
#include <variant>

#include "shell_registry/core/command_wait.hpp"
#include "shell_registry/core/seating.hpp"

namespace shell_registry {

struct InterruptRequest {
  std::string shell;
};
using Request = std::variant<ExecuteRequest, InputRequest, ReadRequest, InterruptRequest, FileRequest>;
using Start = std::variant<CommandWait, Error, Later>;

Start start(Request& request, Turn& turn, const ShellTable& table, Router& router);

/// The options that every wait takes from its call.
CommandWait::Options wait_options(const Turn& turn, std::optional<std::size_t> max_chars = {});
/// In file_starts.cpp.
Start start_file_work(FileRequest& request, Turn& turn, const ShellTable& table, Router& router);

}  // namespace shell_registry

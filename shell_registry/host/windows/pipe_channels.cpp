#include "shell_registry/host/windows/pipe_channels.hpp"

#include <bit>
#include <system_error>

namespace shell_registry {

std::optional<std::string> InheritedPipe::open() try {
  if (handle_in_shell_) return handle_in_shell_;
  pipe_.emplace(loop_, Pipe::Direction::in, [this] {
    has_news_ = true;
    loop_.wake();
  });
  // The keeper holds the shell's process open, so the pid is still the shell's.
  const base::Handle shell(::OpenProcess(PROCESS_DUP_HANDLE, FALSE, tree_.pid()), "opening the shell");
  HANDLE given = nullptr;
  base::checked(::DuplicateHandle(::GetCurrentProcess(), pipe_->open_other_end().get(), shell.get(), &given,
                                  0, TRUE, DUPLICATE_SAME_ACCESS),
                "giving the shell a pipe");
  return handle_in_shell_ = std::to_string(std::bit_cast<ULONG_PTR>(given));
} catch (const std::system_error&) {
  return std::nullopt;
}

}  // namespace shell_registry

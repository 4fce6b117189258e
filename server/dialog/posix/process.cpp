#include "server/dialog/posix/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "base/posix/system.hpp"
#include "base/strings.hpp"
#include "shell_registry/host/posix/spawn.hpp"

namespace server::dialog {
namespace {

constexpr const char* wrapper_script =
#include "wrapper.sh.inc"
    ;

/// What can be read at once. Nothing if that would block, and empty at the end.
std::optional<std::string> read_ready(const base::Descriptor& source) {
  std::array<char, 4096> buffer;
  const ssize_t size = ::read(source.get(), buffer.data(), buffer.size());
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return std::nullopt;
  return std::string(buffer.data(), size > 0 ? size : 0);
}

}  // namespace

Process::Process(const Launch& launch, const base::Environment& environment) {
  const std::string doing = "starting the dialog";
  const auto input = base::open_pipe(base::Blocking::yes, doing);
  base::checked(::write(input[1].get(), launch.input.data(), launch.input.size()), doing);
  auto output = base::open_pipe(base::Blocking::yes, doing);
  auto socket = base::open_socket_pair(base::Blocking::yes, doing);
  // A script that traces itself would write the answer to its stderr.
  const base::Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC), doing);
  output_pipe_ = std::move(output[0]);
  wrapper_socket_ = std::move(socket[0]);
  for (const int ours : {output_pipe_.get(), wrapper_socket_.get()})
    base::checked(::fcntl(ours, F_SETFL, O_NONBLOCK), doing);

  std::vector<std::string> words{"/bin/sh", "-c", wrapper_script, "shell-registry-dialog"};
  words.insert(words.end(), launch.words.begin(), launch.words.end());
  pid_ = shell_registry::spawn_helper(words, environment,
                                      {input[0].get(), output[1].get(), nowhere.get(), socket[1].get()});
}

Process::~Process() {
  // The wrapper has not been reaped, so its process group can't have become another's.
  ::kill(-pid_, SIGKILL);
  shell_registry::discard_child(pid_);
}

std::optional<Exit> Process::poll() {
  // Read the status first, so that all output that came before it is read below.
  const auto status = read_ready(wrapper_socket_);
  while (output_.size() <= max_output_bytes) {
    const std::string piece = read_ready(output_pipe_).value_or("");
    if (piece.empty()) break;
    output_ += piece;
  }
  if (output_.size() > max_output_bytes) return Exit{.output = std::move(output_)};
  if (!status) return std::nullopt;
  return Exit{base::parse_number<int>(*status), std::move(output_)};
}

}  // namespace server::dialog

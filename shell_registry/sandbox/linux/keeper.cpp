#include "shell_registry/sandbox/linux/keeper.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "base/strings.hpp"
#include "shell_registry/host/posix/spawn.hpp"
#include "shell_registry/registry.hpp"
#include "shell_registry/sandbox/linux/write_confinement.hpp"

namespace shell_registry {
namespace {

/// An order is a series of items. Each is one of these letters, a text and a NUL.
enum class OrderItem : char {
  program = 'p',
  argument = 'a',
  directory = 'd',
  variable = '+',
  writable = 'w',
  terminal_input = 't',
};

Launch read_order(std::string_view order) {
  Launch launch{.environment = base::environment()};
  while (!order.empty()) {
    const auto kind = static_cast<OrderItem>(order.front());
    std::string_view text = base::take_until(order, '\0').substr(1);
    if (kind == OrderItem::program) launch.program = text;
    if (kind == OrderItem::argument) launch.arguments.emplace_back(text);
    if (kind == OrderItem::directory) launch.directory = text;
    if (kind == OrderItem::terminal_input) launch.terminal_input = true;
    if (kind == OrderItem::writable)
      (launch.writable ? *launch.writable : launch.writable.emplace()).emplace_back(text);
    if (kind == OrderItem::variable) {
      const std::string name(base::take_until(text, '='));
      launch.environment[name] = text;
    }
  }
  return launch;
}

/// Returns only by throwing std::system_error.
void obey_order(int socket) {
  std::array<char, 1> byte{};
  std::vector<base::Descriptor> received;
  if (base::await_readable(socket, Time::max()))
    base::checked(base::receive_now(socket, byte, received), "receiving a terminal");
  const auto order = received.size() == 3 ? received[2].contents() : std::nullopt;
  if (!order) throw std::system_error(EPROTO, std::generic_category(), "receiving a terminal");

  const Launch launch = read_order(*order);
  // Landlock forbids mounts, so the server's own rules can only come after the launcher's.
  const auto confinement =
      launch.writable ? confine_writes(*launch.writable, socket) : std::make_unique<Confinement>();
  exec_on_terminal(launch, received[0].get(), received[1].get(), *confinement);
  throw base::system_failure("starting " + launch.program + " in " + launch.directory);
}

[[noreturn]] void become_shell(int way_to_keeper) {
  int complaints = STDERR_FILENO;
  try {
    const base::Descriptor root(::open("/", O_PATH | O_CLOEXEC), "opening /");
    auto [ours, theirs] = base::open_socket_pair(base::Blocking::yes, "opening a socket");
    base::checked(base::send_now(STDIN_FILENO, "!", std::array{root.get(), way_to_keeper, theirs.get()}),
                  "calling the server");
    theirs.close();
    complaints = ours.release();
    obey_order(complaints);
  } catch (const std::system_error& failure) {
    ::dprintf(complaints, "%s", failure.what());
  }
  ::_exit(127);
}

}  // namespace

std::string keeper_order(const Launch& launch) {
  std::string order;
  const auto add = [&](OrderItem kind, const std::string& text) {
    order += static_cast<char>(kind) + text + '\0';
  };
  add(OrderItem::program, launch.program);
  for (const std::string& argument : launch.arguments) add(OrderItem::argument, argument);
  add(OrderItem::directory, launch.directory);
  for (const auto& folder : launch.writable.value_or(Folders())) add(OrderItem::writable, folder);
  if (launch.terminal_input) add(OrderItem::terminal_input, "");
  for (const auto& [name, value] : launch.environment) {
    const auto given = launch.launcher_environment.find(name);
    // Always send PWD, since the launcher sets its own.
    if (given == launch.launcher_environment.end() || given->second != value || name == "PWD")
      add(OrderItem::variable, std::string(name).append("=").append(value));
  }
  return order;
}

int keep_shell() {
  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  // The keeper needs a socket of its own. The launcher holds stdin too, so that would stay open if this
  // process were killed.
  auto [server, way_to_keeper] = base::open_socket_pair(base::Blocking::no, "opening a socket");
  const int shell = base::checked(::fork(), "starting a process");
  if (shell == 0) become_shell(way_to_keeper.get());
  way_to_keeper.close();
  // Commands could otherwise take the socket from this process, and report an exit in its name.
  ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);

  // WNOWAIT: while the zombie stays, no stranger can get its pid, which is also the session's id.
  siginfo_t exit{};
  base::checked(::waitid(P_PID, shell, &exit, WEXITED | WNOWAIT), "waiting for the shell");
  const auto code = static_cast<char>(exit.si_code == CLD_EXITED ? exit.si_status : 128 + exit.si_status);
  if (::write(server.get(), &code, 1) != 1) return 1;
  return base::await_readable(server.get(), Time::max()) ? 0 : 1;
}

}  // namespace shell_registry

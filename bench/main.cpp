// shell-registry-bench SERVER COMMANDS TERMINALCP BASELINE [MEASURE...], as scripts/bench runs it.
// TERMINALCP and BASELINE may be empty.

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <span>
#include <thread>

#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/utsname.h>

#include "base/posix/descriptor.hpp"
#include "bench/rows.hpp"

namespace bench {
namespace {

/// Loopback starts out down in the network namespace that scripts/bench makes.
void bring_loopback_up() {
  const base::Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "cannot open a socket");
  ifreq loopback{.ifr_ifrn = {"lo"}};
  base::checked(ioctl(any.get(), SIOCGIFFLAGS, &loopback), "cannot look at loopback");
  if ((loopback.ifr_flags & IFF_UP) != 0) return;
  loopback.ifr_flags |= IFF_UP;
  base::checked(ioctl(any.get(), SIOCSIFFLAGS, &loopback), "cannot bring loopback up");
}

struct Measure {
  std::string_view name;
  Rows (*take)(const Setup&);
};

constexpr Measure measures[] = {{"echo", measure_echo},
                                {"zsh", measure_zsh},
                                {"rc", measure_large_rc},
                                {"launch", measure_launch},
                                {"first", measure_first_command},
                                {"crowd", measure_crowd},
                                {"isolate", measure_isolation},
                                {"proxy", measure_proxy},
                                {"ssh", measure_ssh},
                                {"files", measure_files},
                                {"switch", measure_switch},
                                {"cat", measure_cat},
                                {"pipe", measure_pipe},
                                {"redact", measure_redaction},
                                {"seq", measure_seq},
                                {"repl", measure_repl},
                                {"flood", measure_flood},
                                {"view", measure_view},
                                {"stalls", measure_stalls},
                                {"memory", measure_memory},
                                {"idle", measure_idle},
                                {"session", measure_session},
                                {"session-idle", measure_idle_session},
                                {"page", measure_page},
                                {"search", measure_search},
                                {"bytes", measure_bytes},
                                {"context", measure_context},
                                {"baseline", measure_against_baseline}};

std::vector<Measure> choose(std::span<char*> names) {
  if (names.empty()) return {std::begin(measures), std::end(measures)};
  std::vector<Measure> chosen;
  for (const std::string_view name : names) {
    const auto* found = std::ranges::find(measures, name, &Measure::name);
    if (found == std::end(measures)) {
      std::string message = "there is no measure " + guide::brief(name) + ". Choose from:";
      for (const auto& measure : measures) message.append(" ") += measure.name;
      throw std::runtime_error(message);
    }
    chosen.push_back(*found);
  }
  return chosen;
}

std::string describe_machine() {
  utsname system{};
  uname(&system);
  std::string processor = system.machine;
  std::ifstream details("/proc/cpuinfo");
  for (std::string line; std::getline(details, line);)
    if (line.starts_with("model name")) processor = line.substr(line.find(':') + 2);
  double load = 0;
  getloadavg(&load, 1);
  return processor + ", " + std::to_string(std::thread::hardware_concurrency()) + " cores, Linux " +
         system.release + ", load " + number_text(load) + " at the start.";
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 4) throw std::runtime_error("run this through scripts/bench");
  const auto chosen = choose(arguments.subspan(4));
  bring_loopback_up();
  Setup setup{.server = arguments[0], .commands = arguments[1]};
  if (*arguments[2]) setup.terminalcp = arguments[2];
  if (*arguments[3]) setup.baseline = arguments[3];
  // Debian's profile loads bash-completion if that is installed, as it is for the measure `rc`. Switch it
  // off, so that the other measures don't pay for it.
  guide::write_file(setup.scratch.home / ".config/bash_completion", "shopt -u progcomp\n");

  std::cout << describe_machine() << "\n\n" << table_heading() << std::flush;
  for (const auto& measure : chosen)
    for (const auto& row : measure.take(setup)) std::cout << table_line(row) << std::flush;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, [](int) { guide::abort_waits(); });
  try {
    bench::run(std::span(argv, argc).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bench: " << error.what() << '\n';
    return 1;
  }
}

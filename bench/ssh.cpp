// A command in a shell that lives behind ssh, against ssh itself.

#include <iostream>
#include <optional>

#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "base/posix/descriptor.hpp"
#include "bench/rows.hpp"
#include "tests/support/harness/sshd.hpp"

namespace bench {
namespace {

/// It is down in the network namespace that scripts/bench makes.
void bring_loopback_up() {
  const base::Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "cannot open a socket");
  ifreq loopback{.ifr_ifrn = {"lo"}};
  base::checked(ioctl(any.get(), SIOCGIFFLAGS, &loopback), "cannot look at loopback");
  if ((loopback.ifr_flags & IFF_UP) != 0) return;
  loopback.ifr_flags |= IFF_UP;
  base::checked(ioctl(any.get(), SIOCSIFFLAGS, &loopback), "cannot bring loopback up");
}

Trial echo_by(const Setup& setup, std::vector<std::string> ssh) {
  ssh.emplace_back("echo hi");
  return answers([launch = setup.scratch.launch(ssh)] { return guide::run_program(launch).output; }, "hi\n");
}

}  // namespace

Rows measure_ssh(const Setup& setup) {
  const std::string measure = "`echo hi` in a shell behind ssh on loopback";
  std::optional<harness::Sshd> sshd;
  try {
    bring_loopback_up();
    sshd.emplace();
  } catch (const std::runtime_error& failure) {
    std::cerr << "bench: the rows for ssh need root and sshd: " << failure.what() << '\n';
    return {{measure, {"needs root and sshd"}}};
  }

  Ours server(setup.scratch.launch({setup.server, "--via", sshd->ssh_line({"-t"}, "exec bash")}));
  const std::string control = sshd->far.root / "control";
  const guide::Process master(setup.scratch.launch(sshd->ssh({"-N", "-M", "-S", control})));
  guide::eventually("ssh's master listens", [&] { return std::filesystem::exists(control); });

  const auto samples = interleave(
      {echo_through(server), echo_by(setup, sshd->ssh()), echo_by(setup, sshd->ssh({"-S", control}))},
      {.rounds = 10, .batch = 10});
  const auto against = [&](const std::string& name, const Samples& other, const std::string& its_name,
                           double limit) {
    return compare(name, {time_text(samples[0].median())}, samples[0].median() / other.median(), limit,
                   its_name + " (" + time_text(other.median()) + ")");
  };
  return {against(measure, samples[1], "`ssh host echo hi`", 0.05),
          against("The same", samples[2], "that through a ControlMaster", 1)};
}

}  // namespace bench

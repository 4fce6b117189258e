#include "tests/support/harness/sshd.hpp"

#include <algorithm>
#include <stdexcept>

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace harness {

std::string free_loopback_port() {
  const base::Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot open a socket");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  base::checked(bind(probe.get(), reinterpret_cast<sockaddr*>(&address), size), "cannot bind to loopback");
  base::checked(getsockname(probe.get(), reinterpret_cast<sockaddr*>(&address), &size), "cannot find a port");
  return std::to_string(ntohs(address.sin_port));
}

Sshd::Sshd() {
  const std::string key = far.root / "key";
  if (guide::run_program({{"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key}}).status != 0)
    throw std::runtime_error("ssh-keygen failed");
  guide::write_file(far.root / "sshd_config",
                    "ListenAddress 127.0.0.1:" + port + "\nHostKey " + key + "\nAuthorizedKeysFile " + key +
                        ".pub\nStrictModes no\nUsePAM no\nPidFile none\nPermitUserRC no\nPrintLastLog no\n"
                        "SetEnv LANG=C.UTF-8 HOME=" +
                        far.home.string() + " TMPDIR=" + far.tmp.string() + "\n");
  guide::write_file(far.root / "known_hosts", "box " + guide::read_file(key + ".pub"));
  guide::write_file(far.root / "ssh_config", "Host box\nHostName 127.0.0.1\nPort " + port +
                                                 "\nHostKeyAlias box\nIdentityAgent none\n" +
                                                 "KexAlgorithms curve25519-sha256\nIdentityFile " + key +
                                                 "\nUserKnownHostsFile " +
                                                 (far.root / "known_hosts").string() + "\n");

  guide::Launch launch{{program, "-D", "-e", "-f", far.root / "sshd_config"}};
  // As root, sshd needs /run/sshd, and records logins under /var/log.
  constexpr const char* own_folders =
      R"(mount -nt tmpfs none /var/log; mount -nt tmpfs none /run; mkdir /run/sshd; exec "$0" "$@")";
  if (geteuid() == 0)
    launch.command.insert(launch.command.begin(), {"unshare", "--mount", "/bin/sh", "-ec", own_folders});
  process_.emplace(launch);
  guide::eventually("sshd listens", [&] {
    if (process_->status()) throw std::runtime_error("sshd ended: " + process_->errors());
    return process_->errors().find("listening") != std::string::npos;
  });
}

std::vector<std::string> Sshd::ssh(std::vector<std::string> options) const {
  options.insert(options.begin(), {"ssh", "-F", far.root / "ssh_config"});
  options.emplace_back("box");
  return options;
}

std::string Sshd::ssh_line(std::vector<std::string> options, const std::string& far_command) const {
  std::vector<std::string> words = ssh(std::move(options));
  if (!far_command.empty()) words.push_back(far_command);
  std::ranges::transform(words, words.begin(), base::shell_word);
  return base::join(words, " ");
}

}  // namespace harness

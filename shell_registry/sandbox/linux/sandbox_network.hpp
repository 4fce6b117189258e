#pragma once

// The ways in and out of the isolated shells' network. The server holds a socket on each side and relays
// between them, so no helper program runs, and nothing listens outside but the published ports.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "shell_registry/host/local/asio_loop.hpp"
#include "shell_registry/host/shell_sandbox.hpp"
#include "shell_registry/network/port_forward.hpp"
#include "shell_registry/network/proxy.hpp"

namespace shell_registry {

/// Opens an unconnected TCP socket of that family, or returns an empty descriptor.
using OpenSocket = std::function<base::Descriptor(int family)>;

/// Throws std::system_error for a malformed rule.
network::HostRules host_rules_of(const Isolation& isolation);

/// The ports that a server's isolated shells share.
class SandboxPorts {
 public:
  SandboxPorts(AsioLoop& loop, OpenSocket open_inside) : loop_(loop), open_inside_(std::move(open_inside)) {}

  /// Opens the ports that are not open yet. Returns a note for each that can't be published, but only the
  /// first time. Throws std::system_error for any other failure.
  std::vector<Note> open(const Isolation& isolation);

 private:
  /// False, with `errno` set, if the port can't be had.
  bool forward(std::uint16_t port, const OpenSocket& from, const OpenSocket& to);

  AsioLoop& loop_;
  OpenSocket open_inside_;
  std::multimap<std::uint16_t, std::unique_ptr<network::PortForward>> forwards_;
  std::set<std::uint16_t> told_of_;
};

/// One shell's proxy. Each shell has its own, so that a refusal is reported in the result of the command that
/// caused it.
class ShellProxy {
 public:
  /// The hosts that the person has allowed.
  using Granted = std::shared_ptr<std::set<network::Target>>;

  /// Throws std::system_error.
  ShellProxy(AsioLoop& loop, const OpenSocket& open_inside, const Isolation& isolation, Granted granted);
  ShellProxy(const ShellProxy&) = delete;

  /// The variables that make programs use this proxy.
  [[nodiscard]] Variables variables(const Variables& inherited) const;
  /// Forgets the hosts so far, since each is asked about and reported once for each command.
  void begin_command();
  std::vector<Note> take_notes() { return std::exchange(notes_, {}); }
  std::vector<HostQuestion> take_questions() { return std::exchange(questions_, {}); }

 private:
  using Answer = std::function<void(bool)>;
  struct Asked {
    bool is_answered = false;
    /// The callbacks of the connections that wait for this answer.
    std::vector<Answer> answers;
  };

  void ask(const network::Target& target, Answer answer);
  void tell(const network::Refusal& refusal);
  void wake_loop();

  AsioLoop& loop_;
  bool allows_any_host_;
  Granted granted_;
  std::map<network::Target, std::shared_ptr<Asked>> asked_;
  std::set<network::Target> told_of_;
  std::vector<Note> notes_;
  std::vector<HostQuestion> questions_;
  std::uint16_t port_ = 0;
  std::unique_ptr<network::Proxy> proxy_;
};

}  // namespace shell_registry

#include "shell_registry/sandbox/linux/sandbox_network.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/environment.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/network/dialer.hpp"

namespace shell_registry {
namespace {

/// The limit for one command. Further hosts are refused without a question or a note.
constexpr std::size_t max_hosts_told_of = 16;
constexpr std::size_t max_connections_a_question = 1024;

/// A ProxyCommand for ssh, which can't use an HTTP proxy by itself. Its arguments are the proxy's port, the
/// host and the host's port.
constexpr std::string_view ssh_tunnel_script =
    R"(exec 3<>/dev/tcp/127.0.0.1/$0 && echo -e "CONNECT $1:$2 HTTP/1.1\r\n\r" >&3 && read -r _ code _ <&3 && )"
    R"(while read -r line <&3 && ((${#line} > 1)); do :; done && ((code == 200)) && { cat <&3 & exec cat >&3; })";

/// Empty, with `errno` set, after a failure.
base::Descriptor listen_on_loopback(const OpenSocket& open, int family, std::uint16_t port) {
  base::Descriptor socket = open(family);
  const int on = 1;
  const sockaddr_in four{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
  const auto bind = [&](const auto& address) {
    return ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  };
  const bool listens = ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                       (family == AF_INET ? bind(four) : bind(six)) && ::listen(socket.get(), SOMAXCONN) == 0;
  return listens ? std::move(socket) : base::Descriptor();
}

/// Programs don't use a proxy for loopback, so a rule for a port there opens that port too.
std::vector<std::uint16_t> host_ports_of(const Isolation& isolation) {
  std::vector<std::uint16_t> ports = isolation.host_ports;
  for (const std::string& rule : isolation.hosts) {
    const auto target = network::Target::parse(rule);
    if (target && base::among(target->host, "localhost 127.0.0.1 ::1") &&
        std::ranges::count(isolation.published_ports, target->port) == 0)
      ports.push_back(target->port);
  }
  return ports;
}

note::HostRefused note_of(const network::Refusal& refusal, bool allows_any_host) {
  using From = network::Refusal::Cause;
  using enum note::HostRefused::Cause;
  const std::string host = refusal.target.text();
  switch (refusal.cause) {
    case From::not_listed:
    case From::not_answered:
      return {host, allows_any_host ? not_listed : no_network};
    case From::private_address:
      return {host, private_address, refusal.detail};
    case From::not_resolved:
      return {host, failed, "the name is not known"};
    case From::too_many_connections:
      return {host, failed, "too many connections are open"};
    case From::unreachable:
    case From::upstream_failed:
      break;
  }
  return {host, failed, refusal.detail};
}

}  // namespace

network::HostRules host_rules_of(const Isolation& isolation) {
  network::HostRules rules;
  for (const std::string& rule : isolation.hosts) {
    if (!rules.add(rule))
      throw std::system_error(EINVAL, std::generic_category(), "the host rule " + base::in_quotes(rule));
  }
  return rules;
}

std::vector<Note> SandboxPorts::open(const Isolation& isolation) {
  for (const std::uint16_t port : host_ports_of(isolation)) {
    if (!forward(port, open_inside_, network::open_tcp_socket))
      throw base::system_failure("opening the port " + std::to_string(port) + " in the sandbox");
  }
  std::vector<Note> notes;
  for (const std::uint16_t port : isolation.published_ports) {
    if (forward(port, network::open_tcp_socket, open_inside_)) continue;
    const std::string reason = std::generic_category().message(errno);
    if (told_of_.insert(port).second) notes.emplace_back(note::PortNotPublished{port, reason});
  }
  return notes;
}

bool SandboxPorts::forward(std::uint16_t port, const OpenSocket& from, const OpenSocket& to) {
  if (forwards_.contains(port)) return true;
  for (const int family : {AF_INET, AF_INET6}) {
    base::Descriptor listener = listen_on_loopback(from, family, port);
    // A machine may have no IPv6.
    if (!listener) return family == AF_INET6;
    forwards_.emplace(port,
                      std::make_unique<network::PortForward>(loop_.io(), std::move(listener), port, to));
  }
  return true;
}

ShellProxy::ShellProxy(AsioLoop& loop, const OpenSocket& open_inside, const Isolation& isolation,
                       Granted granted)
    : loop_(loop), allows_any_host_(!isolation.hosts.empty()), granted_(std::move(granted)) {
  base::Descriptor listener = listen_on_loopback(open_inside, AF_INET, 0);
  sockaddr_in address{};
  socklen_t size = sizeof address;
  base::checked(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size),
                "opening the sandbox's proxy");
  port_ = ntohs(address.sin_port);

  network::ProxySettings settings{.rules = host_rules_of(isolation),
                                  .on_refusal = [this](const network::Refusal& refusal) { tell(refusal); },
                                  .environment = base::environment()};
  // A user who has allowed no host at all wants no network, and should not be asked about each host.
  if (allows_any_host_)
    settings.ask = [this](const network::Target& target, Answer answer) { ask(target, std::move(answer)); };
  proxy_ = std::make_unique<network::Proxy>(loop.io(), std::move(listener), std::move(settings));
}

Variables ShellProxy::variables(const Variables& inherited) const {
  const std::string port = std::to_string(port_);
  const std::string http = "http://127.0.0.1:" + port;
  const std::string direct = "localhost,.localhost,127.0.0.1,0.0.0.0,::1";
  const Variables in_either_case{{"HTTP_PROXY", http},
                                 {"HTTPS_PROXY", http},
                                 {"ALL_PROXY", "socks5h://127.0.0.1:" + port},
                                 {"NO_PROXY", direct}};
  Variables variables = in_either_case;
  for (const auto& [name, value] : in_either_case) variables[base::lower_case(name)] = value;
  // The user's .npmrc may name a proxy, which would win over the usual variables.
  variables.insert(
      {{"npm_config_proxy", http}, {"npm_config_https_proxy", http}, {"npm_config_noproxy", direct}});
  // Java and Node print a notice at each start if the variables below are set. That is not worth it when
  // every host would be refused.
  if (!allows_any_host_) return variables;

  variables["NODE_USE_ENV_PROXY"] = "1";
  const auto own = inherited.find("JAVA_TOOL_OPTIONS");
  std::string java = own != inherited.end() ? own->second : "";
  for (const std::string scheme : {"http", "https"})
    java.append(" -D" + scheme).append(".proxyHost=127.0.0.1 -D" + scheme).append(".proxyPort=" + port);
  variables["JAVA_TOOL_OPTIONS"] = base::trim(java);
  // In a user namespace, ssh takes the system's configuration for a stranger's, and refuses it.
  variables["GIT_SSH_COMMAND"] =
      "ssh -F /dev/null -o " +
      base::shell_word("ProxyCommand=bash -c '" + std::string(ssh_tunnel_script) + "' " + port + " %h %p");
  return variables;
}

void ShellProxy::begin_command() {
  asked_.clear();
  told_of_.clear();
}

void ShellProxy::ask(const network::Target& target, Answer answer) {
  if (granted_->contains(target)) return answer(true);
  if (!asked_.contains(target)) {
    if (asked_.size() == max_hosts_told_of) return answer(false);
    const auto asked = asked_[target] = std::make_shared<Asked>();
    questions_.push_back({target.text(), [asked, target, granted = granted_](bool allowed) {
                            if (allowed) granted->insert(target);
                            asked->is_answered = true;
                            for (const Answer& each : std::exchange(asked->answers, {})) each(allowed);
                          }});
    wake_loop();
  }
  Asked& asked = *asked_.at(target);
  if (asked.is_answered || asked.answers.size() == max_connections_a_question) return answer(false);
  asked.answers.push_back(std::move(answer));
}

void ShellProxy::tell(const network::Refusal& refusal) {
  if (told_of_.size() == max_hosts_told_of || !told_of_.insert(refusal.target).second) return;
  notes_.emplace_back(note_of(refusal, allows_any_host_));
  wake_loop();
}

void ShellProxy::wake_loop() {
  loop_.post([&loop = loop_] { loop.wake(); });
}

}  // namespace shell_registry

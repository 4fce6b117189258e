#include "server/render/sandbox_notes.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "base/glob.hpp"
#include "base/strings.hpp"
#include "shell_registry/sandbox/policy.hpp"

namespace server {
namespace {

namespace policy = shell_registry::policy;

/// A failure's cause is near the end of the output, and a result may hold megabytes.
constexpr std::size_t max_judged_bytes = 32 << 10;

enum class SandboxLimit {
  writes,
  protected_file,
  git_config,
  denied_path,
  credentials,
  network,
  loopback,
  unix_socket,
  signing,
  signals,
  privileges,
};

/// A line of output, in lower case.
class OutputLine {
 public:
  explicit OutputLine(std::string_view text) : text_(base::lower_case(text)) {}

  [[nodiscard]] bool says(std::initializer_list<std::string_view> phrases) const {
    return std::ranges::any_of(phrases, [&](auto phrase) { return text_.find(phrase) != std::string::npos; });
  }

  /// Whether it has this path, and not merely a longer name such as .envrc for .env.
  [[nodiscard]] bool names(std::string_view path) const {
    const std::string wanted = base::lower_case(path);
    const auto is_in_name = [&](std::size_t at) {
      return at < text_.size() && (base::is_name_part(text_[at]) || text_[at] == '-');
    };
    for (auto at = text_.find(wanted); !wanted.empty() && at != std::string::npos;
         at = text_.find(wanted, at + 1)) {
      if (!is_in_name(at - 1) && !is_in_name(at + wanted.size())) return true;
    }
    return false;
  }

  [[nodiscard]] bool names_any(const auto& paths) const {
    return std::ranges::any_of(paths, [&](std::string_view path) { return names(path); });
  }

  /// Whether the last name of a path in it fits the pattern.
  [[nodiscard]] bool names_like(const std::string& pattern) const {
    const std::string wanted = base::lower_case(pattern);
    for (std::size_t start = 0, end = 0; end < text_.size(); start = end + 1) {
      end = std::min(text_.find_first_of("/ \t'\"`:", start), text_.size());
      if (end > start && base::matches_glob(wanted, text_.substr(start, end - start))) return true;
    }
    return false;
  }

  /// ssh's "Permission denied (publickey)" and "Permission denied, please try again" come from another
  /// machine.
  [[nodiscard]] bool is_denial() const {
    return says({"permission denied", "eacces"}) &&
           !says({"denied (publickey", "denied (password", "denied, please"});
  }

 private:
  std::string text_;
};

bool is_network_failure(const OutputLine& line) {
  return line.says({"network is unreachable", "enetunreach", "could not resolve host",
                    "couldn't resolve host", "unable to resolve host", "failure in name resolution",
                    "temporary failure resolving", "eai_again", "unknownhostexception"});
}

bool needs_privileges(const OutputLine& line) {
  return line.says({"\"no new privileges\"", "sudo must be owned by uid 0", "sudo.conf is owned by uid"});
}

/// The server does not interpret the client's policy, so it can't tell which of that sandbox's limits a
/// command has hit.
bool may_be_client_sandbox(const OutputLine& line) {
  return line.says({"read-only file system", "erofs", "operation not permitted", "eperm",
                    "failed to connect to"}) ||
         line.is_denial() || is_network_failure(line) || needs_privileges(line);
}

/// Programs name a path as it was given to them, so only its last name is sure to be there.
bool names_denied_path(const OutputLine& line, const shell_registry::Isolation& isolation) {
  return std::ranges::any_of(isolation.unreadable, [&](const std::filesystem::path& path) {
    const std::string name =
        (path.has_filename() && path.filename() != "**" ? path : path.parent_path()).filename().string();
    return line.names(name) || line.names_like(name);
  });
}

bool names_protected_file(const OutputLine& line) {
  return line.names_any(policy::project_files) || line.names(".git/hooks") || line.names(".git/config");
}

bool is_socket_denial(const OutputLine& line) {
  // Python names the file when there is one.
  return (line.is_denial() && line.says({"connect", "socket", ".sock"})) ||
         (line.says({"[errno 13] permission denied"}) && !line.says({"denied:"})) ||
         line.says({"error connecting to agent", "could not open a connection to your authentication agent"});
}

bool is_signing_failure(const OutputLine& line) {
  return line.says({"failed to sign the data", "gpg: signing failed", "couldn't load public key",
                    "couldn't get agent socket", "couldn't find key in agent", "no private key found for"});
}

std::optional<SandboxLimit> isolation_limit_in(const OutputLine& line,
                                               const shell_registry::Isolation& isolation) {
  const bool read_only = line.says({"read-only file system", "erofs"});
  if (read_only || line.is_denial()) {
    if (names_denied_path(line, isolation)) return SandboxLimit::denied_path;
    if (line.names_any(policy::credentials)) return SandboxLimit::credentials;
  }
  if (line.names(".ssh") && line.says({"no such file"})) return SandboxLimit::credentials;
  if (line.says({"could not write config file"})) return SandboxLimit::git_config;
  if (read_only) return names_protected_file(line) ? SandboxLimit::protected_file : SandboxLimit::writes;
  if (line.says({"device or resource busy", "ebusy"})) return SandboxLimit::protected_file;
  if (is_socket_denial(line)) return SandboxLimit::unix_socket;
  if (line.says({"kill"}) && line.says({"no such process", "esrch"})) return SandboxLimit::signals;
  if (isolation.allow_network) return std::nullopt;
  if (is_network_failure(line)) return SandboxLimit::network;
  if (line.says({"connection refused", "econnrefused", "failed to connect to"}))
    return SandboxLimit::loopback;
  return std::nullopt;
}

std::optional<SandboxLimit> sandbox_limit_in(const OutputLine& line, const shell_registry::Sandbox& sandbox) {
  if (needs_privileges(line)) return SandboxLimit::privileges;
  if (is_signing_failure(line)) return SandboxLimit::signing;
  if (sandbox.isolation) return isolation_limit_in(line, *sandbox.isolation);
  if (is_socket_denial(line)) return SandboxLimit::unix_socket;
  // This sandbox never keeps a program from reading.
  const bool was_reading =
      line.says({"find:", "grep:", "cannot read", "cannot open directory", "for reading"});
  return line.is_denial() && !was_reading ? std::optional(SandboxLimit::writes) : std::nullopt;
}

std::string network_note(const shell_registry::Isolation& isolation) {
  if (isolation.hosts.empty())
    return "--isolate gives shells no network. The user can allow hosts with --allow-host, or all with "
           "--allow-network.";
  return "Under --isolate, the hosts of --allow-host are reached only through the proxy in $HTTPS_PROXY, and "
         "there is no DNS. This program seems to ignore the proxy, so name that in its own settings.";
}

std::string sandbox_note(SandboxLimit limit, const shell_registry::Sandbox& sandbox) {
  const std::string mode = sandbox.isolation ? "--isolate" : "--sandbox";
  switch (limit) {
    case SandboxLimit::writes:
      return mode +
             " allows writing only in the workspace and $TMPDIR. If that is the cause, the user can add a "
             "folder with --allow-write.";
    case SandboxLimit::protected_file:
      return "--isolate keeps files that run later outside (git's hooks and config, .envrc, MCP "
             "configuration) and the folders above them from being changed or moved. git can replace those "
             "that it tracks if the command spells out git switch, git pull or the like. Otherwise the user "
             "can make the change.";
    case SandboxLimit::git_config:
      return "--isolate keeps git's hooks and config read-only, so a setting such as a branch's upstream was "
             "not saved. Name the remote in each command, or use git -c.";
    case SandboxLimit::denied_path:
      return "The user has probably hidden that path with --deny-read.";
    case SandboxLimit::credentials:
      return "--isolate hides the user's credentials. If the command needs them, the user can run it, or use "
             "--sandbox instead.";
    case SandboxLimit::network:
      return network_note(*sandbox.isolation);
    case SandboxLimit::loopback:
      return "Under --isolate, localhost has only what these shells have started. For another server there, "
             "the user can add --host-port, or --allow-network.";
    case SandboxLimit::unix_socket:
      return mode + " allows connecting only to Unix sockets in " +
             (sandbox.isolation ? "the shells' /tmp" : "the workspace") +
             " and $TMPDIR. If that is the cause, the user can name the socket with --allow-socket.";
    case SandboxLimit::signing:
      return "Under " + mode +
             ", signing needs the user's ssh-agent or gpg-agent. The user can name its socket with "
             "--allow-socket, or sign the commits later.";
    case SandboxLimit::signals:
      return "Under --isolate, shells see and signal only their own processes, which have other pids there "
             "than outside.";
    case SandboxLimit::privileges:
      break;
  }
  return "sudo does not work under " + mode + ". The user can run the command outside.";
}

}  // namespace

Notes sandbox_notes(const shell_registry::CommandResult& result,
                    const std::optional<shell_registry::Sandbox>& sandbox) {
  // With 126, a shell says "Permission denied" of a file that is not executable.
  constexpr int not_executable = 126;
  const bool failed =
      result.exit_code.value_or(0) != 0 || result.status == shell_registry::CommandStatus::timed_out;
  if ((!sandbox && !result.in_client_sandbox) || result.exit_code == not_executable) return {};

  const auto* fault = result.file ? std::get_if<shell_registry::file::Fault>(&*result.file) : nullptr;
  const std::string fault_line = fault != nullptr ? fault->path + ": " + fault->detail : "";
  std::string_view rest = fault != nullptr ? fault_line : result.output.text;
  rest.remove_prefix(rest.size() - std::min(rest.size(), max_judged_bytes));
  std::set<SandboxLimit> limits;
  bool blames_client = false;
  while (!rest.empty()) {
    const OutputLine line(base::take_until(rest, '\n'));
    if (const auto limit = sandbox ? sandbox_limit_in(line, *sandbox) : std::nullopt) limits.insert(*limit);
    blames_client |= failed && result.in_client_sandbox && may_be_client_sandbox(line);
  }
  // A command that succeeds may also try a server or a process that is not there, so these two notes need a
  // failure.
  if (!failed || limits.contains(SandboxLimit::network)) limits.erase(SandboxLimit::loopback);
  if (!failed) limits.erase(SandboxLimit::signals);
  if (limits.contains(SandboxLimit::signing))
    std::erase_if(limits, [](SandboxLimit limit) {
      return limit == SandboxLimit::credentials || limit == SandboxLimit::unix_socket;
    });
  // If the sandbox has itself reported the cause, that note says more than a guess from the output.
  if (shell_registry::find_note<shell_registry::note::HostRefused>(result.notes))
    limits.erase(SandboxLimit::loopback);
  if (shell_registry::find_note<shell_registry::note::NoUnixSockets>(result.notes))
    limits.erase(SandboxLimit::unix_socket);

  Notes notes;
  for (const SandboxLimit limit : limits) notes.push_back(sandbox_note(limit, *sandbox));
  if (blames_client) notes.push_back("The client's sandbox may be the cause. " + way_out_of_client_sandbox());
  return notes;
}

std::string way_out_of_client_sandbox() {
  return "create_shell with sandbox: false asks the user for a shell outside that sandbox.";
}

}  // namespace server

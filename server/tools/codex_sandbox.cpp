#include "server/tools/codex_sandbox.hpp"

#include <cerrno>
#include <system_error>

#include <nlohmann/json.hpp>

#include "base/own_process.hpp"
#include "base/this_system.hpp"
#include "protocol/core/uri.hpp"
#include "server/options/options.hpp"

namespace server {
namespace {

using mcp::Json;
using mcp::member;
using shell_registry::ClientSandbox;

[[noreturn]] void refuse_policy(const std::string& why) {
  throw std::system_error(ENOTSUP, std::generic_category(),
                          "the client's sandbox can't be entered, since " + why);
}

Json entry_for_folder(const std::filesystem::path& folder, const char* access) {
  return {{"path", {{"type", "path"}, {"path", canonical(folder).string()}}}, {"access", access}};
}

/// Adds the server's folder to the policy as read-only, and the shell's own folder as writable. Both are
/// usually in /tmp. Codex's default policy would let a command change the scripts that other shells run from
/// there, and its read-only policy would keep a shell from saving its state.
Json with_own_folders(Json state, const ClientSandbox::Needs& needs) {
  const Json::json_pointer place("/permissionProfile/file_system/entries");
  if (!state.contains(place) || !state[place].is_array()) return state;
  state[place].push_back(entry_for_folder(needs.readable, "read"));
  state[place].push_back(entry_for_folder(needs.writable, "write"));
  return state;
}

std::vector<std::string> codex_launcher(const Json& state, const Json& codex,
                                        const ClientSandbox::Needs& needs) {
  if (base::on_windows) refuse_policy("that is not available on Windows");
  if (!codex.is_string() || !codex.get<std::string>().starts_with('/'))
    refuse_policy("the call gives no full path as codexExecutable, which an old Codex does not");
  const auto keeper = base::own_executable();
  if (!keeper) refuse_policy("the system does not say where this executable is");
  return {codex, "sandbox", "--sandbox-state-json", mcp::serialize(with_own_folders(state, needs)),
          // A policy may hide even this executable.
          "--sandbox-state-readable-root", *keeper, "--", *keeper, KeepShell::command};
}

/// Each Codex process has a helper at a path of its own, which makes no difference to what is allowed.
std::string identity_of(Json state) {
  if (state.is_object()) state.erase("codexLinuxSandboxExe");
  return mcp::serialize(state);
}

}  // namespace

std::optional<CarriedPolicy> codex_policy_of(const mcp::Call& call) {
  const Json& current = call.meta(codex_sandbox_state);
  const Json& state = current.is_null() ? call.meta("codex/sandbox-state-meta") : current;
  if (state.is_null()) return std::nullopt;

  CarriedPolicy policy;
  if (const Json& folder = member(state, "sandboxCwd"); folder.is_string())
    policy.folder = mcp::local_path(folder.get<std::string>());
  if (member(member(state, "permissionProfile"), "type") == "disabled") return policy;
  const Json& codex = member(call.meta("codex/sandbox-launcher"), "codexExecutable");
  policy.sandbox = std::make_shared<ClientSandbox>(
      ClientSandbox{identity_of(state), std::bind_front(codex_launcher, state, codex)});
  return policy;
}

}  // namespace server

#include "server/render/instructions.hpp"

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"

namespace server {
namespace {

/// Lists are clipped to this, since Claude Code keeps only the first 2,048 characters of the instructions.
constexpr std::size_t max_list_bytes = 160;

template <class Items>
std::string short_list(const Items& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) {
    if constexpr (std::is_integral_v<typename Items::value_type>) {
      texts.push_back(std::to_string(item));
    } else if constexpr (std::is_same_v<typename Items::value_type, std::filesystem::path>) {
      texts.push_back(item.string());
    } else {
      texts.emplace_back(item);
    }
  }
  return base::visible(base::clip(base::join(texts), max_list_bytes));
}

/// Nothing if there are no items.
std::string sentence_on(const auto& items, fmt::format_string<std::string> words) {
  return items.empty() ? "" : ' ' + fmt::format(words, short_list(items));
}

std::string network_text(const shell_registry::Isolation& isolation) {
  if (isolation.allow_network) return " The network is open.";
  return (isolation.hosts.empty() ? " There is no network, so nothing can be downloaded." : "") +
         sentence_on(isolation.hosts,
                     "The network is closed but for these hosts, through the proxy that is set: {}.") +
         " localhost is the shells' own." +
         sentence_on(isolation.host_ports, "These ports of it lead to the user's: {}.") +
         sentence_on(isolation.published_ports, "The user can reach servers on these ports of it: {}.");
}

std::string sandbox_text(const shell_registry::Sandbox& sandbox) {
  std::string text = fmt::format(
      " Shells run in a sandbox without sudo. The writable folders are the workspace, {}$TMPDIR{}.",
      sandbox.isolation ? "/tmp, " : "", sandbox.writable.empty() ? "" : ", " + short_list(sandbox.writable));
  text += sandbox.sockets.empty()
              ? " Unix sockets outside, such as Docker's, are closed."
              : sentence_on(sandbox.sockets, "Of the Unix sockets outside, only these are open: {}.");
  if (!sandbox.isolation) return text + " It does not limit the network.";
  return text + network_text(*sandbox.isolation) +
         " Credentials are hidden, and git's hooks and config, .envrc and clients' settings are read-only." +
         sentence_on(sandbox.isolation->unreadable, "Also hidden: {}.");
}

}  // namespace

std::string limits_text(const Guards& guards) {
  std::string text = sentence_on(guards.deny, "The user's rules refuse these commands: {}.");
  if (!guards.needing_approval.empty())
    text += fmt::format(" {} needs the user's approval.", guards.needing_approval) +
            sentence_on(guards.allow, "These are approved already: {}.");
  if (guards.config.sandbox) text += sandbox_text(*guards.config.sandbox);
  if (const auto bytes = guards.config.max_memory_bytes)
    text += fmt::format(" A command may use {} MiB of memory.", bytes >> 20U);
  return text.empty()
             ? text
             : text + " If a limit is in your way, tell the user, and don't look for a way round it.";
}

std::string language_text(const shell_registry::Config& config) {
  if (!base::on_windows || config.via) return "";
  if (base::lower_case(std::filesystem::path(config.shell).stem().string()) == "cmd")
    return " This is Windows: write commands for the Command Prompt, not for bash. create_shell can open "
           "PowerShell.";
  return " This is Windows: write commands in PowerShell, not for bash. Version 5.1 has no && or ||. "
         "create_shell can open cmd.";
}

}  // namespace server

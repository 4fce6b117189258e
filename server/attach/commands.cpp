#include "server/commands.hpp"

#include <cstdio>

#include "base/quoting.hpp"
#include "server/attach/listing.hpp"
#include "server/attach/viewer.hpp"

namespace server {
namespace {

using namespace attach;

Listing list_reachable(std::string_view wanted = {}) {
  Listing all = list_all_shells(wanted);
  for (const std::string& problem : all.problems) std::fprintf(stderr, "%s\n", problem.c_str());
  return all;
}

std::string no_shells() {
  return "No shells are open. Servers are looked for in " + base::visible(socket_folder_path().string()) +
         ".\n";
}

/// Prints the reason if no single shell matches. Closes the connections to other servers.
std::optional<ListedShell> choose_shell(const std::string& wanted) {
  const auto shells = list_reachable(wanted).shells;
  const auto choices = matching(shells, wanted);
  if (choices.size() == 1) return choices.front();
  const std::string message =
      choices.empty() ? "The shell " + base::in_quotes(wanted) + " was not found. " +
                            (shells.empty() ? no_shells() : "These are open:\n" + table_of(shells))
                      : "Several servers have a shell " + base::in_quotes(wanted) +
                            ". Choose one by its first column:\n" + table_of(choices);
  std::fputs(message.c_str(), stderr);
  return std::nullopt;
}

}  // namespace

int run(const List& /*request*/) {
  const Listing all = list_reachable();
  std::fputs((all.shells.empty() ? no_shells() : table_of(all.shells)).c_str(), stdout);
  if (!all.sessions.empty()) std::fputs(("\n" + lines_of(all.sessions)).c_str(), stdout);
  return 0;
}

int run(const Attach& request) {
  auto shell = choose_shell(request.shell);
  if (!shell) return 1;
  std::puts(view(std::move(*shell), request.read_only).c_str());
  return 0;
}

}  // namespace server

#include "server/setup/diagnosis.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/programs.hpp"
#include "base/strings.hpp"
#include "server/setup/arguments.hpp"
#include "server/setup/entries.hpp"
#include "server/setup/variables.hpp"

namespace server::setup {
namespace {

using Faults = std::vector<Fault>;

std::string run_setup(const KnownClient& client, Words words = {}) {
  words.insert(words.begin(), {"shell-registry", "setup", client.name});
  return "Run: " + as_typed(words);
}

/// doctor's trials have this terminal's variables. A client that withholds them can fail where the trials
/// pass.
void check_terminal_variables(const KnownClient& client, const Existing& existing, Faults& faults) {
  Words lacking = needed_variables();
  std::erase_if(lacking, [&](const std::string& name) {
    return base::variable_or(name.c_str(), "").empty() ||
           value_at(existing.other_fields, {client.needs.environment}).contains(name);
  });
  if (lacking.empty()) return;
  faults.push_back(
      {"it passes a server only a few variables, so commands lack this terminal's " + base::join(lacking) +
           ", unless your shell's start-up files set them",
       "Set those that you need there, or under \"env\" in " + existing.place.file.string() + "."});
}

void check_entry(const KnownClient& client, const Existing& existing, Faults& faults) {
  const Format& format = *existing.place.format;
  const Entry& entry = *existing.entry;
  if (!base::find_program(entry.command))
    faults.push_back({"its executable " + entry.command + " is gone", run_setup(client), true});
  for (auto& unmet : unmet_needs(client.needs, format, existing.text))
    faults.push_back({std::move(unmet), run_setup(client)});
  if (const auto conflict = timeout_conflict(client.needs, format, existing.text)) {
    Words words;
    if (timeout_conflict(client.needs, format, plan_entry(client, existing, {}).text)) {
      // The user chose both timeouts, so `setup` changes neither unless it is given options without
      // --max-wait.
      words = without_option(without_option(entry.args, "max-wait"), "brief");
      words.insert(words.begin(), "--");
    }
    faults.push_back({*conflict, run_setup(client, words)});
  }
  if (const auto why = why_calls_fail(client.needs, format, existing.text))
    faults.push_back({*why, "Change the entry or that setting in " + existing.place.file.string() + "."});
  if (client.passes_few_variables) check_terminal_variables(client, existing, faults);
}

void check_replacement(const KnownClient& client, const std::vector<Existing>& found, Faults& faults) {
  const Replacement& replacement = *client.replacement;
  const auto finish = run_setup(client, {"--replace"});
  const bool in_force = replacement.is_in_force();
  if (found.empty() || !found.front().place.is_read) {
    faults.push_back({"--replace is half installed, since the server's entry is gone", finish, in_force});
    return;
  }
  const Server server{*found.front().entry, found.front().other_fields};
  if (!in_force) {
    faults.push_back({"--replace is half installed, and the agent still has the client's own shell", finish});
  } else if (replacement.own_place() && found.size() > 1) {
    faults.push_back({"the plain entry is there too, so the model sees each tool twice", run_setup(client)});
  }
  if (auto stale = replacement.why_stale(server)) faults.push_back({std::move(*stale), run_setup(client)});
  try {
    replacement.check(server);
  } catch (const std::runtime_error& error) {
    faults.push_back({error.what(), "Or undo --replace. " + run_setup(client, {"--remove"})});
  }
}

}  // namespace

std::optional<Faults> diagnose(const KnownClient& client) try {
  std::vector<Existing> found;
  for (const auto& place : places_in_use(client)) {
    Existing existing = existing_in(client, place);
    if (existing.entry && !existing.foreign) found.push_back(std::move(existing));
  }
  const bool is_replaced = client.replacement && client.replacement->is_installed();
  if (found.empty() && !is_replaced) return std::nullopt;

  Faults faults;
  if (!is_replaced && (!client.why_absent.empty() || !found.front().place.is_read)) {
    return Faults{{"the client does not read " + found.front().place.file.string(),
                   client.why_absent.empty() ? run_setup(client) : "The cause: " + client.why_absent + "."}};
  }
  for (const auto& existing : found) {
    if (existing.place.is_read) check_entry(client, existing, faults);
  }
  if (is_replaced) check_replacement(client, found, faults);
  return faults;
} catch (const std::exception& error) {
  return Faults{{error.what(), "Mend that file, and run doctor again."}};
}

}  // namespace server::setup

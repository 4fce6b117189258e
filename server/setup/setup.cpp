#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "base/own_process.hpp"
#include "base/programs.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/commands.hpp"
#include "server/options/suggestion.hpp"
#include "server/setup/arguments.hpp"
#include "server/setup/entries.hpp"

namespace server::setup {
namespace {

void tell(const std::string& line, std::FILE* stream = stdout) {
  std::fprintf(stream, "%s\n", base::visible(line).c_str());
  std::fflush(stream);
}

void tell_of(const std::string& what, const Words& words, std::FILE* stream = stdout) {
  if (!words.empty()) tell("  " + what + ": " + as_typed(words), stream);
}

void tell_details(const Words& sentences) {
  for (const auto& sentence : sentences) tell("  " + sentence);
}

void apply_and_tell(const KnownClient& client, const Edit& edit) {
  const Existing& existing = edit.existing;
  tell(client.name + ": " + carry_out(client, edit) + " " + existing.place.file.string());
  if (existing.entry) {
    const Words& old = existing.entry->args;
    const bool args_stay =
        edit.entry && (edit.entry->args == old || without_option(edit.entry->args, "max-wait") == old);
    tell_of(args_stay ? "It keeps its options" : "Its options were", old);
    if (!edit.entry) tell_of("Its other fields were", keys_of(existing.other_fields));
  }
  if (!edit.entry) return;
  for (const auto check : {timeout_conflict, why_calls_fail}) {
    if (const auto fault = check(client.needs, *existing.place.format, edit.text))
      tell("  Warning: " + *fault + ".");
  }
}

/// Reads the files, and keeps those that have our entry. The first file is kept even without one.
std::vector<Existing> entries_in(const KnownClient& client, const std::vector<Place>& places) {
  std::vector<Existing> found;
  for (const auto& place : places) {
    Existing existing = existing_in(client, place);
    if (existing.entry || found.empty()) found.push_back(std::move(existing));
  }
  return found;
}

/// The first edit is that of the entry which the client uses. Nothing is written until all have been planned.
std::vector<Edit> plan_entries(const KnownClient& client, const Setup& request, std::vector<Existing> found) {
  if (!found.front().entry && found.size() > 1 && found[1].place.is_read) found.erase(found.begin());
  std::vector<Edit> edits;
  for (const auto& existing : found) {
    // An entry that the client doesn't read still says which options the user wants.
    const Existing* model = !existing.entry && found.size() > 1 ? &found[1] : nullptr;
    edits.push_back(plan_entry(client, existing, request.options, model));
  }
  return edits;
}

/// Only the entry goes to stdout, so that it can be piped.
void print_entry(const KnownClient& client, const Setup& request) {
  const Place first = places_in_use(client).front();
  std::optional<Edit> edit;
  std::string why_new;
  try {
    edit = plan_entries(client, request, entries_in(client, places_in_use(client))).front();
  } catch (const FileError& error) {
    why_new = error.what();
    edit = plan_entry(client, {first}, request.options);
  }
  const Existing& existing = edit->existing;
  tell(client.name + ", in " + existing.place.file.string() + ":", stderr);
  if (!why_new.empty()) tell("  This is a new entry. " + why_new + ".", stderr);
  // Only the fields' names are shown, since their values are often secrets.
  tell_of("Fields whose present values are kept, but not shown", keys_of(existing.other_fields), stderr);
  std::fputs(with_needs_met(client.needs, *existing.place.format, "", *edit->entry).c_str(), stdout);
}

void set_up_client(const KnownClient& client, const Setup& request) {
  if (!client.why_absent.empty()) throw std::runtime_error(client.why_absent);
  const auto& replacement = client.replacement;
  if (request.replace && base::on_windows) {
    throw std::runtime_error(
        "--replace is not available on Windows, where setup can't check that the client's own rules would "
        "still hold. Leave --replace out");
  }
  if (request.replace && !replacement) {
    throw std::runtime_error(
        "--replace is not for this client, which has no shell that setup can switch off. Leave --replace "
        "out");
  }
  auto edits = plan_entries(client, request, entries_in(client, places_in_use(client, request.replace)));
  const bool is_replaced = request.replace || (replacement && replacement->is_installed());
  const Place& used = edits.front().existing.place;
  const Server server{*edits.front().entry, used.format->other_fields(edits.front().text)};
  if (request.replace) {
    if (const auto why = why_calls_fail(client.needs, *used.format, edits.front().text))
      throw FileError(used.file, *why + ". The agent would have no shell");
    replacement->check(server);
    tell(client.name + ": this becomes the agent's only shell, which has its costs:");
    tell_details(replacement->costs());
  }

  // A replacement that brings its own server takes over from the plain entries, but only once it works.
  const auto plain = is_replaced && replacement->own_place() ? edits.begin() + 1 : edits.end();
  std::for_each(edits.begin(), plain, [&](const Edit& edit) { apply_and_tell(client, edit); });
  if (!is_replaced) return;
  tell_details(request.replace ? replacement->install(server) : replacement->refresh(server));
  if (!replacement->is_in_force()) {
    tell("  The replacement is not in force. To finish it, run: shell-registry setup " + client.name +
         " --replace");
    std::for_each(plain, edits.end(), [&](const Edit& edit) { apply_and_tell(client, edit); });
    return;
  }
  std::for_each(plain, edits.end(), [&](const Edit& edit) {
    // The client's own commands have rewritten the file since it was read.
    apply_and_tell(client, plan_removal(existing_in(client, edit.existing.place)));
  });
  if (request.replace) return;
  try {
    replacement->check(server);
  } catch (const std::runtime_error& error) {
    tell(std::string("  Warning: ") + error.what() + ".");
  }
}

void remove_from_client(const KnownClient& client) {
  const auto own_place = client.replacement ? client.replacement->own_place() : std::nullopt;
  const Existing own = own_place ? existing_in(client, *own_place) : Existing();
  // The client's shell comes back first, so that a failure halfway leaves the agent one or the other.
  if (client.replacement) {
    for (const auto& sentence : client.replacement->remove()) tell(client.name + ": " + sentence);
  }
  if (own.entry) tell_of("Its options were", own.entry->args);
  tell_of("Its other fields were", keys_of(own.other_fields));

  auto found = entries_in(client, client.places);
  if (!found.front().entry && (found.size() > 1 || own.entry)) found.erase(found.begin());
  for (const auto& existing : found) apply_and_tell(client, plan_removal(existing));
}

/// A word for the list, and the file that it is about.
std::pair<std::string, std::filesystem::path> state_of_client(const KnownClient& client) {
  for (const auto& place : places_in_use(client)) {
    try {
      const Existing existing = existing_in(client, place);
      if (!existing.entry || !place.is_read) continue;
      if (existing.foreign) return {"custom", place.file};
      return {client.replacement && client.replacement->is_installed() ? "only shell" : "set up", place.file};
    } catch (const FileError&) {
      return {"unreadable", place.file};
    }
  }
  return {"not set up", client.places.front().file};
}

Words names_of_clients(const std::vector<KnownClient>& clients) {
  Words names(clients.size());
  std::ranges::transform(clients, names.begin(), &KnownClient::name);
  return names;
}

void list_found_clients(const std::vector<KnownClient>& clients) {
  bool any = false;
  for (const auto& client : clients) {
    const auto [state, file] = state_of_client(client);
    std::error_code unknown;
    if (!client.why_absent.empty() ||
        (!exists(file, unknown) && !exists(client.folder, unknown) && !base::find_program(client.program)))
      continue;
    any = true;
    std::printf("%-16s%-12s%s\n", client.name.c_str(), state.c_str(), base::visible(file.string()).c_str());
  }
  if (any) {
    std::puts("To add the server to one, run: shell-registry setup CLIENT");
  } else {
    std::puts("No client was found. To see which ones can be set up, run: shell-registry setup --help");
  }
}

int set_up_clients(const Setup& request) {
  const auto known = known_clients();
  if (request.clients.empty()) list_found_clients(known);
  for (const auto& name : request.clients) {
    if (std::ranges::find(known, name, &KnownClient::name) != known.end()) continue;
    const Words names = names_of_clients(known);
    std::fprintf(stderr, "shell-registry: CLIENT must be one of %s, not %s.%s\n", base::join(names).c_str(),
                 base::in_quotes(name).c_str(), did_you_mean(name, names).c_str());
    return 2;
  }
  int status = 0;
  for (const auto& name : request.clients) {
    const auto& client = *std::ranges::find(known, name, &KnownClient::name);
    try {
      if (request.remove) {
        remove_from_client(client);
      } else {
        request.print ? print_entry(client, request) : set_up_client(client, request);
      }
      std::fflush(stdout);
    } catch (const std::exception& error) {
      tell("shell-registry: " + name + ": " + error.what(), stderr);
      status = 1;
    }
  }
  const bool adds = !request.clients.empty() && !request.remove;
  const std::filesystem::path executable = base::own_executable().value_or("");
  if (adds && executable.generic_string().find("/_npx/") != std::string::npos)
    std::fputs("This executable is in npx's cache, which npm may empty. Install it and run setup again.\n",
               stderr);
  return status;
}

}  // namespace
}  // namespace server::setup

int server::run(const Setup& request) {
  return setup::set_up_clients(request);
}

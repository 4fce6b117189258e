#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "base/posix/programs.hpp"
#include "base/posix/system.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "server/commands.hpp"
#include "server/setup/clients.hpp"
#include "server/setup/config_file.hpp"
#include "server/setup/own_program.hpp"
#include "server/setup/program.hpp"

namespace server {
namespace {

using namespace setup;

/// What a client's file holds under our name.
struct Existing {
  std::optional<Entry> entry;
  std::vector<std::string> other_fields;
  /// It starts something that `setup` did not put there, such as ssh, or names a URL.
  bool foreign = false;
};

bool has_variable(const KnownClient& client, const std::string& text) {
  return !client.variable_start.empty() && text.find(client.variable_start) != std::string::npos;
}

Existing existing_in(const KnownClient& client, const std::string& text) {
  Existing found{client.format->find(text), client.format->other_fields(text)};
  if (found.entry == Entry() && found.other_fields.empty()) return found;
  // Only the client knows where a command with a variable leads.
  found.foreign =
      found.entry && (has_variable(client, found.entry->command) || !is_own_program(found.entry->command));
  return found;
}

std::string why_foreign(const Entry& entry) {
  return "its entry " + entry_name +
         (entry.command.empty() ? " runs no program"
                                : " runs another program, " + base::in_quotes(entry.command)) +
         ", so setup leaves it alone. Edit, rename or delete that entry yourself";
}

Entry entry_for(const KnownClient& client, const Setup& request, const Existing& existing) {
  const auto executable = base::own_executable();
  if (!executable) throw std::runtime_error("the system does not say where this executable is");
  Entry entry{*executable, {"--brief"}};
  if (has_variable(client, entry.command)) {
    throw std::runtime_error("the client would take the " + client.variable_start + " in " + entry.command +
                             " for a variable, so move the executable");
  }
  if (request.options) {
    entry.args.insert(entry.args.end(), request.options->begin(), request.options->end());
  } else if (existing.entry && !existing.foreign && !existing.entry->command.empty()) {
    entry.args = existing.entry->args;
  }
  const auto require_text = [](const std::string& word) {
    if (!base::utf8::is_valid(word))
      throw std::runtime_error(word + " is not UTF-8, so no client's configuration can hold it");
  };
  require_text(entry.command);
  std::ranges::for_each(entry.args, require_text);
  return entry;
}

/// The client's own program, unless it is missing or might damage its file, which has this text.
std::optional<std::filesystem::path> harmless_program(const KnownClient& client, const std::string& text) {
  const bool from_windows = text != base::without_bom(text) || line_ending(text) != "\n";
  const bool variables_at_risk = client.writes_variables_out && has_variable(client, text);
  // Gemini CLI 0.72 puts a plain file in place of a link.
  if (is_symlink(client.file) || from_windows || variables_at_risk || client.format->is_fragile(text))
    return std::nullopt;
  return base::find_program(client.program);
}

void run_client_program(const std::filesystem::path& program, const KnownClient::Words& words,
                        const std::filesystem::path& file) {
  // Codex refuses a CODEX_HOME that does not exist.
  create_directories(file.parent_path());
  const auto before = status(file);
  run_quietly(program, words);
  // Codex 0.177 and Gemini CLI 0.72 give the file a mode of their own.
  if (exists(before)) permissions(file, before.permissions());
}

/// Makes the file, which has this text, hold `wanted`, and says what that took.
std::string change_entry(const KnownClient& client, std::string text, const std::optional<Entry>& wanted) {
  const auto present = client.format->find(text);
  if (present == wanted) return wanted ? "already in" : "not in";

  // No client's command changes an entry and keeps the fields that the user has added to it.
  KnownClient::Words words;
  if (!wanted) words = client.remove;
  if (!present && client.add) words = client.add(*wanted);
  if (const auto program = harmless_program(client, text); program && !words.empty()) {
    run_client_program(*program, words, client.file);
    text = read_config(client.file);
  }
  // This also mends what a command got wrong: Gemini CLI 0.72 turns the argument 1.50 into 1.5.
  if (client.format->find(text) != wanted)
    write_config(client.file, wanted ? client.format->with(text, *wanted) : client.format->without(text));
  if (!wanted) return "removed from";
  return present ? "updated in" : "added to";
}

void tell_of(const char* what, const std::vector<std::string>& words, std::FILE* stream = stdout) {
  if (words.empty()) return;
  std::vector<std::string> typed(words.size());
  std::ranges::transform(words, typed.begin(), base::shell_word);
  std::fprintf(stream, "  %s: %s\n", what, base::visible(base::join(typed, " ")).c_str());
}

/// Only the entry goes to stdout, so that it can be piped.
void print_entry(const KnownClient& client, const Setup& request) {
  std::fprintf(stderr, "%s, in %s:\n", client.name.c_str(), base::visible(client.file.string()).c_str());
  Existing existing;
  try {
    existing = existing_in(client, read_config(client.file));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "  This is a new entry, since that file can't be read: %s\n",
                 base::visible(error.what()).c_str());
  }
  if (existing.foreign) {
    std::fprintf(stderr, "  This is a new entry: %s.\n", why_foreign(*existing.entry).c_str());
  } else {
    // Their values are often secrets.
    tell_of("Fields that are kept, but not shown", existing.other_fields, stderr);
  }
  std::fputs(client.format->with("", entry_for(client, request, existing)).c_str(), stdout);
}

void set_up_client(const KnownClient& client, const Setup& request) {
  const auto text = read_config(client.file);
  const Existing existing = existing_in(client, text);
  if (existing.foreign) throw std::runtime_error(why_foreign(*existing.entry));
  std::optional<Entry> wanted;
  if (!request.remove) wanted = entry_for(client, request, existing);

  const auto done = change_entry(client, text, wanted);
  std::printf("%s: %s %s\n", client.name.c_str(), done.c_str(), base::visible(client.file.string()).c_str());
  if (!existing.entry) return;
  const bool args_stay = wanted && wanted->args == existing.entry->args;
  tell_of(args_stay ? "It keeps its options" : "Its options were", existing.entry->args);
  if (!wanted) tell_of("Its other fields were", existing.other_fields);
}

std::string state_of_client(const KnownClient& client) {
  try {
    const Existing existing = existing_in(client, read_config(client.file));
    if (existing.foreign) return "custom";
    return existing.entry ? "set up" : "not set up";
  } catch (const std::exception&) {
    return "unreadable";
  }
}

std::string names_of_clients(const std::vector<KnownClient>& clients) {
  std::vector<std::string> names(clients.size());
  std::ranges::transform(clients, names.begin(), &KnownClient::name);
  return base::join(names);
}

void list_found_clients(const std::vector<KnownClient>& clients) {
  bool any = false;
  for (const auto& client : clients) {
    std::error_code unknown;
    if (!exists(client.file, unknown) && !exists(client.folder, unknown) &&
        !base::find_program(client.program))
      continue;
    any = true;
    std::printf("%-16s%-12s%s\n", client.name.c_str(), state_of_client(client).c_str(),
                base::visible(client.file.string()).c_str());
  }
  if (any) {
    std::puts("To add the server to one, run: shell-registry setup CLIENT");
  } else {
    std::puts("No client was found. To see which ones can be set up, run: shell-registry setup --help");
  }
}

}  // namespace

int run(const Setup& request) {
  const auto known = known_clients();
  if (request.clients.empty()) list_found_clients(known);
  for (const auto& name : request.clients) {
    if (std::ranges::find(known, name, &KnownClient::name) != known.end()) continue;
    std::fprintf(stderr, "shell-registry: CLIENT must be one of %s, not %s\n",
                 names_of_clients(known).c_str(), base::in_quotes(name).c_str());
    return 2;
  }
  int status = 0;
  for (const auto& name : request.clients) {
    const auto& client = *std::ranges::find(known, name, &KnownClient::name);
    try {
      request.print ? print_entry(client, request) : set_up_client(client, request);
      std::fflush(stdout);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "shell-registry: %s: can't change %s: %s\n", name.c_str(),
                   base::visible(client.file.string()).c_str(), base::visible(error.what()).c_str());
      status = 1;
    }
  }
  const bool adds = !request.clients.empty() && !request.remove;
  if (adds && base::own_executable().value_or("").find("/_npx/") != std::string::npos)
    std::fputs("This executable is in npx's cache, which npm may empty. Install it and run setup again.\n",
               stderr);
  return status;
}

}  // namespace server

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
#include "server/setup/program.hpp"

namespace server {
namespace {

using namespace setup;

Entry entry_for(const Setup& request) {
  const auto executable = base::own_executable();
  if (!executable) throw std::runtime_error("the system does not say where this executable is");
  Entry entry{*executable, {"--brief", "--on-timeout", "continue"}};
  entry.args.insert(entry.args.end(), request.options.begin(), request.options.end());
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
  const bool variables_at_risk =
      client.writes_variables_out && text.find(client.variable_start) != std::string::npos;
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

/// Makes the file hold `wanted`, and says what that took.
std::string change_entry(const KnownClient& client, const std::optional<Entry>& wanted) {
  auto text = read_config(client.file);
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

void set_up_client(const KnownClient& client, const Setup& request) {
  const auto file = base::visible(client.file.string());
  std::optional<Entry> wanted;
  if (!request.remove) {
    wanted = entry_for(request);
    if (!client.variable_start.empty() && wanted->command.find(client.variable_start) != std::string::npos) {
      throw std::runtime_error("the client would take the " + client.variable_start + " in " +
                               wanted->command + " for a variable, so move the executable");
    }
  }
  if (request.print) {
    // Only the entry goes to stdout, so that it can be piped.
    std::fprintf(stderr, "%s, in %s:\n", client.name.c_str(), file.c_str());
    std::fputs(client.format->with("", *wanted).c_str(), stdout);
  } else {
    const auto done = change_entry(client, wanted);
    std::printf("%s: %s %s\n", client.name.c_str(), done.c_str(), file.c_str());
  }
  std::fflush(stdout);
}

std::string state_of_client(const KnownClient& client) {
  try {
    return client.format->find(read_config(client.file)) ? "set up" : "not set up";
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
      set_up_client(client, request);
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

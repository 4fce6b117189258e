#include "server/attach/listing.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <iterator>
#include <stdexcept>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/mirror/mirror.hpp"
#include "server/options/options.hpp"

namespace server::attach {
namespace {

using ipc::SocketName;
using shell_registry::Clock;

/// How long a server may take over its challenge, and again over its list.
constexpr auto answer_timeout = std::chrono::seconds(2);
/// Room for the largest screen with a colour for each cell, twice.
constexpr std::size_t max_message_bytes = 64 << 20;
constexpr std::size_t fields_per_shell = 6;
constexpr std::size_t fields_of_session = 2;

/// What follows "PID:" or "PID.TAG:" in `wanted`. Nothing if `wanted` does not start with this server's
/// address.
std::optional<std::string_view> after_server(const SocketName& server, std::string_view wanted) {
  for (const std::string& prefix : {server.pid + ':', server.pid + '.' + server.tag + ':'}) {
    if (wanted.starts_with(prefix)) return wanted.substr(prefix.size());
  }
  return std::nullopt;
}

/// One server's part in a listing.
struct ServerQuery {
  SocketName server;
  std::string label;
  std::shared_ptr<ipc::Caller> caller;
};

std::vector<ServerQuery> connect_to_servers(std::string_view wanted) {
  auto servers = ipc::SocketFolder().reach_servers();
  const auto is_meant = [&](const auto& server) { return after_server(server.name, wanted).has_value(); };
  const bool one_is_meant = std::ranges::any_of(servers, is_meant);
  std::vector<ServerQuery> queries;
  for (auto& server : servers) {
    if (one_is_meant && !is_meant(server)) continue;
    const SocketName& name = server.name;
    const bool shares_pid =
        std::ranges::count(servers, name.pid, [](const auto& other) { return other.name.pid; }) > 1;
    queries.push_back({name, shares_pid ? name.pid + '.' + name.tag : name.pid,
                       std::make_shared<ipc::Caller>(std::move(server.socket), max_message_bytes)});
  }
  return queries;
}

}  // namespace

Listing list_all_shells(std::string_view wanted) {
  std::error_code ignored;
  if (symlink_status(socket_folder_path(), ignored).type() == std::filesystem::file_type::not_found)
    return {};
  auto queries = connect_to_servers(wanted);

  Listing all;
  const auto handle = [&](const ServerQuery& query, Kind kind, Clock::time_point deadline) {
    auto message = query.caller->next(deadline);
    const std::string server = "The server " + query.label;
    if (message && message->kind == Kind::refusal)
      throw std::runtime_error(server + " refused: " + std::string(message->field(0)) + ".");
    if (!message) {
      if (!query.caller->wire().ended()) all.problems.push_back(server + " does not answer. Is it stopped?");
    } else if (message->kind != kind || (kind == Kind::challenge && message->field(0) != ipc::wire_version)) {
      all.problems.push_back(server + " is another version. Use its own executable to reach it.");
      message.reset();
    }
    return message;
  };

  auto deadline = Clock::now() + answer_timeout;
  std::erase_if(queries, [&](const ServerQuery& query) {
    const auto challenge = handle(query, Kind::challenge, deadline);
    if (challenge) query.caller->ask(*challenge, "list and attach", {Kind::list}, deadline);
    return !challenge;
  });
  deadline = Clock::now() + answer_timeout;
  for (const ServerQuery& query : queries) {
    const auto listing = handle(query, Kind::shells, deadline);
    if (listing && listing->fields.size() % fields_per_shell == fields_of_session) {
      const auto session = listing->fields.end() - fields_of_session;
      all.sessions.push_back(
          {query.label, session[0], base::parse_number<std::size_t>(session[1]).value_or(0)});
    }
    for (std::size_t at = 0; listing && at + fields_per_shell <= listing->fields.size();
         at += fields_per_shell) {
      const std::string* field = &listing->fields[at];
      all.shells.push_back({query.label + ':' + field[0], field[0], field[1], field[2], field[3], field[4],
                            field[5], query.server, query.caller});
    }
  }
  return all;
}

std::vector<ListedShell> matching(const std::vector<ListedShell>& shells, std::string_view wanted) {
  std::vector<ListedShell> found;
  std::ranges::copy_if(shells, std::back_inserter(found), [&](const ListedShell& shell) {
    const std::string_view local = after_server(shell.server, wanted).value_or(wanted);
    return local == shell.id || local == shell.name;
  });
  return found;
}

std::string table_of(const std::vector<ListedShell>& shells) {
  using Row = std::array<std::string, 6>;
  std::vector<Row> rows{{"SHELL", "NAME", "STATUS", "WORKSPACE", "DIRECTORY", "COMMAND"}};
  for (const ListedShell& shell : shells) {
    rows.push_back({shell.address, shell.name == shell.id ? "-" : shell.name, shell.status, shell.workspace,
                    shell.directory, shell.command.empty() ? "-" : shell.command});
  }
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], cells_of(row[column]).size());
  }
  std::string table;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      table.append(base::visible(row[column])).append(widths[column] + 2 - cells_of(row[column]).size(), ' ');
    table += base::visible(row.back()) + '\n';
  }
  return table;
}

std::string lines_of(const std::vector<ListedSession>& sessions) {
  std::string lines;
  for (const ListedSession& session : sessions) {
    lines += "Server " + session.server + " is the session " + base::visible(base::shell_word(session.name)) +
             ", with " + base::counted(session.clients, "client") + ".\n";
  }
  return lines;
}

}  // namespace server::attach

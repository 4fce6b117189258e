#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/ipc/caller.hpp"

namespace server::attach {

using ipc::Kind;
using ipc::Message;

struct ListedShell {
  /// The shell's unique address: PID:ID, or PID.TAG:ID if servers share a PID.
  std::string address;
  std::string id;
  std::string name;
  std::string status;
  std::string workspace;
  std::string directory;
  std::string command;
  ipc::SocketName server;
  /// The connection to the shell's server, which is ready for `Kind::watch`.
  std::shared_ptr<ipc::Caller> caller;
};

struct ListedSession {
  /// What the addresses of its shells start with.
  std::string server;
  std::string name;
  std::size_t clients = 0;
};

struct Listing {
  std::vector<ListedShell> shells;
  std::vector<ListedSession> sessions;
  /// A sentence for each server that did not list its shells.
  std::vector<std::string> problems;
};

/// Asks this user's servers for their shells, all at once and within a few seconds. If `wanted` is an
/// address, only that server is asked. Throws std::runtime_error, as in a sandbox.
Listing list_all_shells(std::string_view wanted = {});

/// The shells that `wanted` names: as an address, else as an id or a name.
std::vector<ListedShell> matching(const std::vector<ListedShell>& shells, std::string_view wanted);

/// A heading, and a line for each shell, in columns.
std::string table_of(const std::vector<ListedShell>& shells);
/// A sentence for each session.
std::string lines_of(const std::vector<ListedSession>& sessions);

}  // namespace server::attach

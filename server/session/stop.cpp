#include <chrono>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

#include "base/quoting.hpp"
#include "server/commands.hpp"
#include "server/ipc/socket_folder.hpp"
#include "server/session/files.hpp"
#include "server/session/session_caller.hpp"

namespace server {
namespace {

using namespace session;

/// Deleting the files of a sandbox's TMPDIR can take long.
constexpr std::chrono::minutes clean_up_timeout{1};

/// False if the background process hung up first, as one that is ending does.
bool ask_to_stop(base::Descriptor socket, const std::string& name, ipc::Caller::Time deadline) {
  SessionCaller caller(std::move(socket), name);
  if (!caller.ask({Kind::stop, {name}}, deadline)) return false;
  // The socket closes when the process exits.
  for (const auto until = ipc::Caller::Clock::now() + clean_up_timeout; caller.next(until);) {
  }
  return true;
}

}  // namespace

int run(const Stop& request) {
  const std::string name = session_name(request.session);
  std::error_code missing;
  if (!exists(socket_folder_path(), missing) || !SessionFiles(name).exist()) {
    throw std::runtime_error("There is no session " + base::in_quotes(name) +
                             ". `shell-registry list` shows those that there are.");
  }
  const SessionFiles files(name);
  for (const ipc::Caller::Time deadline = ipc::Caller::Clock::now() + join_timeout;;) {
    if (auto socket = files.connect(); socket && ask_to_stop(std::move(socket), name, deadline)) {
      std::puts((the_session(name) + " has been stopped.").c_str());
      return 0;
    }
    if (const auto claim = files.claim()) {
      claim->remove_files();
      std::ignore = ipc::SocketFolder().reach_servers();  // This removes its socket for `attach`.
      std::puts((the_session(name) + " had ended already.").c_str());
      return 0;
    }
    if (ipc::Caller::Clock::now() >= deadline) throw files.unreachable(name);
    std::this_thread::sleep_for(claim_retry_pause);
  }
}

}  // namespace server

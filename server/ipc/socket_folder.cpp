#include "server/ipc/socket_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <sstream>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <spdlog/fmt/fmt.h>

#include "base/environment.hpp"
#include "base/posix/child.hpp"
#include "base/posix/system.hpp"
#include "base/private_files.hpp"
#include "server/options/options.hpp"

namespace server::ipc {
namespace {

constexpr int backlog = 128;
constexpr std::size_t max_socket_name = 64;

bool is_hex(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string digest(std::string_view text) {
  return fmt::format("{:x}", static_cast<std::uint32_t>(std::hash<std::string_view>()(text)));
}

/// Binds or connects to a file in a folder whose path may be longer than an address can be. If it fails,
/// `errno` says why.
bool address_socket(int (*call)(int, const sockaddr*, socklen_t), const base::Descriptor& socket,
                    const base::Descriptor& folder, const std::string& file) {
  const auto through = base::path_through(folder.get());
  sockaddr_un address{.sun_family = AF_UNIX};
  (through ? *through + '/' + file : file).copy(address.sun_path, sizeof address.sun_path - 1);
  const auto attempt = [&] {
    return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  };
  if (through) return attempt();
  try {
    // This system has no path through a descriptor. So make the call in a child, which shares the socket and
    // can change its directory without affecting this process.
    base::run_in_child("", [&] { return fchdir(folder.get()) == 0 && attempt(); });
    return true;
  } catch (const std::system_error& failure) {
    errno = failure.code().value();
    return false;
  }
}

std::filesystem::path proof_file(std::string_view token) {
  return socket_folder_path() / (std::string(token) + ".proof");
}

}  // namespace

SocketName SocketName::for_this_process() {
  utsname system{};
  uname(&system);
  const std::string boot = base::boot_id();
  return {.pid = std::to_string(getpid()),
          .tag = base::random_digits(8),
          .host = digest(system.nodename),
          .boot = digest(boot.empty() ? system.nodename : boot)};
}

std::optional<SocketName> SocketName::parse(const std::string& file) {
  SocketName name;
  std::istringstream parts(file);
  for (std::string* part : {&name.pid, &name.tag, &name.host, &name.boot}) {
    if (!std::getline(parts, *part, '.') || !is_hex(*part)) return std::nullopt;
  }
  if (name.file() != file || file.size() > max_socket_name) return std::nullopt;
  return name;
}

std::string SocketName::file() const {
  return pid + '.' + tag + '.' + host + '.' + boot + ".sock";
}

SocketFolder::SocketFolder() {
  base::checked(access((base::home_folder() / ".").c_str(), X_OK),
                "entering the home folder " + base::home_folder().string());
  const auto path = socket_folder_path();
  base::ensure_private_folder(path);
  folder_ = base::open_folder_handle(path);
}

base::Descriptor SocketFolder::listen(const std::string& file) const {
  const std::string doing = "listening in " + socket_folder_path().string();
  // Under its real name, a socket that does not listen yet would be taken for a dead server's.
  const std::string unready = file + ".new";
  base::Descriptor socket = base::open_socket("opening a socket");
  if (!address_socket(::bind, socket, folder_, unready)) throw base::system_failure(doing);
  base::checked(::listen(socket.get(), backlog), doing);
  base::checked(renameat(folder_.get(), unready.c_str(), folder_.get(), file.c_str()), doing);
  return socket;
}

base::Descriptor SocketFolder::connect(const std::string& file) const {
  base::Descriptor socket = base::open_socket("opening a socket");
  const bool connected = address_socket(::connect, socket, folder_, file);
  const int cause = connected ? EPERM : errno;
  if (connected && is_own_peer(socket.get())) return socket;
  socket.close();
  errno = cause;
  return socket;
}

std::vector<SocketFolder::Reached> SocketFolder::reach_servers() const {
  const SocketName here = SocketName::for_this_process();
  std::vector<Reached> servers;
  for (const auto& entry : std::filesystem::directory_iterator(socket_folder_path())) {
    const auto name = SocketName::parse(entry.path().filename());
    // Another machine's socket refuses connections just as a dead one does.
    if (!name || (name->boot != here.boot && name->host != here.host)) continue;
    if (base::Descriptor socket = connect(entry.path().filename())) {
      servers.push_back({*name, std::move(socket)});
    } else if (errno == ECONNREFUSED) {
      unlinkat(folder_.get(), name->file().c_str(), 0);
    } else if (errno == EACCES) {
      throw base::system_failure(
          "list and attach are not for commands in a sandbox, and this one can't reach a server");
    } else if (errno != ENOENT && errno != EPERM) {
      servers.push_back({*name, {}});
    }
  }
  std::ranges::sort(servers, {}, [](const Reached& server) {
    return std::pair(server.name.pid.size(), server.name.file());
  });
  return servers;
}

Challenge::Challenge(std::string token) : token_(std::move(token)) {
  if (!is_hex(token_))
    throw std::system_error(EPROTO, std::generic_category(), "reading a server's challenge");
}

void Challenge::meet(const std::string& commands) const {
  const base::Descriptor proof(
      open(proof_file(token_).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  const int cause = errno;
  if (proof) return;
  throw std::system_error(cause, std::generic_category(),
                          commands +
                              " are not for commands in a sandbox, and this one can't make a file in " +
                              socket_folder_path().string() + " to prove that it is outside");
}

bool Challenge::take_proof() const noexcept {
  return unlink(proof_file(token_).c_str()) == 0;
}

bool is_own_peer(int socket) {
  return base::peer_user(socket) == geteuid();
}

}  // namespace server::ipc

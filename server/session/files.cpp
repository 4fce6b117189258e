#include "server/session/files.hpp"

#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <spdlog/fmt/fmt.h>

#include "base/posix/system.hpp"
#include "server/options/options.hpp"
#include "server/session/session_caller.hpp"

namespace server::session {
namespace {

/// The hash is FNV-1a and not std::hash, since every version and build must find the same files.
std::string session_digest(const std::string& machine, const std::string& name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const std::string text = machine + '\0' + name;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:x}", hash);
}

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

/// Identifies this machine until it restarts, even if it is renamed. On Linux, containers share the boot id,
/// so the namespace of the host name is added.
std::string running_machine() {
  std::error_code missing;
  const std::string boot = base::boot_id();
  return boot.empty() ? host_name()
                      : boot + std::filesystem::read_symlink("/proc/self/ns/uts", missing).string();
}

bool is_still_at(const base::Descriptor& file, const std::filesystem::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file.get(), &opened) == 0 && lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

std::string session_name(const std::string& given, const std::vector<std::filesystem::path>& workspace) {
  if (given != "auto") return given;
  return workspace.empty() ? std::filesystem::current_path() : workspace.front();
}

void Claim::remove_files() const {
  unlink(socket_file.c_str());
  // If somebody has deleted our lock file, the file that is there now belongs to another session.
  if (!is_still_at(lock, lock_file)) return;
  unlink(number_file().c_str());
  unlink(lock_file.c_str());
}

SessionFiles::SessionFiles(const std::string& name)
    : socket_tag_('.' + session_digest(running_machine(), name) + '.'),
      stem_(find_stem("session-" + session_digest(host_name(), name))),
      lock_file_(std::filesystem::absolute(socket_folder_path()) / (stem_ + ".lock")) {}

std::string SessionFiles::find_stem(const std::string& usual) const {
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(socket_folder_path(), unreadable)) {
    const std::string file = entry.path().filename();
    const std::size_t tag = file.find(socket_tag_);
    // A dead session's tag proves nothing, since a later container may get the same namespace number.
    if (tag != std::string::npos && !file.starts_with(usual + '.') && folder_.connect(file))
      return file.substr(0, tag);
  }
  return usual;
}

bool SessionFiles::exist() const {
  return access(lock_file_.c_str(), F_OK) == 0;
}

std::optional<std::string> SessionFiles::socket_in(const base::Descriptor& lock) const {
  std::string file = lock.contents().value_or("");
  if (!file.starts_with(stem_ + '.') || !file.ends_with(".socket") || file.find('/') != std::string::npos)
    return std::nullopt;
  return file;
}

base::Descriptor SessionFiles::connect() const {
  const base::Descriptor lock(open(lock_file_.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  const auto socket = lock ? socket_in(lock) : std::nullopt;
  return socket ? folder_.connect(*socket) : base::Descriptor();
}

std::optional<Claim> SessionFiles::claim() const {
  base::Descriptor lock(
      open(lock_file_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
  if (!lock) {
    throw base::system_failure("A session needs to write " + lock_file_.string() +
                               (errno == EACCES ? ", which a command in a sandbox can't" : ""));
  }
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return std::nullopt;
    throw base::system_failure("locking " + lock_file_.string());
  }
  // A session that has just ended may have removed the file between our opening and our locking it.
  if (!is_still_at(lock, lock_file_)) return std::nullopt;

  const auto stale = socket_in(lock);
  if (stale) unlink((lock_file_.parent_path() / *stale).c_str());
  const std::string socket = stem_ + socket_tag_ + base::random_digits() + ".socket";
  Claim claim{.lock = std::move(lock),
              .lock_file = lock_file_,
              .socket_file = lock_file_.parent_path() / socket,
              .last_session_died = stale.has_value()};
  try {
    const std::string doing = "writing " + lock_file_.string();
    base::checked(pwrite(claim.lock.get(), socket.data(), socket.size(), 0), doing);
    base::checked(ftruncate(claim.lock.get(), static_cast<off_t>(socket.size())), doing);
    claim.listener = folder_.listen(socket);
  } catch (const std::system_error&) {
    claim.remove_files();
    throw;
  }
  return claim;
}

std::runtime_error SessionFiles::unreachable(const std::string& name) const {
  return std::runtime_error(
      the_session(name) + " can't be reached: a process holds " + lock_file_.string() +
      ", but takes no connections. Its socket may have been deleted. Kill that process, "
      "which is named shell-session, or choose another name.");
}

}  // namespace server::session

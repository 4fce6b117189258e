#include "shell_registry/host/posix/guardian.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/open_descriptors.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "base/private_files.hpp"

namespace shell_registry {
namespace {

/// How long our own exit waits for the cleanup.
constexpr int cleanup_wait_ms = 500;
constexpr std::chrono::seconds greeting_timeout{30};
constexpr std::size_t drained_bytes_a_step = std::size_t{256} << 10;

/// A message is one of these, its text and a NUL.
enum Verb : char {
  new_orders = '+',
  session_dropped = '-',
  outlet_held = 'h',
  outlet_released = 'r',
  file_added = 'f',
  folder_added = 'd',
  files_removed = '!',
};

std::string message_of(Verb verb, const std::string& text = "") {
  return static_cast<char>(verb) + text;
}

// The two processes greet each other with the calls that they use later, since a sandbox may deny those.

bool send_greeting(int socket) {
  return base::send_now(socket, "!") == 1;
}

bool receive_greeting(int socket) {
  std::array<char, 1> byte{};
  std::vector<base::Descriptor> none;
  // ESRCH stays in `errno` if the other process has ended, or is silent.
  errno = ESRCH;
  return base::await_readable(socket, Clock::now() + greeting_timeout) &&
         base::receive_now(socket, byte, none) == 1;
}

void discard_waiting_output(int descriptor) {
  std::array<char, 4096> unread;
  for (std::size_t total = 0; total < drained_bytes_a_step; total += unread.size()) {
    if (::read(descriptor, unread.data(), unread.size()) <= 0) return;
  }
}

}  // namespace

Guardian::~Guardian() {
  remove_files();
  send_to_child(message_of(files_removed));
  pollfd hangup{.fd = socket_.get(), .events = POLLIN};
  if (socket_ && ::poll(&hangup, 1, 0) == 0) {
    ::shutdown(socket_.get(), SHUT_WR);
    if (::poll(&hangup, 1, cleanup_wait_ms) > 0) kill_child();
  } else {
    kill_child();
    held_.clear();  // Their owners have closed them.
    clean_up();
  }
  for (const auto& [leader, orders] : sessions_) ::waitpid(leader, nullptr, WNOHANG);
}

bool Guardian::ensure_running() {
  pollfd hangup{.fd = socket_.get(), .events = POLLIN};
  if (socket_ && ::poll(&hangup, 1, 0) == 0) return false;
  kill_child();

  auto [ours, theirs] = base::open_socket_pair(base::Blocking::yes, "opening a socket");
  pid_ = base::checked(::fork(), "starting a process");
  if (pid_ == 0) run_child(theirs.get());
  theirs.close();
  socket_ = std::move(ours);
  // Wait for the child's greeting. Until it has left our process group, a signal to the group would end it
  // too.
  if (send_greeting(socket_.get()) && receive_greeting(socket_.get())) return true;
  const int error = errno;
  kill_child();
  throw std::system_error(error, std::generic_category(), "talking to a helper process over a socket");
}

void Guardian::set_orders(const SessionKiller::Orders& orders) {
  send_to_child(message_of(new_orders, orders.encode()));
}

void Guardian::hold(int session, Outlet outlet, int descriptor) {
  const std::string key = static_cast<char>(outlet) + std::to_string(session);
  send_to_child(message_of(descriptor < 0 ? outlet_released : outlet_held, key), descriptor);
}

void Guardian::drop_session(int session) {
  send_to_child(message_of(session_dropped, std::to_string(session)));
}

void Guardian::add_file(const std::filesystem::path& path) {
  send_to_child(message_of(file_added, std::filesystem::absolute(path)));
}

void Guardian::add_folder(const std::filesystem::path& path) {
  send_to_child(message_of(folder_added, std::filesystem::absolute(path)));
}

/// Both processes do this, so that a new child starts with all that the last one knew.
void Guardian::apply(const std::string& message, int descriptor) {
  const char verb = message[0];
  const std::string text = message.substr(1);
  if (verb == new_orders) {
    const auto orders = SessionKiller::Orders::decode(text);
    sessions_[orders.session] = orders;
  }
  if (verb == outlet_held || verb == outlet_released) {
    const std::pair key(std::stoi(text.substr(1)), Outlet{text[0]});
    if (const auto old = held_.extract(key); old && is_child_) ::close(old.mapped());
    if (descriptor >= 0) held_[key] = descriptor;
  }
  if (verb == session_dropped) sessions_.erase(std::stoi(text));
  if (verb == file_added) files_.insert(text);
  if (verb == folder_added) folders_.insert(text);
  if (verb == files_removed) files_.clear();
}

void Guardian::send_to_child(const std::string& message, int descriptor) {
  apply(message, descriptor);
  // A guardian that missed a message might later end a stranger's session, so it is replaced with a fresh
  // fork.
  const std::string_view bytes(message.c_str(), message.size() + 1);
  const std::span<const int> enclosed(&descriptor, descriptor < 0 ? 0 : 1);
  if (socket_ && std::cmp_not_equal(base::send_now(socket_.get(), bytes, enclosed), bytes.size()))
    kill_child();
}

void Guardian::kill_child() {
  if (pid_ <= 0) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(std::exchange(pid_, 0), nullptr, 0);
  socket_ = {};
}

void Guardian::run_child(int socket) {
  ::setsid();
  base::name_this_process("shell-guardian");
  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  is_child_ = true;
  // Holding on to stdout would keep the client waiting for its end.
  std::set<int> wanted{socket};
  for (const auto& [key, descriptor] : held_) wanted.insert(descriptor);
  base::close_from(*wanted.rbegin() + 1, base::Closing::now);
  for (int descriptor = 0; descriptor < *wanted.rbegin(); ++descriptor) {
    if (!wanted.contains(descriptor)) ::close(descriptor);
  }
  if (!receive_greeting(socket) || !send_greeting(socket)) ::_exit(1);

  receive_until_closed(socket);
  remove_files();
  clean_up();
  ::_exit(0);
}

void Guardian::receive_until_closed(int socket) {
  std::array<char, PATH_MAX> buffer;
  std::string message;
  // A read never goes past the message that brings a descriptor.
  std::vector<base::Descriptor> enclosed;
  for (pollfd readable{.fd = socket, .events = POLLIN};; ::poll(&readable, 1, -1)) {
    const ssize_t size = base::receive_now(socket, buffer, enclosed);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (size <= 0) return;
    for (const char byte : std::string_view(buffer.data(), size)) {
      if (byte != '\0') {
        message += byte;
        continue;
      }
      const bool encloses = message[0] == outlet_held && !enclosed.empty();
      apply(std::exchange(message, {}), encloses ? enclosed[0].release() : -1);
    }
  }
}

void Guardian::remove_files() {
  for (const auto& file : files_) base::remove_own(file);
}

void Guardian::clean_up() {
  std::map<int, SessionKiller> killers;
  for (const auto& [session, orders] : sessions_) killers.try_emplace(session, orders, Clock::now());
  while (!killers.empty()) {
    std::vector<int> occupied;
    occupied.reserve(killers.size());
    for (const auto& [session, killer] : killers) occupied.push_back(session);
    const auto members = session_members(occupied);
    Duration pause = Duration::max();
    for (auto& [session, killer] : killers) pause = std::min(pause, killer.step(members, Clock::now()));
    // The id of an empty session can pass to a stranger, so it is never looked at again.
    std::erase_if(killers, [&](const auto& entry) {
      return entry.second.orders().stage == SessionKiller::Stage::done ||
             std::ranges::count(members, entry.first, &Process::session) == 0;
    });
    for (const auto& [key, descriptor] : held_) discard_waiting_output(descriptor);
    if (!killers.empty()) std::this_thread::sleep_for(pause);
  }
  for (const auto& folder : folders_) base::remove_own(folder);
}

}  // namespace shell_registry

#include "server/session/front.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "protocol/stdio/journal_file.hpp"
#include "protocol/stdio/posix/new_journal.hpp"
#include "protocol/stdio/stream.hpp"
#include "server/options/options.hpp"
#include "server/session/files.hpp"
#include "server/session/greeting.hpp"
#include "server/session/launch.hpp"
#include "server/session/session_caller.hpp"

namespace server::session {
namespace {

/// A background process that dies this many times before it has let us in is not started again.
constexpr int max_launches = 3;

/// Never blocks: what stderr has no room for is dropped, as the log does.
void write_to_stderr(std::string_view text) {
  const mcp::Stream errors(STDERR_FILENO);
  while (const std::size_t count = text.empty() ? 0 : errors.write_some(text).value_or(0))
    text.remove_prefix(count);
}

/// Waits until stdin has a request. False if the client has gone instead.
bool await_request() {
  std::array<pollfd, 2> streams{{{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = STDOUT_FILENO}}};
  while (poll(streams.data(), streams.size(), -1) < 0) {
    if (errno != EINTR) throw base::system_failure("waiting for the client");
  }
  int unread = 0;
  return streams[1].revents == 0 && ioctl(STDIN_FILENO, FIONREAD, &unread) == 0 && unread > 0;
}

/// The process that a client starts with --session. It hands its stdin and stdout to the session's
/// background process, which serves the client for as long as this one lives.
class Front {
 public:
  explicit Front(const Options& options)
      : options_(options),
        greeting_(Greeting::of_this_process(session_name(*options.session, options.workspace), options)),
        journal_file_(mcp::make_journal_file()) {
    // Just exit on a signal: the background process sees the socket close, and lets go of the client.
    for (const int number : {SIGTERM, SIGINT, SIGHUP}) std::signal(number, [](int) { _exit(0); });
    join();
  }

  /// If the background process dies, starts another as soon as the client needs one.
  void run() {
    while (!await_goodbye()) {
      write_to_stderr("shell-registry: " + the_session(greeting_.session) +
                      " has lost its background process.\n");
      if (!mcp::map_journal(journal_file_.get())->has_work() && !await_request()) return;
      greeting_.rejoining = true;
      join();
    }
  }

 private:
  void join() {
    const SessionFiles files(greeting_.session);
    const ipc::Caller::Time deadline = ipc::Caller::Clock::now() + join_timeout;
    for (int launches = 0;; std::this_thread::sleep_for(claim_retry_pause)) {
      base::Descriptor socket = files.connect();
      if (!socket && launches == max_launches)
        throw std::runtime_error(the_session(greeting_.session) +
                                 " can't start: its background process keeps dying.");
      if (!socket) {
        socket = launch_background(files, greeting_.session, options_);
        if (socket) ++launches;
      }
      if (socket && greet(std::move(socket), deadline)) return;
      if (ipc::Caller::Clock::now() >= deadline) throw files.unreachable(greeting_.session);
    }
  }

  /// False if the background process hung up, as one that is ending does.
  bool greet(base::Descriptor socket, ipc::Caller::Time deadline) {
    const std::array descriptors{STDIN_FILENO, STDOUT_FILENO, journal_file_.get()};
    return caller_.emplace(std::move(socket), greeting_.session)
        .ask(greeting_.encode(), deadline, descriptors);
  }

  /// False if the background process hung up without a goodbye.
  bool await_goodbye() {
    while (const auto message = caller_->next(ipc::Caller::Time::max())) {
      if (message->kind == Kind::log || message->kind == Kind::goodbye) write_to_stderr(message->field(0));
      if (message->kind == Kind::goodbye) return true;
    }
    return false;
  }

  const Options& options_;
  Greeting greeting_;
  base::Descriptor journal_file_;
  std::optional<SessionCaller> caller_;
};

}  // namespace

void run_front(const Options& options, void (*on_joined)()) {
  Front front(options);
  on_joined();
  front.run();
}

}  // namespace server::session

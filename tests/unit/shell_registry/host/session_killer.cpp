// The killer is shown made-up lists, so that each race comes out the same way. The signals are real.

#include "shell_registry/host/posix/session_killer.hpp"

#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry {
namespace {

/// A child that survives TERM, and says whether one has come.
class TermListener {
 public:
  explicit TermListener(int parent = 1, pid_t (*prepare)() = getpid) {
    auto [ours, theirs] = base::open_socket_pair(base::Blocking::yes, "opening a socket");
    process = {.pid = base::checked(fork(), "forking"), .parent = parent, .session = getsid(0), .state = 'S'};
    if (process.pid == 0) {
      ours.close();
      prepare();
      answer(theirs.get());
    }
    socket_ = std::move(ours);
    // Once it answers, it has blocked the signal.
    REQUIRE_FALSE(has_had_term());
  }
  TermListener(const TermListener&) = delete;
  ~TermListener() {
    kill(process.pid, SIGKILL);
    waitpid(process.pid, nullptr, 0);
  }

  /// Whether a TERM has come since the last call.
  [[nodiscard]] bool has_had_term() const {
    char byte = 0;
    REQUIRE(write(socket_.get(), &byte, 1) == 1);
    REQUIRE(read(socket_.get(), &byte, 1) == 1);
    return byte != 0;
  }
  /// Whether the child is killed within ten seconds.
  [[nodiscard]] bool is_killed() const {
    return base::await_readable(socket_.get(), Clock::now() + std::chrono::seconds(10));
  }
  [[nodiscard]] Process just_forked() const {
    Process young = process;
    young.only_forked = true;
    young.state = 'R';
    return young;
  }

  Process process;

 private:
  [[noreturn]] static void answer(int socket) {
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    sigprocmask(SIG_BLOCK, &term, nullptr);
    for (char byte = 0; read(socket, &byte, 1) == 1;) {
      const timespec no_wait{};
      byte = sigtimedwait(&term, nullptr, &no_wait) == SIGTERM ? 1 : 0;
      if (write(socket, &byte, 1) != 1) break;
    }
    _exit(0);
  }

  base::Descriptor socket_;
};

/// The killer's clock stands still in these tests, so the grace never ends.
SessionKiller patient_killer(int session = getsid(0)) {
  return {{.session = session,
           .shell_name = "a shell",
           .nohup_jobs = NohupJobs::ended,
           .grace = std::chrono::hours(1)},
          {}};
}

}  // namespace

TEST_CASE("A child that has just been forked gets its one TERM when it has its own handlers") {
  const TermListener parent;
  const TermListener child(parent.process.pid);
  SessionKiller killer = patient_killer();
  killer.step({parent.process, child.just_forked()}, {});
  CHECK(parent.has_had_term());
  CHECK_FALSE(child.has_had_term());

  // A process that the child has started before its own TERM is not saving its work, so it gets TERM too.
  const TermListener grandchild(child.process.pid);
  killer.step({parent.process, child.process, grandchild.process}, {});
  CHECK(child.has_had_term());
  CHECK(grandchild.has_had_term());

  killer.step({parent.process, child.process, grandchild.process}, {});
  for (const auto* each : {&parent, &child, &grandchild}) CHECK_FALSE(each->has_had_term());
}

TEST_CASE("A pipeline's first process that waits for the suspended shell is killed without the grace") {
  // One child plays both parts, since a shell must lead the session and this test may signal no stranger.
  const TermListener child(1, setsid);
  const int pid = child.process.pid;
  const Process shell{.pid = pid, .session = pid, .state = 'T', .name = "a shell"};
  const Process held_back{.pid = pid,
                          .parent = pid,
                          .session = pid,
                          .state = 'S',
                          .only_forked = true,
                          .caught_signals = 1UL << (SIGURG - 1)};
  patient_killer(pid).step({shell, held_back}, {});
  CHECK(child.is_killed());
}

TEST_CASE("The guardian sends TERM to those that the server has not asked, and to no others") {
  const TermListener saver;
  const TermListener young(saver.process.pid);
  SessionKiller server = patient_killer();
  server.step({saver.process, young.just_forked()}, {});
  REQUIRE(saver.has_had_term());

  const auto orders = SessionKiller::Orders::decode(server.orders().encode());
  CHECK((orders == server.orders()));
  SessionKiller guardian(orders, {});
  const TermListener newcomer(saver.process.pid);
  guardian.step({saver.process, young.process, newcomer.process}, {});
  CHECK_FALSE(saver.has_had_term());
  CHECK(young.has_had_term());
  CHECK_FALSE(newcomer.has_had_term());

  // The process that was saving has ended, and has left the newcomer behind.
  guardian.step({newcomer.process}, {});
  CHECK(newcomer.has_had_term());
}

}  // namespace shell_registry

#pragma once

// A registry whose clock and shells are make-believe, so that the real defaults can be tested in no time.

#include <algorithm>
#include <deque>
#include <list>
#include <optional>
#include <stop_token>

#include "shell_registry/host/host.hpp"
#include "shell_registry/registry.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry::testing {

using namespace std::chrono_literals;

/// Answers the control lines as bash would. A command runs until the test, or a signal, ends it.
class FakePty final : public Pty {
 public:
  FakePty(Host& host, Launch launch, Listener& listener)
      : launched(std::move(launch)), cwd(launched.directory), host_(host), listener_(listener) {}

  void print(const std::string& bytes);
  void finish(int exit_code = 0);
  void exit(int exit_code);

  Launch launched;
  std::string cwd;
  /// The text of the command that is running.
  std::optional<std::string> command;
  std::vector<std::string> signals;
  std::string typed;
  bool ended = false;

  // How it behaves.
  bool hangs_in_rc = false;
  /// Lines that it loses, as after a stray signal.
  int drops_lines = 0;
  int drops_recoveries = 0;
  /// "INT", "TERM" or "KILL"; anything else, and nothing ends the command.
  std::string yields_to = "INT";
  bool owned_by_root = false;
  bool jobs = false;
  Activity activity;
  TerminalModes terminal;

  [[nodiscard]] int pid() const override { return 1; }
  [[nodiscard]] const std::string& device() const override { return cwd; }
  [[nodiscard]] std::string directory(const std::string& /*claimed*/) const override { return cwd; }
  void control(std::string_view text) override;
  std::size_t type(std::string_view bytes) override;
  void drain() override {}
  [[nodiscard]] TerminalModes modes() const override { return terminal; }
  [[nodiscard]] std::size_t unread_input() const override { return 0; }
  void reset() override {}
  [[nodiscard]] Activity inspect() const override { return activity; }
  void begin_command() override { signals.clear(); }
  void interrupt_foreground() override { signal("INT"); }
  void alert_shell() override {}
  Survivors signal_command(Force force) override;
  void kill_shell() override { exit(137); }
  void finish_startup() override {}
  [[nodiscard]] bool has_jobs() const override { return jobs; }
  void end(std::function<void()> done) override;

 private:
  void mark(const std::string& payload);
  void signal(const std::string& name);

  Host& host_;
  Listener& listener_;
  std::string nonce_;
  std::string step_;
};

class FakeHost final : public Host {
 public:
  /// Runs all that falls due in this time.
  void pass(Duration time);

  std::deque<FakePty> ptys;
  /// Applied to each shell before it starts.
  std::function<void(FakePty&)> prepare = [](FakePty&) {};
  int wake_ups = 0;

  [[nodiscard]] Time now() const override { return now_; }
  void on_wake(std::function<void()> wake) override { wake_ = std::move(wake); }
  void wake_at(Time time) override { alarm_ = time; }
  void post(std::function<void()> work) override { posted_.push_back(std::move(work)); }
  Pty& spawn(const Launch& launch, Pty::Listener& listener) override;
  /// There is none, so commands come down the control channel, where the fake shell can see them.
  std::filesystem::path private_folder(const std::string& name) override;
  void remove_private_folder(const std::string& /*name*/) override {}
  void remove_at_exit(const std::filesystem::path& /*path*/) override {}

 private:
  Time now_ = Time() + 24h;
  Time alarm_ = Time::max();
  std::function<void()> wake_;
  std::deque<std::function<void()>> posted_;
};

/// A call, and its answer once there is one.
template <class T>
struct Pending {
  [[nodiscard]] bool answered() const { return outcome.has_value(); }
  const T* operator->() const {
    REQUIRE(answered());
    REQUIRE(outcome->index() == 0);
    return &std::get<0>(*outcome);
  }
  template <class Kind>
  [[nodiscard]] const Kind* error() const {
    return answered() && outcome->index() == 1 ? std::get_if<Kind>(&std::get<1>(*outcome)) : nullptr;
  }
  template <class Kind>
  [[nodiscard]] bool notes() const {
    const auto is_kind = [](const Notice& notice) { return std::holds_alternative<Kind>(notice); };
    return std::ranges::any_of(operator->()->notices, is_kind);
  }
  Call<T> call() {
    return {.reply = [this](Outcome<T> answer) { outcome = std::move(answer); },
            .cancel = canceller.get_token()};
  }

  std::optional<Outcome<T>> outcome;
  std::stop_source canceller;
};

/// Each call is made, and whatever needs no time is done, before these return.
class FakeRegistry {
 public:
  explicit FakeRegistry(Config config = {}) : FakeRegistry(std::make_unique<FakeHost>(), std::move(config)) {}

  Pending<ShellInfo>& open(OpenRequest request = {});
  Pending<CommandResult>& execute(ExecuteRequest request);
  Pending<CommandResult>& send(InputRequest request);
  Pending<CommandResult>& read(ReadRequest request);
  Pending<CommandResult>& interrupt(std::string_view shell);
  /// Runs a command to its end.
  Pending<CommandResult>& complete(ExecuteRequest request);

  void pass(Duration time = {}) { host.pass(time); }
  /// The nth process to be started, from 1.
  FakePty& pty(std::size_t number) { return host.ptys.at(number - 1); }
  std::vector<std::string> ids();

  FakeHost& host;
  Registry registry;

 private:
  FakeRegistry(std::unique_ptr<FakeHost> fake, Config config);
  Pending<CommandResult>& settled();

  std::list<Pending<CommandResult>> results_;
  std::list<Pending<ShellInfo>> openings_;
};

Pattern pattern(std::string_view source);

}  // namespace shell_registry::testing

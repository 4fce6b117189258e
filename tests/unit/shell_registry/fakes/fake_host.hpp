#pragma once

#include <deque>
#include <functional>
#include <set>

#include "shell_registry/host/host.hpp"
#include "tests/unit/shell_registry/fakes/fake_shell.hpp"

namespace shell_registry::testing {

using namespace std::chrono_literals;

/// A clock that moves only when told to, and a machine on which bash is a FakeShell.
class FakeHost final : public Host, EventLoop, Machine, PrivateFiles {
 public:
  /// Runs all that falls due in this time.
  void pass(Duration time);

  /// Lets time go by in which nothing runs, as if the server had been stopped.
  void stall(Duration time) { now_ += time; }

  std::deque<FakeShell> shells;
  /// Applied to each shell before it starts.
  std::function<void(FakeShell&)> prepare = [](FakeShell&) {};
  std::set<std::string> directories{"/", "/etc", "/usr"};
  Variables variables{{"PATH", "/bin"}};
  std::set<std::string> locales{"C.UTF-8"};
  int wake_ups = 0;

  [[nodiscard]] EventLoop& loop() override { return *this; }
  [[nodiscard]] Machine& machine() override { return *this; }
  [[nodiscard]] PrivateFiles& files() override { return *this; }

 private:
  [[nodiscard]] Time now() const override { return now_; }
  void on_wake(std::function<void()> wake) override { wake_ = std::move(wake); }
  void wake_at(Time time) override { alarm_ = time; }
  void post(std::function<void()> work) override { posted_.push_back(std::move(work)); }

  [[nodiscard]] Variables environment() const override { return variables; }
  [[nodiscard]] bool has_locale(const std::string& name) const override { return locales.contains(name); }
  [[nodiscard]] std::string current_directory() const override { return "/"; }
  [[nodiscard]] std::optional<ShellProgram> find_shell(const std::string& name,
                                                       const Variables& /*environment*/,
                                                       const std::string& /*directory*/) const override;
  [[nodiscard]] Outcome<std::string> resolve_directory(const std::string& asked,
                                                       const std::string& base) const override;
  [[nodiscard]] Outcome<Folders> writable_folders(const Sandbox& /*sandbox*/,
                                                  const Folders& workspace) const override {
    return workspace;
  }
  std::unique_ptr<ShellProcess> spawn(const Launch& launch) override;
  void end(std::unique_ptr<ShellProcess> shell, Duration grace, std::function<void()> done) override;

  /// There is no disk, so output stays in memory.
  std::filesystem::path folder(const std::filesystem::path& name) override;
  void remove_folder(const std::string& /*name*/, std::function<void()> done) override {
    if (done) post(std::move(done));
  }
  void remove_at_exit(const std::filesystem::path& /*path*/) override {}

  Time now_ = Time() + 24h;
  Time alarm_ = Time::max();
  std::function<void()> wake_;
  std::deque<std::function<void()>> posted_;
};

}  // namespace shell_registry::testing

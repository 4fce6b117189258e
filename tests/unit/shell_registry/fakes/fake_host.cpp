#include "tests/unit/shell_registry/fakes/fake_host.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace shell_registry::testing {
namespace {

/// There is no disk, so there is no pipe.
class NoPipe final : public OutputPipe {
  std::optional<std::string> open() override { return std::nullopt; }
  bool take_turn() override { return false; }
  std::string_view read() override { return {}; }
};

/// The registry owns this, and the FakeShell stays for the test to look at.
class FakeProcess final : public ShellProcess {
 public:
  explicit FakeProcess(FakeShell& shell) : shell_(shell) {}
  ~FakeProcess() override { shell_.ended = true; }

  [[nodiscard]] Tty& tty() override { return shell_; }
  [[nodiscard]] OutputPipe& pipe() override { return pipe_; }
  [[nodiscard]] ControlChannel& control() override { return shell_; }
  [[nodiscard]] ProcessTree& tree() override { return shell_; }
  [[nodiscard]] std::optional<int> exit_code() const override { return shell_.exit_code; }

 private:
  FakeShell& shell_;
  NoPipe pipe_;
};

}  // namespace

void FakeHost::pass(Duration time) {
  for (const Time until = now_ + time;;) {
    if (!posted_.empty()) {
      const auto work = std::move(posted_.front());
      posted_.pop_front();
      work();
    } else if (alarm_ <= until) {
      now_ = std::max(now_, std::exchange(alarm_, Time::max()));
      ++wake_ups;
    } else {
      now_ = until;
      return;
    }
    wake_();
  }
}

std::optional<ShellProgram> FakeHost::find_shell(const std::string& name, const Variables& /*environment*/,
                                                 const std::string& /*directory*/) const {
  return ShellProgram{name, name == "bash" ? &FakeShell::dialect() : nullptr};
}

Outcome<std::string> FakeHost::resolve_directory(const std::string& asked, const std::string& base) const {
  std::string path = asked == "." ? base : (std::filesystem::path(base) / asked).string();
  if (!directories.contains(path)) return error::BadDirectory{path, error::BadDirectory::Cause::system};
  return path;
}

std::unique_ptr<ShellProcess> FakeHost::spawn(const Launch& launch) {
  prepare(shells.emplace_back(loop(), launch));
  return std::make_unique<FakeProcess>(shells.back());
}

void FakeHost::end(std::unique_ptr<ShellProcess> /*shell*/, Duration /*grace*/, std::function<void()> done) {
  post(std::move(done));
}

std::filesystem::path FakeHost::folder(const std::filesystem::path& name) {
  throw std::system_error(std::make_error_code(std::errc::no_space_on_device), name);
}

}  // namespace shell_registry::testing

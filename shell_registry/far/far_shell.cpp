// A shell at the other end of a FarLink, as its driver sees it.

#include <cassert>
#include <string>
#include <utility>

#include "shell_registry/far/far_link.hpp"
#include "shell_registry/far/far_machine.hpp"
#include "shell_registry/host/machine.hpp"

namespace shell_registry {
namespace {

/// Its modes are those of our own terminal, which a relay keeps raw.
class FarTty final : public Tty {
 public:
  explicit FarTty(FarLink& link) : link_(link) {}

  [[nodiscard]] const std::string& path() const override { return link_.facts().terminal; }
  std::size_t take_turn() override { return 0; }
  std::string_view read() override { return link_.read(); }
  std::size_t type(std::string_view bytes) override { return link_.type(bytes); }
  [[nodiscard]] std::optional<TerminalModes> modes() const override { return link_.outer().modes(); }
  [[nodiscard]] std::optional<std::size_t> unread_input() const override {
    return link_.outer().unread_input();
  }
  /// The far shell's gate resets the terminal.
  void reset() override {}

 private:
  FarLink& link_;
};

/// A named pipe on the far side, whose reader prints on the terminal.
class FarPipe final : public OutputPipe {
 public:
  explicit FarPipe(const FarLink& link) : link_(link) {}

  std::optional<std::string> open() override {
    if (link_.facts().scratch.empty()) return std::nullopt;
    // The name is random, so that nobody on the far side can take it first.
    name_ = "shell-registry-" + make_nonce();
    latest_.path = link_.facts().scratch + "/" + name_;
    return latest_.path;
  }

  bool take_turn() override { return false; }
  std::string_view read() override { return {}; }

  /// The pipe that the far side must make for this line, if the line names ours. Each pipe lasts for one
  /// line.
  std::optional<far::Pipe> needed_by(std::string_view line) {
    if (name_.empty() || line.find(name_) == std::string_view::npos) return std::nullopt;
    ++latest_.number;
    return latest_;
  }

 private:
  const FarLink& link_;
  std::string name_;
  far::Pipe latest_;
};

class FarControlChannel final : public ControlChannel {
 public:
  FarControlChannel(FarLink& link, FarPipe& pipe, std::string_view script)
      : link_(link), pipe_(pipe), before_first_line_(far::script_assignment(script)) {}

  void send(std::string_view line) override {
    link_.send(std::exchange(before_first_line_, {}).append(line), pipe_.needed_by(line));
  }

  [[nodiscard]] std::optional<bool> awaits_line() const override {
    return link_.state() == FarLink::State::at_gate;
  }

  std::optional<std::string> write_command_file(std::string_view /*text*/) override { return std::nullopt; }

  std::optional<std::string> state_file() override { return std::string(far::state_file); }

  std::optional<std::string> take_state_file(std::size_t max_bytes) override {
    return take_checkpoint(FarStates::no_checkpoint, max_bytes);
  }

  std::optional<std::string> take_checkpoint(int number, std::size_t max_bytes) override {
    auto text = link_.states().take(number);
    return text && text->size() <= max_bytes ? std::move(text) : std::nullopt;
  }

 private:
  FarLink& link_;
  FarPipe& pipe_;
  std::string before_first_line_;
};

/// Keys take the place of signals. The processes can be inspected only if they are on our own terminal.
class FarProcessTree final : public ProcessTree {
 public:
  /// `outer` are the processes of the shell that runs the launcher.
  FarProcessTree(FarLink& link, ProcessTree& outer) : link_(link), outer_(outer) {}

  [[nodiscard]] int pid() const override { return outer_.pid(); }
  [[nodiscard]] std::optional<std::string> directory(const std::string& /*claimed*/) const override {
    return link_.directory();
  }

  [[nodiscard]] Activity inspect() override {
    if (link_.state() != FarLink::State::running) return {.out_of_sight = true};
    if (link_.shares_terminal()) return outer_.inspect();
    return {.input = Activity::Input::unknown, .out_of_sight = true};
  }

  std::vector<std::string> take_suspended() override { return {}; }

  void finish_startup() override { link_.jobs().finish_startup(); }

  [[nodiscard]] bool has_jobs() override {
    link_.refresh_jobs();
    return !link_.broken() && link_.jobs().has_jobs();
  }

  void expect_nohup() override {
    if (link_.shares_terminal()) outer_.expect_nohup();
  }

  [[nodiscard]] std::vector<std::string> lasting_jobs() override {
    // Jobs on our own terminal are listed among the outer shell's.
    if (link_.shares_terminal()) return {};
    std::vector<std::string> names;
    for (const Job& job : link_.jobs().lasting()) names.push_back(job.label() + " at " + link_.facts().place);
    return names;
  }

  void begin_command() override {
    pressed_.reset();
    link_.jobs().begin_command();
  }

  void on_step_begun() override { link_.on_step_begun(); }

  [[nodiscard]] std::vector<Job> jobs_left() override { return link_.jobs().jobs_of_command(); }

  [[nodiscard]] bool still_runs(const Job& job) override {
    link_.refresh_jobs();
    return link_.jobs().still_runs(job);
  }

  [[nodiscard]] bool has_pending_output() override {
    if (!link_.jobs().has_substitution()) return link_.pipe_open();
    link_.check_jobs();
    return true;
  }

  void interrupt(int attempt) override {
    link_.abandon();
    // A program that has only just started has nothing to save, so a second Ctrl-C does it no harm.
    if (std::exchange(may_have_missed_, attempt == 0 && link_.step_is_young()) && pressed_ == Force::none)
      pressed_.reset();
    press(Force::none);
  }

  Survivors stop(Force force) override {
    if (link_.state() != FarLink::State::at_gate) {
      press(force);
      return {1, {link_.facts().place}};
    }
    // A job ignores the keys, but the shell can signal it once it is back.
    Survivors survivors{.count = link_.jobs().processes_of_command(), .missed_interrupt = true};
    if (survivors.count > 0) link_.check_jobs(force);
    if (survivors.count > 0 && force == Force::kill) survivors.beyond_reach = {link_.facts().place};
    return survivors;
  }

  void kill_shell() override { link_.hang_up(); }

 private:
  /// Ctrl-C, then Ctrl-C again, and at last Ctrl-\, each once.
  void press(Force force) {
    if (force > pressed_ && link_.press_stop_keys(force == Force::kill)) pressed_ = force;
  }

  FarLink& link_;
  ProcessTree& outer_;
  /// The strongest key so far.
  std::optional<Force> pressed_;
  bool may_have_missed_ = false;
};

class FarShell final : public ShellProcess {
 public:
  FarShell(FarLink& link, ProcessTree& outer, std::string_view script)
      : tty_(link), pipe_(link), control_(link, pipe_, script), tree_(link, outer) {}

  [[nodiscard]] Tty& tty() override { return tty_; }
  [[nodiscard]] OutputPipe& pipe() override { return pipe_; }
  [[nodiscard]] ControlChannel& control() override { return control_; }
  [[nodiscard]] ProcessTree& tree() override { return tree_; }
  /// A far shell's exit shows only in the end of its launcher.
  [[nodiscard]] std::optional<int> exit_code() const override { return std::nullopt; }

 private:
  FarTty tty_;
  FarPipe pipe_;
  FarControlChannel control_;
  FarProcessTree tree_;
};

}  // namespace

std::unique_ptr<ShellProcess> FarMachine::spawn(const Launch& launch) {
  assert(link_.installed());
  return std::make_unique<FarShell>(link_, outer_, launch.environment.find(Dialect::script_variable)->second);
}

}  // namespace shell_registry

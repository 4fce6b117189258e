#include "tests/unit/shell_registry/fakes/hostile_far_side.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "shell_registry/registry.hpp"
#include "tests/unit/shell_registry/fakes/fake_host.hpp"

namespace shell_registry::testing {
namespace {

constexpr std::string_view launcher = "launcher";
constexpr std::string_view proper_start =
    "\1H;i;bash "
    "5.2\a\1I;place;a@b\a\1I;scratch;/tmp\a\1G\a\4w\1R\a\2S;/bin\a\1G\a\4w\1R\a\2B;\3\a\2E;\3;0;;;/"
    "far\a\1G\a\4w";

class HostileFarSide {
 public:
  HostileFarSide() : HostileFarSide(std::make_unique<FakeHost>()) {}

  void play(std::string_view script) {
    for (; !script.empty(); script.remove_prefix(1)) {
      switch (script.front()) {
        case '\1':
          printed_ += "\033]" + typed_after(R"(\a" )") + ";";
          break;
        case '\2':
          printed_ += "\033]" + typed_after("__sr_nonce=") + ";";
          break;
        case '\3':
          printed_ += typed_after(R"(__sr_begin\040)");
          break;
        case '\4':
          if (script.size() > 1) script.remove_prefix(1);
          act(script.front());
          break;
        case '\5':
          play(proper_start);
          break;
        default:
          printed_ += script.front();
      }
    }
  }

  int finish() {
    act('w');
    host_.pass(5min);
    if (unanswered_ > 0) throw std::logic_error("a call was never answered");
    for (const FakeShell& shell : host_.shells) {
      for (const std::string& step : shell.steps) {
        if (step.find("far") != std::string::npos) throw std::logic_error("a local shell was given " + step);
      }
    }
    return completed_;
  }

 private:
  explicit HostileFarSide(std::unique_ptr<FakeHost> host)
      : host_(*host), registry_(std::move(host), {.via = std::string(launcher)}) {
    registry_.open({}, call<ShellInfo>());
    reach_prompt();
  }

  template <class T>
  Call<T> call() {
    ++unanswered_;
    return {.reply = [this](const Outcome<T>& outcome) {
      --unanswered_;
      if constexpr (std::is_same_v<T, CommandResult>)
        completed_ += outcome.index() == 0 && std::get<0>(outcome).exit_code == 0;
    }};
  }

  void reach_prompt() {
    host_.pass({});
    host_.shells.back().print("$ ");
    host_.pass(100ms);
  }

  void act(char what) {
    FakeShell& local = host_.shells.back();
    const std::string id = local.launched.shell_id;
    local.print(std::exchange(printed_, {}));
    host_.pass({});
    if (what == 'x' || what == 'p' || what == 'n')
      registry_.execute({.command = "far", .shell = id, .tty = what != 'p', .inside = what == 'n'},
                        call<CommandResult>());
    if (what == 'd') registry_.execute({.command = "far", .directory = "far"}, call<CommandResult>());
    if (what == 's') registry_.send_input({.shell = id, .text = "\3far\n"}, call<CommandResult>());
    if (what == 'i') registry_.interrupt(id, call<CommandResult>());
    if (what == 'e' && local.command == launcher) local.finish(255);
    if (what == 'c') registry_.open({.from = id}, call<ShellInfo>());
    if (what == 'c') reach_prompt();
    host_.pass(what == 't' ? 4s : 0s);
  }

  /// The number that follows the last `label` that was typed.
  [[nodiscard]] std::string typed_after(std::string_view label) const {
    std::string_view typed = host_.shells.back().typed;
    typed.remove_prefix(std::min(typed.rfind(label), typed.size()));
    typed.remove_prefix(std::min(label.size(), typed.size()));
    return std::string(typed.substr(0, typed.find_first_not_of("0123456789")));
  }

  FakeHost& host_;
  int unanswered_ = 0;
  int completed_ = 0;
  Registry registry_;
  std::string printed_;
};

}  // namespace

int play_hostile_far_side(std::string_view script) {
  HostileFarSide far_side;
  far_side.play(script);
  return far_side.finish();
}

}  // namespace shell_registry::testing

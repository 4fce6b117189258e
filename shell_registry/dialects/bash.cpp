#include "base/quoting.hpp"
#include "shell_registry/dialects/bash_groups.hpp"
#include "shell_registry/dialects/bourne.hpp"
#include "shell_registry/dialects/bourne_state.hpp"

namespace shell_registry {
namespace {

class Bash final : public BourneDialect {
 public:
  Bash() : BourneDialect("\\builtin") {}

  [[nodiscard]] std::string_view name() const override { return "bash"; }
  [[nodiscard]] std::string_view oldest_version() const override { return "4.4"; }
  [[nodiscard]] bool resembles_bash() const override { return true; }
  [[nodiscard]] std::vector<std::string> stand_ins() const override { return {"bash", "zsh", "sh"}; }
  [[nodiscard]] const Dialect* when_too_old(const std::filesystem::path& program) const override {
    return program.filename() == "sh" ? dialect_named("sh") : nullptr;
  }
  [[nodiscard]] std::string_view overwrite_refusal() const override {
    return "cannot overwrite existing file";
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    return {"--noprofile", "--norc", "--noediting", "+H", "+o", "history", "-i"};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.bash.inc"
#include "init.restart.bash.inc"
#include "init.state.bash.inc"
#include "init.traps.bash.inc"
    // Last, since it calls the others.
#include "init.load.bash.inc"
        ;
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    std::string step = source(run).append(run.internal ? redirections(run) : run.pipe ? "" : "<&$__sr_in");
    if (run.pipe) step = "\\builtin eval " + base::single_quoted(step) + "\"${__sr[redirections]}\"";
    const bool keeps_text = !run.file && !run.internal && may_set_exit_trap(run.text);
    const std::string text =
        keeps_text ? "__sr[text]=" + base::single_quoted(run.text) + " __sr[trapped]=1;" : "";
    // After `!` a failure sets off no ERR trap. Through `builtin`, that does not reach into the file.
    return text + begin(run) + "&&((1));! " + step + ";" +
           (run.leaves_shell_unchanged ? "\\__sr_done \"$PIPESTATUS\"\n" : end("\"$PIPESTATUS\""));
  }

  [[nodiscard]] std::string recover(int step) const override { return end("\"$?\" " + std::to_string(step)); }

  [[nodiscard]] std::string command_file(std::string_view command, std::string_view options) const override {
    return BourneDialect::command_file(group_statements(command), options);
  }

  /// The hooks are evaluated here and not in a function, because bash-preexec runs only at top level.
  [[nodiscard]] std::string run_hooks() const override {
    return R"(\__sr_show_hooks&&((1));\builtin eval "${__sr[hooks]}")";
  }
  [[nodiscard]] std::string drop_hooks() const override { return "__sr[hooks]="; }
  [[nodiscard]] std::string run_exit_trap() const override {
    return R"(\__sr_take_exit_trap&&((1));\builtin eval "${__sr[action]}";\__sr_status)";
  }

  [[nodiscard]] const StateFormat& state() const override { return bash_state(); }

 private:
  static std::string end(const std::string& arguments) {
    return "{ \\__sr_end " + arguments + ";}&>/dev/null\n";
  }
};

}  // namespace

const Dialect& bash_dialect() {
  static const Bash dialect;
  return dialect;
}

}  // namespace shell_registry

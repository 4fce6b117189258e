#include <re2/re2.h>

#include "shell_registry/dialects/bourne.hpp"

namespace shell_registry {
namespace {

class Bash final : public BourneDialect {
 public:
  Bash() : BourneDialect("\\builtin") {}

  [[nodiscard]] std::string_view name() const override { return "bash"; }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    return {"--noprofile", "--norc", "--noediting", "+H", "+o", "history", "-i"};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.bash.inc"
        ;
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    // After `!` a failure sets off no ERR trap. Through `builtin`, that does not reach into the file.
    return "\\__sr_begin " + std::to_string(run.step) + " && ((1)); ! " + source(run) + "; " +
           end("\"$PIPESTATUS\"");
  }

  [[nodiscard]] std::string command_file(std::string_view command, std::string_view options) const override {
    std::string text = BourneDialect::command_file(command, options);
    const bool group = command.find('\n') != std::string_view::npos && must_stop_at_unset(command, options);
    return group ? "{ \\__sr_status && ((1)); " + text + "\n\n}" : text;
  }

  [[nodiscard]] std::string recover(int step) const override { return end("\"$?\" " + std::to_string(step)); }

 private:
  /// A script stops at `${DIR:?}` or, under `set -u`, at an unset variable. An interactive bash only skips to
  /// the next line, which may be the `rm` that was being guarded. One group makes it skip them all, but is
  /// parsed before any of it runs, so it is not for commands that change how later lines parse.
  static bool must_stop_at_unset(std::string_view command, std::string_view options) {
    static const RE2 guard(R"(\$\{\w+:?\?|\bset\s+(-\w+\s+)*-[a-z]*u|\bnounset\b)", RE2::Latin1);
    static const RE2 changes_syntax(R"(\b(alias|extglob)\b)", RE2::Latin1);
    const re2::StringPiece text(command.data(), command.size());
    return (options.find('u') != std::string_view::npos || RE2::PartialMatch(text, guard)) &&
           !RE2::PartialMatch(text, changes_syntax);
  }

  static std::string end(const std::string& arguments) {
    return "{ \\__sr_end " + arguments + "; } >/dev/null 2>&1\n";
  }
};

}  // namespace

const Dialect& bash_dialect() {
  static const Bash dialect;
  return dialect;
}

}  // namespace shell_registry

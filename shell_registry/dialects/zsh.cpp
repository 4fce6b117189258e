#include "shell_registry/dialects/bourne.hpp"

namespace shell_registry {
namespace {

class Zsh final : public BourneDialect {
 public:
  Zsh() : BourneDialect("\\builtin") {}

  [[nodiscard]] std::string_view name() const override { return "zsh"; }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    // The script loads the start-up files itself, which also keeps the new-user wizard away.
    return {"-f", "-i", "+Z", "-s"};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.zsh.inc"
        ;
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    return "\\__sr_begin " + std::to_string(run.step) + " && ((1)); { " + source(run) + "; } always { " +
           end("") + "; }\n";
  }

  [[nodiscard]] std::string recover(int step) const override {
    return "{ __sr_was=$?; \\unfunction builtin; () { \\builtin setopt local_options no_aliases; "
           "\\builtin eval \"$__sr_script\"; }; } >/dev/null 2>&1; " +
           end(std::to_string(step)) + "\n";
  }

 private:
  /// `set` stands outside the functions, since zsh restores tracing when one returns.
  static std::string end(const std::string& step) {
    return std::string("{ \\__sr_end ") + (step.empty() ? "$?" : "$__sr_was") + " \"$-\" " + step +
           "; \\builtin set +evx; \\__sr_rest; } >/dev/null 2>&1; \\__sr_reopen";
  }
};

}  // namespace

const Dialect& zsh_dialect() {
  static const Zsh dialect;
  return dialect;
}

}  // namespace shell_registry

#include "shell_registry/dialects/bourne.hpp"

namespace shell_registry {
namespace {

class Sh final : public BourneDialect {
 public:
  Sh() : BourneDialect("\\command") {}

  [[nodiscard]] std::string_view name() const override { return "sh"; }
  [[nodiscard]] std::vector<std::string_view> programs() const override {
    return {"sh", "dash", "ash", "busybox"};
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& program) const override {
    // An interactive sh would load $ENV by itself: too early, from the control channel, and unasked.
    const std::string restart = R"(__sr_env=${ENV-} ENV= exec "$0" "$@" -i)";
    if (program.filename() == "busybox") return {"sh", "-c", restart, program, "sh"};
    return {"-c", restart, program};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.sh.inc"
        ;
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    return "\\__sr_begin " + std::to_string(run.step) + " && \\:; " + source(run) +
           " && { \\:; } 2>/dev/null; { \\__sr_end \"$?\"; } >/dev/null 2>&1\n";
  }

  [[nodiscard]] std::string recover(int step) const override {
    // eval is a special builtin: no function can take its name.
    return "{ \\eval \"__sr_was=$?; $__sr_script\"; \\__sr_end \"$__sr_was\" " + std::to_string(step) +
           "; } >/dev/null 2>&1\n";
  }
};

}  // namespace

const Dialect& sh_dialect() {
  static const Sh dialect;
  return dialect;
}

}  // namespace shell_registry

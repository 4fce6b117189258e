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
    // After `&&` a failure sets off no ERR trap. Through `builtin`, that does not reach into the file.
    return "\\__sr_begin " + std::to_string(run.step) + " && ((1)); " + source(run) + " && ((1)); " + end("");
  }

  [[nodiscard]] std::string recover(int step) const override { return end(std::to_string(step)); }

 private:
  static std::string end(const std::string& step) {
    return "{ \\__sr_end \"$?\" " + step + "; } >/dev/null 2>&1; \\__sr_rest\n";
  }
};

}  // namespace

const Dialect& bash_dialect() {
  static const Bash dialect;
  return dialect;
}

}  // namespace shell_registry

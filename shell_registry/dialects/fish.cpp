#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry {
namespace {

class Fish final : public Dialect {
 public:
  [[nodiscard]] std::string_view name() const override { return "fish"; }
  [[nodiscard]] bool needs_terminal_input() const override { return true; }

  [[nodiscard]] std::vector<std::string> startup_arguments(bool load_rc) const override {
    return {load_rc ? "--login" : "--no-config"};
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    return {"--interactive", "--private", "--command",
            "read -gz __sr_message </dev/fd/3; eval $__sr_message"};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.fish.inc"
        ;
  }

  [[nodiscard]] std::string start(const Start& start) const override {
    return "eval (string replace --all NONCE " + start.nonce + " $__sr_script | string collect)" + '\0';
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    const std::string text =
        run.file ? "read -gz __sr_text <" + quote(*run.file) : "set -g __sr_text " + quote(run.text);
    return text + "; " + recover(run.step);
  }

  [[nodiscard]] std::string recover(int step) const override {
    return "set -g __sr_step " + std::to_string(step) + '\0';
  }

  [[nodiscard]] std::string set_variable(std::string_view name, std::string_view value) const override {
    return "set -gx " + std::string(name) + " " + quote(value) + "\n";
  }

  [[nodiscard]] std::string change_directory(std::string_view path) const override {
    return "builtin cd " + quote(path) + " 2>/dev/null\n";
  }

 private:
  static std::string quote(std::string_view text) {
    std::string quoted = "'";
    for (const char c : text) {
      if (c == '\'' || c == '\\') quoted += '\\';
      quoted += c;
    }
    return quoted + "'";
  }
};

}  // namespace

const Dialect& fish_dialect() {
  static const Fish dialect;
  return dialect;
}

}  // namespace shell_registry

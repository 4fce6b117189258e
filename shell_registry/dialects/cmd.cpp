#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/dialects/environment_listing.hpp"

namespace shell_registry {
namespace {

/// The Command Prompt. It has no script: host/windows/command_prompt.cpp takes these lines, and runs cmd.exe.
/// The text of an internal step is orders for that program, one a line, whose words are escaped.
class Cmd final : public Dialect, EnvironmentListing {
 public:
  [[nodiscard]] std::string_view name() const override { return "cmd"; }
  [[nodiscard]] char path_separator() const override { return ';'; }
  [[nodiscard]] std::string_view script() const override { return {}; }
  [[nodiscard]] bool needs_file(const Run& /*run*/) const override { return false; }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    return {};
  }

  [[nodiscard]] std::vector<std::string> startup_arguments(bool load_rc) const override {
    return load_rc ? std::vector<std::string>() : std::vector<std::string>{"/d"};
  }

  [[nodiscard]] std::string start(const Start& start) const override { return start.nonce + "\n"; }

  [[nodiscard]] std::string run(const Run& run) const override {
    const std::string step = std::to_string(run.step);
    return (run.after_stop ? step + " settle\n" : "") + step + (run.internal ? " orders " : " command ") +
           escaped_word(run.text) + ' ' + std::to_string(run.status) + ' ' + run.pipe.value_or("") + '\n';
  }

  [[nodiscard]] std::string recover(int step) const override { return std::to_string(step) + " end\n"; }

  [[nodiscard]] std::string set_variable(std::string_view name, std::string_view value) const override {
    return "set " + escaped_word(name) + '=' + escaped_word(value) + '\n';
  }

  [[nodiscard]] std::string change_directory(std::string_view path) const override {
    return "cd " + escaped_word(path) + '\n';
  }

  [[nodiscard]] std::string run_program(std::span<const std::string> words) const override {
    std::string order = "run";
    for (const std::string& word : words) order += ' ' + escaped_word(word);
    return order + '\n';
  }

  [[nodiscard]] const StateFormat& state() const override { return *this; }

  [[nodiscard]] std::string save_state(std::string_view file, Change /*change*/) const override {
    return "save " + escaped_word(file) + '\n';
  }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    const Edits edits = edits_for(change);
    return "set " + edits.words + '\n' + edits.statements;
  }
};

}  // namespace

const Dialect& cmd_dialect() {
  static const Cmd dialect;
  return dialect;
}

}  // namespace shell_registry

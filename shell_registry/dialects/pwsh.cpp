#include <algorithm>

#include "base/escapes.hpp"
#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry {
namespace {

class Pwsh final : public Dialect, StateFormat {
 public:
  [[nodiscard]] std::string_view name() const override { return "pwsh"; }
  [[nodiscard]] bool needs_terminal_input() const override { return true; }
  [[nodiscard]] bool heeds_alerts() const override { return false; }
  /// Read-Host gives up at Ctrl-C, and [Console]::ReadLine at Ctrl-D. Ctrl-C may discard the report of the
  /// cursor's position, for which .NET would wait ten seconds.
  [[nodiscard]] std::string_view interrupt_keys() const override { return "\3\4\033[1;1R"; }

  [[nodiscard]] std::vector<std::string> startup_arguments(bool load_rc) const override {
    return {load_rc ? "-Login" : "-NoProfile"};
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    // -NonInteractive makes a profile's questions fail at once. The script lifts it.
    return {"-NoLogo", "-NonInteractive", "-NoExit", "-Command",
            ". ([psmoduleinfo]::new($true)) ([scriptblock]::Create($env:__sr_script))"};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.ps1.inc"
        ;
  }

  [[nodiscard]] std::string start(const Start& start) const override { return start.nonce + "\n"; }

  [[nodiscard]] std::string run(const Run& run) const override {
    const std::string step = std::to_string(run.step);
    return (run.after_stop ? step + " settle\n" : "") +
           (run.pipe ? step + " pipe " + escape(*run.pipe) + " " + escape(run.terminal) + "\n" : "") + step +
           " state " + escape(run.state_file.value_or("")) + " " + std::to_string(run.status) + "\n" + step +
           (run.file ? " file " + escape(*run.file) : " text " + escape(run.text)) + "\n";
  }

  [[nodiscard]] std::string recover(int step) const override { return std::to_string(step) + " end\n"; }

  [[nodiscard]] std::string set_variable(std::string_view name, std::string_view value) const override {
    return "$env:" + std::string(name) + " = " + quote(value) + "\n";
  }

  [[nodiscard]] std::string change_directory(std::string_view path) const override {
    return "Microsoft.PowerShell.Management\\Set-Location -LiteralPath " + quote(path) +
           " -ErrorAction Ignore *>$null\n";
  }

  [[nodiscard]] std::string run_program(std::span<const std::string> words) const override {
    std::string call = "Invoke-Program";
    for (const std::string& word : words) call += " '" + escape(word) + "'";
    return in_script(call);
  }

  [[nodiscard]] std::string run_hooks() const override { return in_script("Invoke-Prompt"); }
  [[nodiscard]] std::string drop_hooks() const override { return in_script("Disable-Prompt"); }

  [[nodiscard]] const StateFormat& state() const override { return *this; }

  [[nodiscard]] std::string save_state(std::string_view file, Change /*change*/) const override {
    return in_script("Save-State " + quote(file) +
                     " ($ExecutionContext.SessionState.Path.LocationStack(''))");
  }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    // As data, since PowerShell takes a millisecond to compile a statement.
    std::string table;
    for (const std::string_view name : change.variables.remove) table.append(name) += ' ';
    std::string text;
    for (const auto& [name, statement] : change.variables.set) {
      if (statement.starts_with(save_prefix)) {
        table.append(name).append("=").append(escaped_value(statement)) += ' ';
      } else {
        text += statement;
      }
    }
    for (const auto& [name, statement] : change.options) text.append(statement) += '\n';
    return in_script("Set-Environment '" + table + "'\n") + text + "$null = 0";
  }

  [[nodiscard]] std::optional<std::string> exported_value(std::string_view statement) const override {
    return base::percent_decoded(escaped_value(statement));
  }

 private:
  /// The script lists a variable as `NAME env VALUE`, both escaped as in a URI.
  static constexpr std::string_view save_prefix = "env ";

  static std::string_view escaped_value(std::string_view statement) {
    return statement.substr(std::min(save_prefix.size(), statement.size()));
  }

  static std::string in_script(const std::string& call) { return "& $function:__sr_read.Module " + call; }

  /// As in a URI, which leaves one word of ASCII.
  static std::string escape(std::string_view text) {
    constexpr std::string_view hex = "0123456789ABCDEF";
    std::string escaped;
    for (const unsigned char c : text) {
      if (c > '\'' && c <= '~') {
        escaped += static_cast<char>(c);
      } else {
        escaped += {'%', hex[c / hex.size()], hex[c % hex.size()]};
      }
    }
    return escaped;
  }

  /// Doubling ' would not do: typographic quotes end a string too.
  static std::string quote(std::string_view text) {
    return "([uri]::UnescapeDataString('" + escape(text) + "'))";
  }
};

}  // namespace

const Dialect& pwsh_dialect() {
  static const Pwsh dialect;
  return dialect;
}

}  // namespace shell_registry

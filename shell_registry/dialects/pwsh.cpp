#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/dialects/environment_listing.hpp"

namespace shell_registry {
namespace {

class PowerShell : public Dialect, EnvironmentListing {
 public:
  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    // -NonInteractive makes a profile's questions fail at once. The script lifts it.
    return {"-NoLogo", "-NonInteractive", "-NoExit", "-Command",
            ". ([psmoduleinfo]::new($true)) ([scriptblock]::Create($env:__sr_script))"};
  }

  [[nodiscard]] std::string start(const Start& start) const override { return start.nonce + "\n"; }

  [[nodiscard]] std::string run(const Run& run) const override {
    const std::string step = std::to_string(run.step);
    return (run.after_stop ? step + " settle\n" : "") +
           (run.pipe ? step + " pipe " + escaped_word(*run.pipe) + " " + escaped_word(run.terminal) + "\n"
                     : "") +
           step + " state " + escaped_word(run.state_file.value_or("")) + " " + std::to_string(run.status) +
           "\n" + step + (run.file ? " file " + escaped_word(*run.file) : " text " + escaped_word(run.text)) +
           "\n";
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
    for (const std::string& word : words) call += " '" + escaped_word(word) + "'";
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
    // The variables go as data and not as statements, since PowerShell takes a millisecond to compile each
    // statement.
    const Edits edits = edits_for(change);
    return in_script("Set-Environment '" + edits.words + "'\n") + edits.statements + "$null = 0";
  }

 protected:
  ~PowerShell() = default;

 private:
  static std::string in_script(const std::string& call) { return "& $function:__sr_read.Module " + call; }

  /// Doubling ' would not do: typographic quotes end a string too.
  static std::string quote(std::string_view text) {
    return "([uri]::UnescapeDataString('" + escaped_word(text) + "'))";
  }
};

class UnixPowerShell final : public PowerShell {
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

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.ps1.inc"
#include "init.unix.ps1.inc"
        ;
  }
};

class WindowsPowerShell final : public PowerShell {
 public:
  explicit WindowsPowerShell(std::string_view name) : name_(name) {}

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] char path_separator() const override { return ';'; }

  [[nodiscard]] std::vector<std::string> startup_arguments(bool load_rc) const override {
    return load_rc ? std::vector<std::string>() : std::vector<std::string>{"-NoProfile"};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.ps1.inc"
#include "init.windows.ps1.inc"
        ;
  }

 private:
  std::string_view name_;
};

}  // namespace

const Dialect& pwsh_dialect() {
  static const UnixPowerShell dialect;
  return dialect;
}

const Dialect& windows_pwsh_dialect() {
  static const WindowsPowerShell dialect("pwsh");
  return dialect;
}

const Dialect& windows_powershell_dialect() {
  static const WindowsPowerShell dialect("powershell");
  return dialect;
}

}  // namespace shell_registry

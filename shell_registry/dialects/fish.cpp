#include "base/ascii.hpp"
#include "base/escapes.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry {
namespace {

class Fish final : public Dialect, StateFormat {
 public:
  [[nodiscard]] std::string_view name() const override { return "fish"; }
  [[nodiscard]] std::string_view oldest_version() const override { return "3.5"; }
  [[nodiscard]] bool needs_terminal_input() const override { return true; }
  /// In fish 4, a `read` that a signal meets at a bad moment blocks on the terminal, and then heeds only
  /// keys.
  [[nodiscard]] std::string_view interrupt_keys() const override { return "\3"; }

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
    // The version is checked here, because the oldest could not even load the script.
    return R"(if string match -qr '^(2|3\.[0-4])\.' $FISH_VERSION; printf '\e]%s;O;%s\a' )" + start.nonce +
           " $FISH_VERSION; exit; end; eval (string replace --all NONCE " + start.nonce +
           " $__sr_script | string collect)" + '\0';
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    const std::string text =
        run.file ? "read -gz __sr_text <" + quote(*run.file) : "set -g __sr_text " + quote(run.text);
    const std::string at_exit = run.state_file ? save_state(*run.state_file, Change::anything) : "";
    return text + "; set -g __sr_pipe " + quote(run.pipe.value_or("")) + "; set -g __sr_status " +
           std::to_string(run.status) + "; set -g __sr_at_exit " + quote(at_exit) + "; " + recover(run.step);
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

  [[nodiscard]] std::string run_program(std::span<const std::string> words) const override {
    std::string text = "command";
    for (const std::string& word : words) text += ' ' + quote(word);
    return text + '\n';
  }

  /// Calls the hooks by name, since `emit` can't silence its handlers. Within a `source`, `exit` ends only
  /// the hook.
  [[nodiscard]] std::string run_hooks() const override {
    return "for __sr_hook in $__sr_hooks; builtin echo '$__sr_hook </dev/null &>/dev/null' | builtin source; "
           "set -q __sr_abandoned; and break; end";
  }
  [[nodiscard]] std::string drop_hooks() const override { return "builtin functions -e $__sr_hooks"; }

  [[nodiscard]] const StateFormat& state() const override { return *this; }

  [[nodiscard]] std::string save_state(std::string_view file, Change /*change*/) const override {
    // The `test -O` is there because the folder may have been deleted, and another user's may have taken its
    // name. The handler is there because under `ulimit -f`, a large file would end the shell. The empty
    // quotes are there because fish 4 skips a space such as U+0085 at the start of a word, and yet does not
    // escape it.
    return "function __sr_too_large --on-signal XFSZ; end; builtin test -O " +
           quote(file.substr(0, file.rfind('/'))) +
           "; and begin; for __sr_name in (set -xn); "
           R"(builtin echo $__sr_name set -gx $__sr_name "''"(string escape -- $$__sr_name); end; )"
           "for __sr_name in dirstack dirprev dirnext; set -q $__sr_name; "
           "and builtin echo $__sr_name set -g $__sr_name (string escape -- $$__sr_name); end; "
           R"(builtin printf '\0umask set umask %s\n\0\0\0\0\0#traps\n' $umask; builtin functions -t signal | )"
           R"(string replace -rf '^(SIG\S+)\s+(?!__sr_|__fish_|fish_sigtrap)(.*)' 'trap -- $2 $1'; )"
           R"(builtin echo '#limits'; builtin ulimit -a; )"
           R"(builtin echo '#completions'; builtin complete; builtin printf '\0'; end >>)" +
           quote(file) + " 2>/dev/null";
  }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    std::string text;
    for (const std::string_view name : change.variables.remove) text += "set -eg " + quote(name) + "\n";
    for (const Declarations* declarations : {&change.variables.set, &change.options}) {
      for (const auto& [name, statement] : *declarations) text.append(statement) += '\n';
    }
    return text;
  }

  /// Several words are joined with colons, since only a list of folders comes from the environment as several
  /// words.
  [[nodiscard]] std::optional<std::string> exported_value(std::string_view statement) const override {
    if (!statement.starts_with("set -gx ")) return std::nullopt;
    for (int word = 0; word < 3; ++word) base::take_until(statement, ' ');
    std::string value;
    for (char open_quote = 0; !statement.empty();) {
      const char next = statement.front();
      statement.remove_prefix(1);
      if (next == '\\' && open_quote == 0 && !statement.empty() && base::is_letter(statement.front())) {
        base::take_escape(statement, value);
      } else if (next == '\\' && !statement.empty()) {
        value += statement.front();
        statement.remove_prefix(1);
      } else if (open_quote == 0 ? next == '\'' || next == '"' : next == open_quote) {
        open_quote = open_quote == 0 ? next : '\0';
      } else {
        value += next == ' ' && open_quote == 0 ? ':' : next;
      }
    }
    return value;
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

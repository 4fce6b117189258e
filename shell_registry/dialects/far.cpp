#include "shell_registry/dialects/far.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace shell_registry::far {
namespace {

/// A terminal on macOS takes lines of 1,024 bytes.
constexpr std::size_t encoded_line_bytes = 900;
constexpr std::pair oldest_bash{4, 4};

/// Undoes `encode`. It stops at a line that is out of order, as when a job has stolen one.
constexpr std::string_view decoder =
    R"sh(__sr_decode() { __sr_count=0; while "$__sr_builtin" read -r __sr_line; do )sh"
    R"sh(case $__sr_line in ": $((__sr_count += 1)) "?*) __sr_line=${__sr_line##* } ;; *) \break ;; esac; )sh"
    R"sh("$__sr_builtin" printf -- "${__sr_line%\%}"; done; })sh";

/// Numbered lines of `: NUMBER FORMAT%`, for printf. Control characters and ssh's ~ would be acted on, and
/// whatever a shell could act on is escaped as well.
std::string encode(std::string_view text) {
  constexpr std::string_view plain_punctuation = "_.,/=+:@-";
  std::string lines;
  int number = 0;
  while (!text.empty()) {
    lines += ": " + std::to_string(++number) + " ";
    for (const std::size_t full = lines.size() + encoded_line_bytes; !text.empty() && lines.size() < full;
         text.remove_prefix(1)) {
      const auto byte = static_cast<unsigned char>(text.front());
      const bool plain = base::is_letter_or_digit(text.front()) ||
                         plain_punctuation.find(text.front()) != std::string_view::npos;
      if (plain) {
        lines += text.front();
      } else {
        lines += '\\';
        for (const int shift : {6, 3, 0}) lines += static_cast<char>('0' + ((byte >> shift) & 7));
      }
    }
    lines += "%\n";
  }
  return lines + ": " + std::to_string(++number) + "\n";
}

/// A line for the gate. The first line break ends whatever was typed before. The `%` is there because under
/// some IFS, `read` drops a line's last character.
std::string word(std::string_view nonce, std::string_view text) {
  return std::string("\n : ").append(nonce).append(" ").append(text).append(" %\n");
}

std::string list_of(std::span<const int> pids) {
  std::string list;
  for (const int pid : pids) list += std::to_string(pid) + ' ';
  return "'" + list + "'";
}

}  // namespace

std::string probe(std::string_view nonce) {
  const std::string mark = R"(printf "\033]%s;%s\a" )" + std::string(nonce);
  // Ctrl-U clears the line, and many shells keep one that starts with a space out of their history. fish
  // and csh fail on the part in quotes alone.
  return "\025 eval '\\test -t 0 && (\\stty -echo) && \\" + mark +
         R"( "H;$-;${BASH_VERSION:+bash $BASH_VERSION}${ZSH_VERSION:+zsh}${KSH_VERSION:+ksh}")"
         R"( && \read -r __sr_line && \eval "$__sr_line"'; )" +
         mark + " Z\n";
}

const Dialect* dialect_for(std::string_view hello) {
  const bool interactive = base::take_until(hello, ';').find('i') != std::string_view::npos;
  const std::string_view kind = base::take_until(hello, ' ');
  const int major = base::take_number<int>(hello, '.').value_or(0);
  const int minor = base::take_number<int>(hello, '.').value_or(0);
  if (!interactive) return nullptr;
  // On macOS, sh is bash 3.2 as well.
  if (kind.empty() || (kind == "bash" && std::pair(major, minor) < oldest_bash)) return dialect_named("sh");
  return kind == "bash" || kind == "zsh" ? dialect_named(kind) : nullptr;
}

std::string dismissal() {
  return "\\stty echo\n";
}

std::string installation(std::string_view nonce, const Dialect& dialect, int cols, int rows,
                         std::chrono::nanoseconds grace) {
  constexpr std::string_view definitions =
#include "init.far.exit.sh.inc"
#include "init.far.jobs.sh.inc"
#include "init.far.sh.inc"
      ;
  constexpr std::string_view for_bash =
#include "init.far.bash.inc"
      ;
  constexpr std::string_view start =
#include "init.far.start.sh.inc"
      ;
  const std::string script =
      std::string(decoder).append("\n").append(definitions).append(dialect.name() == "bash" ? for_bash : "");
  const std::string settings = "__sr_far=" + std::string(nonce) +
                               (dialect.name() == "sh" ? " __sr_builtin=command" : " __sr_builtin=builtin") +
                               " __sr_kind=" + std::string(dialect.name()) +
                               " __sr_cols=" + std::to_string(cols) + " __sr_rows=" + std::to_string(rows) +
                               " __sr_grace=" + std::to_string(grace / std::chrono::milliseconds(100));
  return settings + "; " + std::string(decoder) + R"sh(; \eval "$(\__sr_decode)")sh" + "\n" +
         encode("__sr_far_script=" + base::single_quoted(script) + "\n" + std::string(start)) +
         std::string(tildes) + "\n";
}

std::string script_assignment(std::string_view script) {
  return std::string(Dialect::script_variable) + "=" + base::single_quoted(script) + "\n";
}

std::string gate_check(std::string_view nonce) {
  return word(nonce, "again");
}

std::string job_check(std::string_view nonce, std::span<const int> watched, std::string_view signal,
                      std::span<const int> targets) {
  return word(nonce, "jobs " + std::string(targets.empty() ? "0" : signal) + " " + list_of(targets) + " " +
                         list_of(watched));
}

std::string delivery(std::string_view nonce, const Dialect& dialect, std::string_view line,
                     const std::optional<Pipe>& pipe, std::span<const int> watched) {
  const std::string arguments =
      pipe ? " " + base::single_quoted(pipe->path) + " " + std::to_string(pipe->number) : "";
  // The line is one compound command, so that a part of it is a syntax error and runs nothing.
  const std::string text = "__sr_watched=" + list_of(watched) + "; if \\__sr_far_begin" + arguments +
                           "; then " + std::string(line) + "\\__sr_far_end; fi";
  // An old bash serves as sh. Its line editor prints at each prompt, and can't be switched off within an
  // `eval`.
  const char* eval = dialect.name() == "sh"
                         ? R"( case ${__sr_bash-} in 1) \set +o emacs +o vi ;; esac; \eval)"
                         : R"( \builtin eval)";
  return word(nonce, "go") + eval + " \"${__sr_" + std::string(nonce) + "-}\"\n" + encode(text);
}

std::string_view stop_keys(bool by_force) {
  return by_force ? "\034" : "\003";
}

std::string answer(std::string_view nonce, bool stop) {
  return word(nonce, stop ? "stop" : "on");
}

}  // namespace shell_registry::far

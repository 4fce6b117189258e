#include "server/safety/plain_script.hpp"

#include <algorithm>
#include <string>

#include <re2/re2.h>

namespace server {
namespace {

/// The pattern lists the syntax that is known to be safe, so that any syntax which nobody thought of is
/// refused.
std::string plain_script_pattern() {
  // PowerShell takes Unicode's spaces and typographic quotes for ASCII's, and outside quotes its dashes too.
  const std::string letters = R"(\x{a1}-\x{167f}\x{3001}-\x{d7ff})";
  const std::string bare = R"(\w./:=+,@%^~*?!\-)" + letters;
  const std::string text = bare + R"( \t#&()\[\]{}<>;|\x{1681}-\x{1fff}\x{2010}-\x{2017}\x{2020}-\x{2027})"
                                  R"(\x{2030}-\x{205e}\x{2070}-\x{2fff}\x{fe0f}-\x{fe6f}\x{1f000}-\x{3ffff})";
  // No backslash may escape anything: fish honours that in single quotes, and PowerShell nowhere.
  const std::string single_quoted = R"('(?:\n|\\?[)" + text + R"("$`])*')";
  const std::string double_quoted = R"("(?:\n|\\?[)" + text + R"('])*")";
  // A quote comes last in its word, because PowerShell starts a new argument after one.
  const std::string word =
      "(?:[" + bare + "]+|[" + bare + "]*(?:" + single_quoted + "|" + double_quoted + "))";
  // Not `&>`, which sh reads as the end of one command and the start of another.
  const std::string redirection = "[12]?>(?:&[12]|>? ?/dev/null)";
  const std::string command = R"([\w./~][\w./+\-]*(?:[ \t]+(?:)" + word + "|" + redirection + "))*";
  // fish takes an `&` inside a word for a letter.
  const std::string separator = R"([ \t]*(?:;|&[ \t]|(?:&&|\|\||\|)[ \t\n]*)[ \t]*)";
  // Harmless even where comments are switched off, and not PowerShell's `#requires`.
  const std::string comment = R"(#(?: [ \t)" + bare + "]*)?";
  const std::string commands = command + "(?:" + separator + command + R"()*[ \t]*[;&]?)";
  const std::string line = R"([ \t]*(?:)" + commands + R"((?:[ \t]+(?:)" + comment + ")?)?|" + comment + ")?";
  return "(?:" + line + R"((?:\n|$))*)";
}

/// The builtins and keywords of any of the shells that set variables, define or load commands, or take an
/// argument for code. Arithmetic is code: bash and zsh run the substitution in `let 'a[$(b)]'`.
constexpr std::string_view evaluating_builtins =
    ". abbr alias argparse autoload bind bindkey break bye case class compgen complete configuration "
    "continue data declare disable emit emulate enable end enum exit export fc filter float for foreach "
    "functions getln getopts hash integer jobs let local logout mapfile param print private process pushln "
    "r read readarray readonly return sched select set setopt shift shopt source strftime string switch "
    "sysopen sysread throw try typeset ulimit unalias unfunction unhash unset unsetopt using vared wait "
    "zformat zle zmodload zparseopts zpty zregexparse zstat zstyle";

/// Whether a printf format has only `%s`. `%n` assigns to a variable, and so does zsh's `%d` when its
/// argument is `a=1`.
bool prints_only_strings(std::string_view format) {
  static const RE2 strings(R"((?:[^%\\]|\\[nt]|%%|%-?\d*s)*)");
  return !format.starts_with('-') && is_plain_word(format) && RE2::FullMatch(format, strings);
}

}  // namespace

bool is_plain_script(std::string_view script) {
  static const RE2 plain(plain_script_pattern());
  // PowerShell reads no more quotes after --%, and starts a here-string at @'. Before fish 3.5, ^ redirects.
  static const RE2 exceptions(R"(--%|@['"]|[ \t]\^)");
  return RE2::FullMatch(script, plain) && !RE2::PartialMatch(script, exceptions);
}

bool is_plain_windows_script(std::string_view script) {
  // Before one of these characters a backslash escapes nothing that matters, even in sh.
  static const RE2 in_path(R"(\\([\w.]))");
  static const RE2 without_quoted_operators(R"((?:[^'"]|'[^'"&|<>\n]*'|"[^"&|<>\n]*")*)");
  std::string text(script);
  RE2::GlobalReplace(&text, in_path, R"(/\1)");
  return is_plain_script(text) && text.find_first_of("%!^\\") == std::string::npos &&
         text.find("/dev/null") == std::string::npos && RE2::FullMatch(text, without_quoted_operators);
}

bool is_plain_word(std::string_view word) {
  // These characters start globs, PowerShell's lists, splatting and requoting, zsh's `=program` and fish's
  // `%self`.
  return word.find_first_of("*?^,\"") == std::string_view::npos && word.find_first_of("@=") != 0 &&
         word != "%self";
}

bool may_assign_or_evaluate(std::string_view program, Words arguments) {
  if (program == "printf") return !prints_only_strings(first_word(arguments));
  // With these options, `test` evaluates arithmetic, which can run commands. A glob could expand to one of
  // them too.
  if (program == "test")
    return has_word(arguments, "-v -R -t") || !std::ranges::all_of(arguments, is_plain_word);
  return among(program, evaluating_builtins);
}

}  // namespace server

#include "shell_registry/secrets/led_value.hpp"

#include <algorithm>
#include <string>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/looks.hpp"

namespace shell_registry {
namespace {

using base::ends_word;
using base::has_any;
using base::is_one_of;
using Form = Lead::Form;

constexpr std::size_t max_password_bytes = 256;
constexpr std::size_t max_value_bytes = 16 << 10;
/// A value with more `=` and `:` than this is a list of other settings. Giving up there also keeps a long
/// list of leads from taking quadratic time.
constexpr int max_separators = 4;
constexpr std::size_t min_password = 6;
constexpr std::size_t min_token = 16;
/// The least length after a name such as `storage_key`. Many things are called keys, and the secret ones are
/// long.
constexpr std::size_t min_doubtful_key = 20;

/// `$NAME`, `${NAME}`, `{{ name }}`, `<name>`, `%s`, `eyJhbG...` and their like stand for a value.
bool is_template(std::string_view value, Looks looks) {
  for (const std::string_view opening : {"${", "$(", "{{", "#{", "%(", "%s"}) {
    if (looks == Looks::random ? value.starts_with(opening) : value.find(opening) != std::string_view::npos)
      return true;
  }
  if (value.ends_with("...") || value.ends_with("…")) return true;
  return looks != Looks::random && is_one_of(value.front(), "$%{<[(*&@!#`\\-:,/");
}

/// Without quotes, a value may be an expression in a program, or markup. `after` is what has ended it.
bool may_be_code(const Lead& lead, std::string_view value, char after, Looks looks) {
  if (lead.closer != 0) return lead.closer == '<' && (after != '<' || has_any(value, "[("));
  const bool ends_line = after == '\n' || after == '\r' || after == 0;
  if (lead.form == Form::variable) return looks != Looks::random && has_any(value, "()<>`\\");
  if (has_any(value, "()[]{}<>\"") || value.find("::") != std::string_view::npos)
    return looks != Looks::random || !ends_line || is_one_of(value.back(), "()[]{}<>");
  if (looks == Looks::random) return false;
  if (std::ranges::all_of(value, base::is_name_part))
    return has_any(value, "_") || is_one_of(after, lead.is_in_list ? ",)" : ",;)");
  // As in `this.#auth?.token`.
  const bool is_expression = has_any(value, ".") && std::ranges::all_of(value, [](char byte) {
                               return base::is_name_part(byte) || is_one_of(byte, ".?#!=&|");
                             });
  return is_expression || has_any(value, "`\\") || value.ends_with(':');
}

/// Whether a value with spaces may be a passphrase. Only `NAME=value` counts, since `"password": "Enter your
/// password"` has spaces too.
bool is_passphrase(const Lead& lead, std::string_view value) {
  return lead.form == Form::variable && lead.telling == Telling::surely &&
         lead.name.find("PASS") != std::string::npos && !is_one_of(value.back(), " .:");
}

/// Whether the lead names a token or a key. Programs generate those, so a short or wordy value is only an
/// example.
bool is_issued(const Lead& lead) {
  const std::string name = base::lower_case(lead.name);
  return name.find("token") != std::string::npos || name.ends_with("key");
}

/// How secret the value must look. Output is judged more strictly than a variable, since it may be source
/// code or a manual.
Looks looks_needed_after(const Lead& lead, std::string_view value) {
  if (lead.form == Form::variable) return looks_needed_for(lead.telling);
  // CVS has cvs://:pserver:anonymous@HOST.
  if (lead.form == Form::url) return has_any(value, ":") ? Looks::mixed : Looks::words;
  if (lead.form == Form::argument || lead.telling != Telling::surely) return Looks::random;
  // `correct-horse-battery` is a passphrase. An identifier may be several words too, but hyphens don't join
  // them.
  const bool is_phrase = std::ranges::count(value, '-') >= 2 && !value.starts_with("my-") && !is_issued(lead);
  return is_phrase ? Looks::words : Looks::mixed;
}

std::size_t min_length_after(const Lead& lead) {
  if (lead.telling == Telling::faintly)
    return base::lower_case(lead.name).ends_with("key") ? min_doubtful_key : min_token;
  return lead.form != Form::variable && is_issued(lead) ? min_token : min_password;
}

bool is_secret(const Lead& lead, std::string_view value, char after) {
  if (value.size() < min_length_after(lead)) return false;
  if (has_any(value, " ") && !is_passphrase(lead, value)) return false;
  const Looks looks = looks_of(value);
  return looks >= looks_needed_after(lead, value) && !is_template(value, looks) &&
         !may_be_code(lead, value, after, looks);
}

/// Whether the value is a test suite's name, as in LLVM's `CUSTOM_PASS: my-test-suite :: a.txt`. There PASS
/// is a verdict. `after` stands at the end of the value.
bool is_test_suite(const Lead& lead, std::string_view value, TextCursor& after) {
  return lead.form == Form::setting && lead.name.ends_with("PASS") && looks_of(value) == Looks::words &&
         after.take(" :: ");
}

SecretMatch match_password(std::string_view bytes, const Lead& lead) {
  SecretMatch match{.name = lead.name};
  TextCursor cursor(bytes, lead.value_start);
  std::string text;
  // A password may have an @ of its own, so the last one counts.
  std::size_t length = 0;
  while (text.size() < max_password_bytes && !ends_word(cursor.peek()) &&
         !is_one_of(cursor.peek(), "/\"'<>`\\")) {
    if (cursor.peek() == '@') {
      match.end = cursor.taken();
      length = text.size();
    }
    text += cursor.next();
  }
  if (!is_secret(lead, std::string_view(text).substr(0, length), '@')) match.end = 0;
  // Digits after `://host:` are far more often a port than a password, so hold them back only briefly.
  if (cursor.ran_out())
    match.hold = std::ranges::all_of(text, base::is_digit) ? hold::briefly : hold::for_start_of(text.size());
  return match;
}

}  // namespace

SecretMatch match_value(std::string_view bytes, const Lead& lead) {
  if (lead.form == Form::url) return match_password(bytes, lead);
  const auto ends_value = [&](char byte) {
    if (lead.closer != 0) return byte == lead.closer || (ends_word(byte) && byte != ' ');
    return ends_word(byte) || (lead.is_in_list && is_one_of(byte, "&;,)}]\"'`<\\"));
  };
  TextCursor cursor(bytes, lead.value_start);
  std::string text;
  SecretMatch match{.name = lead.name};
  std::size_t length = 0;
  for (int separators = 0; !ends_value(cursor.peek());) {
    const char byte = cursor.next();
    text += byte;
    if (byte == '\\' && lead.closer == '"' && !ends_word(cursor.peek())) text += cursor.next();
    if ((is_one_of(byte, "=:") && ++separators > max_separators) || text.size() > max_value_bytes) return {};
    // Without quotes, the punctuation of a sentence or a statement may follow.
    if (lead.closer != 0 || !is_one_of(byte, ",;\"'")) {
      match.end = cursor.taken();
      length = text.size();
    }
  }
  const char after = length < text.size() ? text[length] : cursor.peek();
  const std::string_view value = std::string_view(text).substr(0, length);
  if (!is_secret(lead, value, after) || is_test_suite(lead, value, cursor)) match.end = 0;
  // The end of a prompt such as `Save password (y/n)?` must not be late.
  const bool may_be_start = match.end == 0 && !text.empty() && !is_one_of(text.front(), "([<*");
  if (cursor.ran_out()) match.hold = may_be_start ? hold::for_start_of(text.size()) : hold::a_while;
  return match;
}

}  // namespace shell_registry

#include "shell_registry/secrets/leads.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/looks.hpp"

namespace shell_registry {
namespace {

using Form = Lead::Form;

constexpr std::array<std::string_view, 8> name_keywords{"key", "token", "secret", "pass",
                                                        "pwd", "pat",   "auth",   "credential"};
constexpr std::string_view url_keyword = "://";

constexpr std::size_t max_name_bytes = 64;
/// Tables of settings are aligned with spaces.
constexpr int max_blanks = 40;
constexpr std::size_t max_user_bytes = 256;
constexpr std::size_t max_value_bytes = 16 << 10;
/// A value with more `=` and `:` in it is a list of other settings. So no byte is read for many leads.
constexpr int max_separators = 4;
constexpr std::size_t min_password = 6;
constexpr std::size_t min_token = 16;
/// Many things are called keys, and the secret ones are long.
constexpr std::size_t min_doubtful_key = 20;

bool is_one_of(char byte, std::string_view characters) {
  return characters.find(byte) != std::string_view::npos;
}

bool is_name_byte(char byte) {
  return base::is_name_part(byte) || byte == '-' || byte == '.';
}

bool ends_word(char byte) {
  return static_cast<unsigned char>(byte) <= ' ';
}

/// Whether a keyword starts here, or may once more has come.
bool is_at_keyword(std::string_view bytes, std::size_t at) {
  return std::ranges::any_of(name_keywords, [&](std::string_view keyword) {
    if ((bytes[at] | 0x20) != keyword.front()) return false;
    TextCursor cursor(bytes, at);
    for (const char letter : keyword) {
      if ((cursor.peek() | 0x20) != letter) return cursor.ran_out();
      cursor.next();
    }
    // Paths and patterns are everywhere.
    return keyword != "pat" || !base::is_letter(cursor.peek());
  });
}

/// The characters before `at`, without their colours.
std::string text_before(std::string_view bytes, std::size_t at) {
  std::string text;
  const std::size_t from = at - std::min(at, lead_look_back);
  for (TextCursor cursor(bytes.substr(0, at), from); cursor.peek() != 0 || !cursor.ran_out();)
    text += cursor.next();
  return text;
}

void skip_blanks(TextCursor& cursor) {
  for (int count = 0; count < max_blanks && is_one_of(cursor.peek(), " \t"); ++count) cursor.next();
}

/// Takes a quote, which may be escaped, as in JSON within JSON. Returns what would close it.
char take_quote(TextCursor& cursor) {
  if (cursor.take("\\\"")) return '\\';
  return is_one_of(cursor.peek(), "\"'") ? cursor.next() : '\0';
}

/// Reads from the end of the name to the start of the value. `opener` stands before the name.
bool take_separator(TextCursor& cursor, char opener, Lead& lead) {
  if (opener == '<' && cursor.take(">")) {
    lead.closer = '<';
    return true;
  }
  const bool is_quoted = take_quote(cursor) != 0;
  if (is_quoted) cursor.take("]");
  const bool is_tight = !is_quoted && cursor.peek() == '=';
  const bool is_spaced = !is_quoted && cursor.peek() == ' ';
  skip_blanks(cursor);
  if (cursor.take("==") || cursor.take("::")) return false;
  if (cursor.take("=>") || cursor.take(":=") || cursor.take("=") || cursor.take(":")) {
    if (is_tight && is_in_capitals(lead.name) && !is_one_of(opener, "<{=")) lead.form = Form::variable;
  } else if (is_spaced && (lead.name.starts_with("--") || base::among(lead.name, "password requirepass"))) {
    lead.form = Form::argument;
  } else {
    return false;
  }
  if (lead.form != Form::variable) skip_blanks(cursor);
  lead.closer = take_quote(cursor);
  for (const std::string_view scheme : {"Bearer ", "Basic ", "token "}) cursor.take(scheme);
  return true;
}

LeadSearch find_name(std::string_view bytes, std::size_t at) {
  Lead lead;
  TextCursor cursor(bytes, at);
  while (is_name_byte(cursor.peek()) && lead.name.size() < max_name_bytes) lead.name += cursor.next();
  const std::size_t name_end = cursor.place();
  if (!is_one_of(cursor.peek(), "=:\"'\\> \t")) return {.end = name_end, .is_undecided = cursor.ran_out()};

  std::string before = text_before(bytes, at);
  const auto start = std::find_if_not(before.rbegin(), before.rend(), is_name_byte).base();
  lead.name.insert(lead.name.begin(), start, before.end());
  const char opener = start == before.begin() ? '\n' : start[-1];
  // In a JSON string, a line starts after \n.
  if (opener == '\\' && lead.name.starts_with('n')) lead.name.erase(0, 1);

  const bool has_separator = lead.name.size() <= max_name_bytes && take_separator(cursor, opener, lead);
  cursor.peek();
  if (cursor.ran_out()) return {.end = name_end, .is_undecided = true};
  // The brace is that of `${NAME:-default}`, or of code.
  if (!has_separator || (opener == '{' && lead.closer == 0)) return {.end = name_end};
  lead.telling = telling_of(lead.name);
  lead.name.erase(0, lead.name.find_first_not_of("-."));
  // In data, that is what an item is filed under.
  if (lead.telling == Telling::not_at_all || lead.name == "key") return {.end = name_end};
  lead.value_start = cursor.place();
  lead.is_in_list = is_one_of(opener, "?#&;,({[\"'`\\");
  return {std::move(lead), cursor.place()};
}

LeadSearch find_user(std::string_view bytes, std::size_t at) {
  TextCursor cursor(bytes, at);
  if (!cursor.take(url_keyword)) return {.is_undecided = cursor.ran_out()};
  while (cursor.place() - at < max_user_bytes && !ends_word(cursor.peek()) &&
         !is_one_of(cursor.peek(), ":/?#\"'<>[\\"))
    cursor.next();
  const bool has_user = cursor.take(":");
  cursor.peek();
  if (!has_user || cursor.ran_out()) return {.is_undecided = cursor.ran_out()};
  return {Lead{.value_start = cursor.place(), .name = "password", .form = Form::url, .closer = '@'},
          cursor.place()};
}

bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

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
  constexpr std::array<std::string_view, 7> signs{".", "`", "\\", "??", "==", "&&", "||"};
  return value.ends_with(':') || std::ranges::any_of(signs, [&](std::string_view sign) {
           return value.find(sign) != std::string_view::npos;
         });
}

/// A passphrase has spaces, but so has the text of a message about one.
bool is_passphrase(const Lead& lead, std::string_view value) {
  return lead.form == Form::variable && lead.telling == Telling::surely &&
         lead.name.find("PASS") != std::string::npos && !is_one_of(value.back(), " .:");
}

/// No person makes such a value up, so a short or a wordy one is an example.
bool is_issued(const Lead& lead) {
  const std::string name = base::lower_case(lead.name);
  return name.find("token") != std::string::npos || name.ends_with("key");
}

/// A line of output says less than a variable does, since it may be source code or a manual.
Looks looks_needed_after(const Lead& lead, std::string_view value) {
  if (lead.form == Form::variable) return looks_needed_for(lead.telling);
  // CVS has cvs://:pserver:anonymous@HOST.
  if (lead.form == Form::url) return has_any(value, ":") ? Looks::mixed : Looks::words;
  if (lead.form == Form::argument || lead.telling != Telling::surely) return Looks::random;
  // Names in a program are several words too, but are not joined by hyphens.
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

SecretMatch match_password(std::string_view bytes, const Lead& lead) {
  SecretMatch match{.name = lead.name};
  TextCursor cursor(bytes, lead.value_start);
  std::string text;
  // A password may have an @ of its own, so the last one counts.
  std::size_t length = 0;
  while (text.size() < max_user_bytes && !ends_word(cursor.peek()) &&
         !is_one_of(cursor.peek(), "/\"'<>`\\")) {
    if (cursor.peek() == '@') {
      match.end = cursor.taken();
      length = text.size();
    }
    text += cursor.next();
  }
  if (!is_secret(lead, std::string_view(text).substr(0, length), '@')) match.end = 0;
  // Far more often, it is a port.
  if (cursor.ran_out())
    match.hold = std::ranges::all_of(text, base::is_digit) ? hold::briefly : hold::a_while;
  return match;
}

}  // namespace

std::vector<std::string> lead_keywords() {
  std::vector<std::string> spellings{std::string(url_keyword)};
  for (const std::string_view keyword : name_keywords) {
    std::string spelling(keyword);
    spellings.push_back(spelling);
    for (char& letter : spelling) {
      letter &= ~0x20;
      if (&letter == &spelling.front() || &letter == &spelling.back()) spellings.push_back(spelling);
    }
  }
  return spellings;
}

LeadSearch find_lead(std::string_view bytes, std::size_t at) {
  if (bytes[at] == url_keyword.front()) return find_user(bytes, at);
  return is_at_keyword(bytes, at) && !is_in_sequence(bytes, at) ? find_name(bytes, at) : LeadSearch();
}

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
  if (!is_secret(lead, std::string_view(text).substr(0, length), after)) match.end = 0;
  if (cursor.ran_out()) match.hold = match.end != 0 ? hold::a_while : hold::for_start_of(text.size());
  return match;
}

}  // namespace shell_registry

#include "shell_registry/secrets/leads.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {
namespace {

using Form = Lead::Form;

constexpr std::string_view url_keyword = "://";

constexpr std::size_t max_lead_name = 64;
/// Tables of settings are aligned with spaces.
constexpr int max_blanks = 40;
constexpr std::size_t max_user_bytes = 256;

bool is_name_byte(char byte) {
  return base::is_name_part(byte) || byte == '-' || byte == '.';
}

/// Whether a keyword starts at `at`. The start of one that is cut off by the end of the bytes counts too.
bool is_at_keyword(std::string_view bytes, std::size_t at) {
  return std::ranges::any_of(name_keywords, [&](std::string_view keyword) {
    if ((bytes[at] | 0x20) != keyword.front()) return false;
    TextCursor cursor(bytes, at);
    for (const char letter : keyword) {
      if ((cursor.peek() | 0x20) != letter) return cursor.ran_out();
      cursor.next();
    }
    // "pat" is a personal access token only if no letter follows, as one does in "path" and "pattern".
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
  for (int count = 0; count < max_blanks && base::is_one_of(cursor.peek(), " \t"); ++count) cursor.next();
}

/// Takes a quote, which may be escaped, as in JSON within JSON. Returns what would close it.
char take_quote(TextCursor& cursor) {
  if (cursor.take("\\\"")) return '\\';
  return base::is_one_of(cursor.peek(), "\"'") ? cursor.next() : '\0';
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
    if (is_tight && is_in_capitals(lead.name) && !base::is_one_of(opener, "<{=")) lead.form = Form::variable;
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

/// Whether `words` make the "token" that follows them a place in a listing, as in `Next page token: VALUE`.
/// "page" alone is not enough, since a Facebook page token is a credential.
bool ends_with_paging_words(std::string_view words) {
  const std::string lower = base::lower_case(words);
  return std::ranges::any_of(std::array{"next page ", "previous page ", "pagination ", "continuation "},
                             [&](std::string_view phrase) { return lower.ends_with(phrase); });
}

LeadSearch find_name(std::string_view bytes, std::size_t at) {
  Lead lead;
  TextCursor cursor(bytes, at);
  while (is_name_byte(cursor.peek()) && lead.name.size() < max_lead_name) lead.name += cursor.next();
  const std::size_t name_end = cursor.place();
  if (!base::is_one_of(cursor.peek(), "=:\"'\\> \t"))
    return {.end = name_end, .is_undecided = cursor.ran_out()};

  std::string before = text_before(bytes, at);
  const auto start = std::find_if_not(before.rbegin(), before.rend(), is_name_byte).base();
  lead.name.insert(lead.name.begin(), start, before.end());
  const char opener = start == before.begin() ? '\n' : start[-1];
  // In a JSON string, a line starts after \n.
  if (opener == '\\' && lead.name.starts_with('n')) lead.name.erase(0, 1);

  const bool has_separator = lead.name.size() <= max_lead_name && take_separator(cursor, opener, lead);
  cursor.peek();
  if (cursor.ran_out()) return {.end = name_end, .is_undecided = true};
  // A name after a brace, with no quotes around its value, is part of `${NAME:-default}` or of source code.
  if (!has_separator || (opener == '{' && lead.closer == 0)) return {.end = name_end};
  lead.telling = telling_of(lead.name);
  lead.name.erase(0, lead.name.find_first_not_of("-."));
  // In JSON and YAML, a field that is called just `key` holds an item's name, not a credential.
  if (lead.telling == Telling::not_at_all || lead.name == "key") return {.end = name_end};
  if (base::among(lead.name, "token Token") && ends_with_paging_words({before.begin(), start}))
    return {.end = name_end};
  lead.value_start = cursor.place();
  lead.is_in_list = base::is_one_of(opener, "?#&;,({[\"'`\\");
  return {std::move(lead), cursor.place()};
}

LeadSearch find_user(std::string_view bytes, std::size_t at) {
  TextCursor cursor(bytes, at);
  if (!cursor.take(url_keyword)) return {.is_undecided = cursor.ran_out()};
  while (cursor.place() - at < max_user_bytes && !base::ends_word(cursor.peek()) &&
         !base::is_one_of(cursor.peek(), ":/?#\"'<>[\\"))
    cursor.next();
  const bool has_user = cursor.take(":");
  cursor.peek();
  if (!has_user || cursor.ran_out()) return {.is_undecided = cursor.ran_out()};
  return {Lead{.value_start = cursor.place(), .name = "password", .form = Form::url, .closer = '@'},
          cursor.place()};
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

}  // namespace shell_registry

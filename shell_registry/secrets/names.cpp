#include "shell_registry/secrets/names.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

using base::among;

/// Before "key" or "token", these words show that it is a credential.
constexpr std::string_view credential_kinds =
    "access admin api app auth bearer bot client deploy encryption license master oauth private refresh "
    "secret";
/// Before "key" or "token", these words show that it is no credential.
constexpr std::string_view other_kinds =
    "cache continuation foreign gpg idempotency next object page partition pgp primary pub routing sort";
/// Before "pat", these make it a personal access token.
constexpr std::string_view token_issuers =
    "ado airtable azdo azure devops docker dockerhub ext gh git github gitlab gl jira";
/// After a secret's name, these say that the value only describes it.
constexpr std::string_view descriptions =
    "algorithm arn checksum digest dir encoding field file fingerprint handle id identifier ids name path "
    "pattern public regex sha type uri url";

/// The latest three bytes, in one letter case.
constexpr unsigned last_three(unsigned earlier, char byte) {
  return (earlier << 8 | (byte & 0xDF)) & 0xFFFFFF;
}

constexpr auto keyword_starts = [] {
  std::array<unsigned, name_keywords.size()> starts{};
  std::ranges::transform(name_keywords, starts.begin(), [](std::string_view word) {
    return last_three(last_three(last_three(0, word[0]), word[1]), word[2]);
  });
  return starts;
}();

/// Rules most names out quickly, since a shell may have a million.
bool may_name_secret(std::string_view name) {
  unsigned seen = 0;
  return std::ranges::any_of(name, [&](char byte) {
    seen = last_three(seen, byte);
    return std::ranges::find(keyword_starts, seen) != keyword_starts.end();
  });
}

/// The words of a name, in lower case: `dbPassword2` gives "db" and "password".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char before = 0;
  for (const char byte : name) {
    if (base::is_letter(byte)) {
      if (!base::is_letter(before) || (base::is_small(before) && base::is_capital(byte)))
        words.emplace_back();
      words.back() += static_cast<char>(byte | 0x20);
    }
    before = byte;
  }
  return words;
}

/// What one word of a name says. `before` is the previous word, or empty.
Telling telling_of_word(std::string_view word, std::string_view before, bool in_capitals) {
  using enum Telling;
  const auto ends_with = [&](std::string_view end) { return word.ends_with(end); };
  if (ends_with("password") || ends_with("passwd") || ends_with("passphrase")) return surely;
  if (among(word, "sshpass dbpass keypass storepass rootpass requirepass")) return surely;

  const bool is_alone = before.empty();
  if (among(word, "pass pwd")) return in_capitals && !is_alone ? surely : probably;
  // "pat" is a personal access token in GH_PAT, but in source code it is usually a pattern.
  if (word == "pat")
    return among(before, token_issuers) ? surely : is_alone || !in_capitals ? not_at_all : faintly;
  if (among(word, "auth authorization credential credentials")) return faintly;
  if (ends_with("secret")) return word == "secret" && is_alone && !in_capitals ? probably : surely;

  const std::string_view noun = ends_with("token") ? "token" : ends_with("key") ? "key" : "";
  if (noun.empty()) return not_at_all;
  const std::string_view joined = word.substr(0, word.size() - noun.size());
  const std::string_view kind = joined.empty() ? before : joined;
  if (among(kind, credential_kinds)) return surely;
  if (among(kind, other_kinds)) return not_at_all;
  if (noun == "token") return in_capitals ? surely : is_alone && joined.empty() ? faintly : probably;
  // A word such as "monkey" or "hotkey" merely ends in "key".
  if (!joined.empty()) return not_at_all;
  return in_capitals && !is_alone ? probably : faintly;
}

}  // namespace

Telling telling_of(std::string_view name) {
  using enum Telling;
  if (!may_name_secret(name)) return not_at_all;
  const bool in_capitals = is_in_capitals(name);
  Telling telling = not_at_all;
  std::string_view before;
  bool is_public = false;
  for (const auto words = words_of(name); const std::string& word : words) {
    // SECRET_FIELD_CLIENT_SECRET says where a secret is kept.
    if (before == "secret" && word == "field") return not_at_all;
    // NEXT_PUBLIC_API_KEY is sent to browsers, but PUBLIC_DB_PASSWORD opens a database.
    is_public |= among(word, "public publishable");
    if (const Telling own = telling_of_word(word, before, in_capitals); own != not_at_all) {
      const bool is_handed_out = is_public && (word.ends_with("key") || word.ends_with("token"));
      // FIELD_PASSWORD and INVALID_TOKEN are names for things, unlike FIELD_ENCRYPTION_KEY.
      telling = is_handed_out || among(before, "field invalid") ? not_at_all : own;
    } else if (among(word, descriptions)) {
      // Vault's secret_id is a password.
      telling = before == "secret" && word == "id" ? faintly : not_at_all;
    } else if (telling != not_at_all) {
      // A further word weakens the name: API_KEY_STAGING is still a key, but passwordLabel is no password.
      telling = in_capitals && telling == surely ? probably : faintly;
    }
    before = word;
  }
  return telling;
}

bool is_in_capitals(std::string_view name) {
  return std::ranges::none_of(name, base::is_small);
}

}  // namespace shell_registry

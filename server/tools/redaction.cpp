#include "server/tools/redaction.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "base/posix/environment.hpp"
#include "server/safety/words.hpp"
#include "shell_registry/secrets/redactor.hpp"

namespace server {
namespace {

using shell_registry::Secrets;

/// Leaves alone what has been redacted, whose name may have a weak password such as "password" in it.
void redact_again(const Secrets& secrets, std::string& text) {
  static const RE2 replaced(R"((\[redacted [\w ]+\]))");
  std::string shown;
  std::string_view rest = text;
  for (re2::StringPiece found; RE2::PartialMatch(rest, replaced, &found);) {
    const std::size_t start = found.data() - rest.data();
    shown.append(shell_registry::redacted(secrets, rest.substr(0, start)))
        .append(rest.substr(start, found.size()));
    rest.remove_prefix(start + found.size());
  }
  text = shown + shell_registry::redacted(secrets, rest);
}

// NOLINTNEXTLINE(misc-no-recursion): a reply's fields are three deep
void redact_fields(const Secrets& secrets, mcp::Json& value) {
  if (auto* text = value.get_ptr<std::string*>()) redact_again(secrets, *text);
  if (!value.is_structured()) return;
  for (const auto& field : value.items()) {
    // The server's own words, which a client compares or passes back.
    if (!among(field.key(), "status shellStatus shellId shellType outputFile"))
      redact_fields(secrets, field.value());
  }
}

void redact_words(const Secrets& secrets, std::string& text) {
  constexpr std::string_view word_ends = " \t\r\n\b\033;&|<>()`$'\"\\{}";
  std::string shown;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of(word_ends), rest.size());
    shown.append(shell_registry::redacted(secrets, rest.substr(0, end))).append(rest.substr(end, 1));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  text = std::move(shown);
}

}  // namespace

std::shared_ptr<Secrets> secrets_of_this_process() {
  auto secrets = std::make_shared<Secrets>();
  for (const auto& [name, value] : base::environment()) secrets->learn(name, value);
  return secrets;
}

void redact(const shell_registry::Config& config, Reply& reply) {
  if (!config.secrets) return;
  redact_again(*config.secrets, reply.text);
  redact_again(*config.secrets, reply.output);
  redact_fields(*config.secrets, reply.fields);
}

void redact(const shell_registry::Config& config, Question& question) {
  if (!config.secrets) return;
  config.secrets->learn_assignments(question.subject);
  redact_words(*config.secrets, question.subject);
  for (std::string& fact : question.facts) redact_words(*config.secrets, fact);
  if (question.hazard) redact_words(*config.secrets, question.hazard->command);
}

}  // namespace server

#include "server/tools/redaction.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/environment.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/redactor.hpp"

namespace server {
namespace {

using shell_registry::find_placeholder;
using shell_registry::Secrets;

/// Redacts the text between placeholders, and leaves the placeholders themselves as they are.
std::string redacted_again(Secrets& secrets, std::string_view text) {
  std::string shown;
  for (auto label = find_placeholder(text); !label.empty(); label = find_placeholder(text)) {
    shown.append(shell_registry::redacted(secrets, {text.begin(), label.begin()})).append(label);
    text = {label.end(), text.end()};
  }
  return shown + shell_registry::redacted(secrets, text);
}

}  // namespace

std::shared_ptr<Secrets> secrets_of_this_process() {
  auto secrets = std::make_shared<Secrets>();
  for (const auto& [name, value] : base::environment()) secrets->learn(name, value);
  return secrets;
}

void Redaction::apply(std::string& text) {
  if (!secrets_) return;
  note_shown(text);
  if (std::string again = redacted_again(*secrets_, text); again != text) note_shown(text = std::move(again));
}

void Redaction::apply(Reply& reply) {
  if (!secrets_) return;
  apply(reply.output);
  apply(reply.text);
  apply_to_fields(reply.fields);
  if (auto note = take_introduction()) reply.add_notes({std::move(*note)});
}

// NOLINTNEXTLINE(misc-no-recursion): a reply's fields are three deep
void Redaction::apply_to_fields(mcp::Json& value) {
  if (auto* text = value.get_ptr<std::string*>()) apply(*text);
  if (!value.is_structured()) return;
  for (const auto& field : value.items()) {
    // These fields hold the server's own words, which a client compares or passes back.
    if (!base::among(field.key(), "status shellStatus shellId shellType outputFile"))
      apply_to_fields(field.value());
  }
}

void Redaction::apply(Question& question) const {
  if (!secrets_) return;
  secrets_->learn_assignments(question.subject);
  apply_within_words(question.subject);
  for (std::string& fact : question.facts) apply_within_words(fact);
  if (question.hazard) apply_within_words(question.hazard->command);
}

void Redaction::apply_within_words(std::string& text) const {
  if (!secrets_) return;
  constexpr std::string_view word_ends = " \t\r\n\b\033;&|<>()`$'\"\\{}";
  std::string shown;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of(word_ends), rest.size());
    shown.append(shell_registry::redacted(*secrets_, rest.substr(0, end))).append(rest.substr(end, 1));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  text = std::move(shown);
}

std::string Redaction::for_person(std::string_view text) const {
  return secrets_ ? redacted_again(*secrets_, text) : std::string(text);
}

void Redaction::note_shown(std::string_view text) {
  const auto& placeholders = secrets_->placeholders();
  for (auto label = find_placeholder(text); !label.empty(); label = find_placeholder(text)) {
    text = {label.end(), text.end()};
    const auto* entry = placeholders.find(label);
    if (entry == nullptr || !shown_.insert(entry->serial).second || entry->is_plain_text()) continue;
    if (first_shown_.empty()) first_shown_ = label;
    // This value was found only by its lead, such as `password:`, and the next command may print it alone. So
    // look for the value itself from now on. That is done only for values that a client has seen, so that an
    // unread flood can't fill the list.
    if (entry->needs_lead && entry->text.size() >= Secrets::min_characters) secrets_->watch_for(*entry);
  }
  shown_.erase(shown_.begin(), shown_.lower_bound(placeholders.oldest_serial()));
}

std::optional<std::string> Redaction::take_introduction() {
  if (first_shown_.empty() || std::exchange(is_introduced_, true)) return std::nullopt;
  return first_shown_ +
         " is a placeholder. In a command, input or file tool here it turns back into its value. Other tools "
         "can't turn it back, so don't write it with them.";
}

}  // namespace server

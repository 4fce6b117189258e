#include "server/tools/restoring.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "server/limits.hpp"
#include "server/safety/destructive.hpp"
#include "server/safety/rules.hpp"
#include "shell_registry/secrets/secrets.hpp"

namespace server {

void Restoring::in_data(std::string& text) {
  insert(text, find_insertions(text), false);
}

void Restoring::in_script(std::string& script) {
  const auto insertions = find_insertions(script);
  check_script(script, insertions, false);
  insert(script, insertions, true);
}

void Restoring::in_input(std::string& text, bool pasted, const std::string& shell) {
  const auto insertions = find_insertions(text);
  if (insertions.empty()) return;
  const auto is_key = [&](unsigned char byte) { return byte == '\n' || byte == '\t' ? !pasted : byte < ' '; };
  for (const auto& [label, value] : insertions) {
    if (std::ranges::any_of(value, is_key))
      set_refusal(label,
                  "has a line break or another control character, which would act as a key. Set paste, or "
                  "put it in a command");
  }
  const auto target = context_.registry.destination(shell, std::nullopt);
  const auto* found = std::get_if<shell_registry::Destination>(&target);
  if (found != nullptr && found->at_prompt) check_script(text, insertions, true);
  insert(text, insertions, true);
}

bool Restoring::refuse(const mcp::ToolCall& call) const {
  if (refusal_) call.fail(*refusal_);
  return refusal_.has_value();
}

Notes Restoring::notes() const {
  if (unknown_.empty()) return {};
  return {"A text in the form of a placeholder, for " + unknown_ +
          ", was passed on as it is, since no result on this connection has given it."};
}

std::vector<Insertion> Restoring::find_insertions(std::string_view text) {
  shell_registry::Secrets* secrets = context_.redaction.secrets();
  if (secrets == nullptr) return {};
  std::vector<Insertion> insertions;
  std::set<std::string_view> checked;
  std::size_t bytes = 0;
  for (auto label = shell_registry::find_placeholder(text); !label.empty() && !refusal_;
       label = shell_registry::find_placeholder(text)) {
    text = {label.end(), text.end()};
    const auto* entry = secrets->placeholders().find(label);
    if (secrets->placeholders().has_forgotten(label)) {
      set_refusal(label,
                  "has been forgotten, since very many secrets have come after it. Read its text again");
    } else if (entry == nullptr || !context_.redaction.has_shown(*entry)) {
      if (unknown_.empty()) unknown_ = shell_registry::Placeholders::name_in(label);
    } else if (entry->is_plain_text()) {
      continue;
    } else if (checked.insert(label).second && secrets->was_typed(entry->text)) {
      set_refusal(label,
                  "stands for something that the user has typed, and never turns back. Use its variable, or "
                  "ask them to type it again");
    } else if (bytes + entry->text.size() > limits::restored_bytes) {
      set_refusal(label, "would take the call's secrets past " +
                             std::to_string(limits::restored_bytes >> 20) + " MiB. Send it in parts");
    } else {
      // Look for the value without its lead too, or the log and a program that repeats it would show it.
      if (entry->needs_lead) secrets->watch_for(*entry);
      bytes += entry->text.size();
      insertions.push_back({label, entry->text});
    }
  }
  return insertions;
}

void Restoring::check_script(std::string_view script, const std::vector<Insertion>& insertions,
                             bool interactive) {
  if (const Insertion* active = find_active_value(script, insertions, interactive)) {
    set_refusal(active->place,
                "has characters that would change the command's meaning where it stands. Put it in a "
                "here-document with a quoted delimiter (<<'END'), in other quotes, or use its variable");
  }
}

void Restoring::insert(std::string& text, const std::vector<Insertion>& insertions, bool is_judged) {
  if (insertions.empty() || refusal_) return;
  std::string restored;
  std::string_view rest = text;
  for (const auto& [label, value] : insertions) {
    restored.append(rest.begin(), label.begin()).append(value);
    rest = {label.end(), rest.end()};
  }
  restored += rest;
  if (is_judged && (context_.rules.refusal(restored) || (find_hazard(restored) && !find_hazard(text))))
    return set_refusal(insertions.front().place,
                       "or a later one would change the command's meaning, to one that is destructive or "
                       "denied. Spell the command out");
  text = std::move(restored);
}

void Restoring::set_refusal(std::string_view label, std::string_view why) {
  if (!refusal_) refusal_ = "Nothing was done: " + std::string(label).append(" ").append(why) + '.';
}

bool restore_directory(const Context& context, const mcp::ToolCall& call,
                       std::optional<std::string>& directory) {
  Restoring restoring(context);
  if (directory) restoring.in_data(*directory);
  return !restoring.refuse(call);
}

}  // namespace server

#include "shell_registry/secrets/placeholders.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_label_name = 64;
/// The longest name, plus a space and a number.
constexpr std::size_t max_inner_bytes = max_label_name + 21;
constexpr std::string_view lookalike_word = "literal ";

bool is_label_byte(char byte) {
  return base::is_name_part(byte) || byte == ' ' || byte == '-' || byte == '.';
}

/// A label's name and number.
std::pair<std::string_view, std::uint64_t> parts_of(std::string_view label) {
  const std::string_view inner =
      label.substr(placeholder_prefix.size(), label.size() - placeholder_prefix.size() - 1);
  const std::size_t space = inner.rfind(' ');
  const auto number = space == std::string_view::npos || inner.substr(space).starts_with(" 0")
                          ? std::nullopt
                          : base::parse_number<std::uint64_t>(inner.substr(space));
  return number > 1U ? std::pair(inner.substr(0, space), *number) : std::pair(inner, std::uint64_t{1});
}

std::string label_of(std::string_view name, std::uint64_t number) {
  return std::string(placeholder_prefix).append(name) + (number > 1 ? ' ' + std::to_string(number) : "") +
         ']';
}

}  // namespace

std::string_view find_placeholder(std::string_view text) {
  for (auto at = text.find(placeholder_prefix); at != std::string_view::npos;
       at = text.find(placeholder_prefix, at + 1)) {
    const std::string_view inner = text.substr(at + placeholder_prefix.size(), max_inner_bytes + 1);
    const auto end = std::ranges::find_if_not(inner, is_label_byte);
    if (end != inner.begin() && end != inner.end() && *end == ']') return {text.begin() + at, end + 1};
  }
  return {};
}

SecretMatch match_placeholder(std::string_view bytes, std::size_t at) {
  TextCursor cursor(bytes, at);
  std::size_t length = 0;
  if (cursor.take(placeholder_prefix)) {
    for (; length < max_inner_bytes && is_label_byte(cursor.peek()); ++length) cursor.next();
  }
  if (length > 0 && cursor.take("]")) return {.end = cursor.taken()};
  return cursor.ran_out() ? SecretMatch{.hold = hold::briefly} : SecretMatch();
}

std::string_view Placeholders::name_in(std::string_view label) {
  return parts_of(label).first;
}

const Placeholders::Entry& Placeholders::for_secret(std::string_view name, std::string_view text,
                                                    bool needs_lead) {
  if (const auto known = by_text_.find(text); known != by_text_.end()) return *known->second;
  std::string fit(name.substr(0, max_label_name));
  std::ranges::replace_if(fit, std::not_fn(is_label_byte), '_');
  if (numbers_.size() >= max_names && !numbers_.contains(fit)) fit = "secret";
  std::uint64_t& number = numbers_[fit];
  std::string label = label_of(fit, ++number);
  while (by_label_.contains(label)) label = label_of(fit, ++number);
  return add(std::move(label), text, needs_lead);
}

const Placeholders::Entry& Placeholders::for_lookalike(std::string_view text) {
  if (!has_used(text)) return add(std::string(text), text, false);
  const std::string_view name = name_in(text);
  return for_secret(std::string(name.starts_with(lookalike_word) ? "" : lookalike_word).append(name), text);
}

const Placeholders::Entry* Placeholders::find(std::string_view label) const {
  const auto found = by_label_.find(label);
  return found != by_label_.end() ? found->second : nullptr;
}

bool Placeholders::has_forgotten(std::string_view label) const {
  return !by_label_.contains(label) && has_used(label);
}

bool Placeholders::has_used(std::string_view label) const {
  const auto [name, number] = parts_of(label);
  const auto latest = numbers_.find(name);
  return by_label_.contains(label) || (latest != numbers_.end() && number <= latest->second);
}

const Placeholders::Entry& Placeholders::add(std::string label, std::string_view text, bool needs_lead) {
  for (bytes_ += text.size();
       !oldest_first_.empty() && (oldest_first_.size() == max_entries || bytes_ > max_bytes);
       oldest_first_.pop_front()) {
    const Entry& oldest = oldest_first_.front();
    by_label_.erase(oldest.label);
    by_text_.erase(oldest.text);
    bytes_ -= oldest.text.size();
  }
  oldest_first_.push_back({std::move(label), std::string(text), next_serial_++, needs_lead});
  const Entry& entry = oldest_first_.back();
  return *(by_label_[entry.label] = by_text_[entry.text] = &entry);
}

}  // namespace shell_registry

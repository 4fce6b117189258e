#include "shell_registry/output/grep_listing.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_context_characters = 600;

}  // namespace

GrepListing::Entry::Entry(std::uint64_t number, char separator, std::string_view content)
    : line(number),
      text(std::to_string(number) + separator + std::string(content) + '\n'),
      characters(base::utf8::count(text)) {}

void GrepListing::Held::push(Entry entry) {
  characters += entry.characters;
  entries.push_back(std::move(entry));
}

GrepListing::Entry GrepListing::Held::pop() {
  Entry first = std::move(entries.front());
  entries.pop_front();
  characters -= first.characters;
  return first;
}

GrepListing::GrepListing(const Selection& selection)
    // An entry takes at least three characters, so more context than this could never be shown.
    : context_(std::min(selection.context, selection.max_chars / 3)),
      matches_left_(selection.max_lines.value_or(std::numeric_limits<std::size_t>::max())),
      room_(selection.max_chars) {}

GrepListing::Entry GrepListing::context_entry(std::uint64_t line, std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  const std::string_view shown = base::utf8::first(text, max_context_characters);
  return {line, '-', std::string(shown) + (shown.size() < text.size() ? "[...]" : "")};
}

void GrepListing::pass(std::string_view lines, std::uint64_t first) {
  if (context_ == 0) return;
  const auto hold_next = [&](Held& held) {
    const std::string_view line = first_lines(lines, 1);
    held.push(context_entry(first++, line));
    lines.remove_prefix(line.size());
  };
  while (!lines.empty() && last_match_ > 0 && first <= last_match_ + context_ && after_.characters <= room_)
    hold_next(after_);

  const std::uint64_t count = count_lines(lines);
  first += count - std::min(count, context_);
  lines = last_lines(lines, context_);
  while (!lines.empty()) {
    hold_next(before_);
    // One more than the context is kept, as the newest may be the start of a line that matches further on.
    while (before_.entries.size() > context_ + 1 || before_.characters > room_) before_.pop();
  }
}

bool GrepListing::fits(std::uint64_t line, std::string_view text) const {
  return Entry(line, ':', text).characters <= room_;
}

void GrepListing::add(std::uint64_t line, std::string_view text) {
  close_match(line);
  Held context;
  for (Entry& entry : std::exchange(before_, {}).entries) {
    if (entry.line < line && entry.line + context_ >= line) context.push(std::move(entry));
  }
  const Entry match(line, ':', text);
  const auto too_long = [&] { return context.characters + match.characters > room_; };
  if (matches_left_ == 0 || (last_match_ > 0 && too_long())) {
    next_match_ = line;
    return;
  }
  while (!context.entries.empty() && too_long()) context.pop();
  for (const Entry& entry : context.entries) append(entry);
  append(match);
  --matches_left_;
  last_match_ = line;
}

std::string GrepListing::finish() {
  close_match(std::numeric_limits<std::uint64_t>::max());
  return std::move(text_);
}

void GrepListing::close_match(std::uint64_t line) {
  for (const Entry& entry : std::exchange(after_, {}).entries) {
    if (entry.line >= line) break;
    // Once context has been left out, no later match may follow it as if nothing were missing.
    if (entry.characters > room_) room_ = 0;
    if (room_ > 0) append(entry);
  }
}

void GrepListing::append(const Entry& entry) {
  text_ += entry.text;
  room_ -= std::min(room_, entry.characters);
  ++lines_;
}

}  // namespace shell_registry

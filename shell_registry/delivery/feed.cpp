#include "shell_registry/delivery/feed.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {

std::vector<Note> Feed::unsent_notes() const {
  return {notes_.begin() + static_cast<std::ptrdiff_t>(sent_.notes - confirmed_notes_), notes_.end()};
}

std::vector<Note> Feed::take_notes() {
  std::vector<Note> unsent = unsent_notes();
  sent_.notes += unsent.size();
  drop_confirmed_notes();
  return unsent;
}

void Feed::drop_confirmed_notes() {
  std::erase_if(unconfirmed_, [](const auto& cursor) { return cursor.expired(); });
  std::size_t confirmed = sent_.notes;
  for (const auto& cursor : unconfirmed_) confirmed = std::min(confirmed, cursor.lock()->notes);
  notes_.erase(notes_.begin(), notes_.begin() + static_cast<std::ptrdiff_t>(confirmed - confirmed_notes_));
  confirmed_notes_ = confirmed;
}

Feed::Held Feed::announce(Event event) {
  if (event == sent_.announced) return nullptr;
  return std::make_shared<Cursor>(Cursor{.announced = std::exchange(sent_.announced, event)});
}

Feed::Held Feed::hold() {
  auto cursor = std::make_shared<Cursor>(sent_);
  cursor->output = output_.bookmark();
  // An announcement only points to a result, so it is due again if that is lost.
  cursor->announced = 0;
  drop_confirmed_notes();
  unconfirmed_.push_back(cursor);
  return cursor;
}

void Feed::rewind(const Cursor& cursor) {
  sent_.announced = std::min(sent_.announced, cursor.announced);
  if (!cursor.output) return;
  sent_.reported = std::min(sent_.reported, cursor.reported);
  sent_.notes = std::min(sent_.notes, cursor.notes);
  output_.rewind(*cursor.output);
}

}  // namespace shell_registry

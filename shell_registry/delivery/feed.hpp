#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "shell_registry/notes.hpp"
#include "shell_registry/output/output.hpp"

namespace shell_registry {

/// What there is to tell of one command, and how much of it has been sent.
///
/// A reply may never reach its client. So whoever sends one holds the cursor from before it, and either
/// rewinds to that, or confirms the reply by letting go.
class Feed {
 public:
  /// Either the number of a wait for input, or `end` for the command's end. `end + N` is the end of the Nth
  /// of its jobs to end.
  using Event = std::uint64_t;
  static constexpr Event end = Event{1} << 63;
  static constexpr std::size_t max_notes = 300;

  struct Cursor {
    /// The latest events that a result has reported, and that an announcement has pointed to.
    Event reported = 0;
    Event announced = 0;
    /// How many notes have been sent.
    std::size_t notes = 0;
    /// Null in a cursor from before an announcement, which moves nothing but `announced`.
    std::shared_ptr<const Output::Bookmark> output;
  };
  using Held = std::shared_ptr<const Cursor>;

  explicit Feed(Output& output) : output_(output) {}

  /// Notes past `max_notes` are dropped, since a far shell could add any number.
  void add(Note note) {
    if (notes_.size() < max_notes) notes_.push_back(std::move(note));
  }
  [[nodiscard]] std::vector<Note> unsent_notes() const;
  std::vector<Note> take_notes();

  [[nodiscard]] bool is_news(Event event) const { return event != sent_.reported; }
  [[nodiscard]] bool has_reported_end() const { return sent_.reported >= end; }
  void report(Event event) { sent_.reported = event; }
  /// Returns the cursor from before this announcement, or null if the event has been announced already.
  Held announce(Event event);

  /// Returns the present cursor. Call this before a result takes the notes and the output.
  Held hold();
  /// Makes all that was unsent at `cursor` unsent again. Cursors may come back in any order.
  void rewind(const Cursor& cursor);

 private:
  void drop_confirmed_notes();

  Output& output_;
  Cursor sent_;
  std::vector<std::weak_ptr<const Cursor>> unconfirmed_;
  /// The notes that have been added, without the first `confirmed_notes_`, which are no longer needed.
  std::vector<Note> notes_;
  std::size_t confirmed_notes_ = 0;
};

/// Where the feeds that one reply tells of stood before it. It keeps no command alive.
class Delivery {
 public:
  void add(std::weak_ptr<Feed> feed, Feed::Held cursor) {
    cursors_.emplace_back(std::move(feed), std::move(cursor));
  }
  [[nodiscard]] bool empty() const { return cursors_.empty(); }

  /// For a reply that is lost.
  void rewind() const {
    for (const auto& [weak, cursor] : cursors_) {
      if (const auto feed = weak.lock()) feed->rewind(*cursor);
    }
  }

 private:
  std::vector<std::pair<std::weak_ptr<Feed>, Feed::Held>> cursors_;
};

}  // namespace shell_registry

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/output/excerpt.hpp"
#include "shell_registry/output/pattern.hpp"
#include "shell_registry/output/rendering.hpp"

namespace shell_registry {

class SpooledTranscript;

/// Which lines to read again, and how much of them.
struct Selection {
  /// From 1; negative counts from the end.
  std::int64_t from_line = 1;
  std::optional<std::size_t> max_lines;
  std::optional<Pattern> grep;
  std::size_t max_chars = 0;
  /// How many lines to show on each side of a match.
  std::size_t context = 0;
};

/// One command's output: raw terminal bytes in, clean text out.
class Output {
 public:
  /// Pages or searches any amount of output, in steps of about a millisecond, or some tens for the slowest
  /// patterns. It must not outlive its Output.
  class Reader {
   public:
    virtual ~Reader() = default;
    /// The excerpt, once there is no more to do.
    virtual std::optional<Excerpt> step() = 0;
  };
  /// Looks for a pattern in what has not been returned yet and in the unfinished last line, but not in the
  /// echo of input. It must not outlive its Output.
  class Watch {
   public:
    enum class State { matched, caught_up, behind };
    virtual ~Watch() = default;
    /// Searches a slice of what has come since the last call, and `screen` (`Terminal::alternate_text`) apart
    /// from the rows that it had when input was last sent.
    State step(std::string_view screen = {}) { return search(screen); }
    /// Where the line that matched ends, before its newline, as `Output::size` counts. Nothing if the match
    /// was on the alternate screen or in a row that was drawn over.
    [[nodiscard]] virtual std::optional<std::uint64_t> matched_end() const = 0;

   private:
    virtual State search(std::string_view screen) = 0;
  };

  /// See `OutputStore::begin`.
  explicit Output(std::unique_ptr<SpooledTranscript> source);
  ~Output();

  void write(std::string_view bytes);
  /// The command has ended. What `&` jobs write afterwards starts on a line of its own.
  void finish();
  /// Call it before `finish` with `Terminal::alternate_text`, which is otherwise in no transcript.
  void keep_alternate_screen(std::string_view screen);
  /// `typed` is about to be sent, so its echo may follow. `screen` is `Terminal::alternate_text`.
  void expect_echo(std::string_view typed, std::string screen = {});
  /// Call it with `Terminal::cursor_row` when the terminal has answered a query, and both have had the same
  /// bytes: a program that knows where the cursor is may go on to address the screen's rows.
  void align(int cursor_row);

  /// The bytes of clean text so far, lost ones included. A redraw can make it smaller.
  [[nodiscard]] std::uint64_t size() const;
  /// True once, after rendering has dropped what may be data: records that end in a lone carriage return.
  bool take_overwritten_records();

  [[nodiscard]] bool has_unread() const;
  /// What no earlier call has returned; if that is over either limit, its head, its errors and its tail,
  /// with runs of equal lines folded. Of a command that `has_succeeded`, only sure errors are listed.
  Excerpt take_unread(std::size_t max_chars, std::optional<std::size_t> max_lines = {}, CutStyle style = {},
                      bool has_succeeded = false);
  /// Marks everything as returned, and gives only its extent.
  Excerpt take_silently();
  /// How much has been returned. After `rewind`, all that was unread then is unread again.
  struct Bookmark;
  [[nodiscard]] std::shared_ptr<const Bookmark> bookmark() const;
  void rewind(const Bookmark& bookmark);
  /// Consumes nothing.
  [[nodiscard]] std::unique_ptr<Reader> select(Selection selection);
  [[nodiscard]] std::unique_ptr<Watch> watch(Pattern pattern);
  struct Tail {
    std::string text;
    /// Where to end the next tail, to read on backwards.
    std::uint64_t start = 0;
    /// Text was lost between `start` and this text.
    bool follows_gap = false;
  };
  /// The whole lines that end at `end` and fit, or else the end of one line. It consumes nothing.
  [[nodiscard]] Tail tail(std::uint64_t end, std::size_t max_bytes) const;
  /// The last line that is not blank, shortened, for a progress report.
  [[nodiscard]] std::string latest_line() const;

 private:
  friend class OutputStore;

  std::unique_ptr<SpooledTranscript> source_;
};

}  // namespace shell_registry

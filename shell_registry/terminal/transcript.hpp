#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/terminal/lost_records.hpp"
#include "shell_registry/terminal/parser.hpp"
#include "shell_registry/terminal/row.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

/// Terminal bytes in, the lines that a person would read out. The last screenful is a window that redraws can
/// still change; text that leaves it has settled.
///
/// A terminal puts a carriage return before each newline. Any more are the program's own, and are kept,
/// unless it draws on that line: line editors and progress bars end their lines with CR LF as a matter of
/// course.
class Transcript {
 public:
  /// `terminals` is the number of terminals that the bytes have passed through. Each adds a carriage return
  /// to every line.
  explicit Transcript(Size size, int terminals = 1);

  void write(std::string_view bytes);
  /// Settles everything.
  void finish();
  /// The program has ended. If it has left the alternate screen up, adds `screen`, which is that one's text.
  void keep_alternate_screen(std::string_view screen);
  /// Says which row of the screen the cursor is on, which gives absolute positions their meaning.
  void align(int screen_row);

  /// Valid UTF-8 that the caller takes away by clearing it.
  [[nodiscard]] std::string& settled() { return settled_; }
  /// The text after what has settled.
  [[nodiscard]] std::string window() const { return render(count_shown()); }
  /// `window().size()`, without making the text.
  [[nodiscard]] std::size_t window_size() const;
  /// Whether carriage returns that may have been data were obeyed.
  [[nodiscard]] bool lost_records() const { return lost_records_.found(); }
  /// The offset in `window()` of the row that the cursor is on.
  [[nodiscard]] std::size_t cursor_row_offset() const;

  /// Rows as they are now will not be passed to `on_overwrite`.
  void mark_seen();
  /// If set, gets each row that is about to be drawn over.
  std::function<void(std::string_view)> on_overwrite;

 private:
  struct Cursor {
    /// Equals the width while a wrap is pending.
    int column = 0;
    /// In the window. Rows come into being when they are written to.
    int row = 0;
    /// Outside the scrolling region, where programs keep a status line.
    bool aside = false;
  };

  /// The carriage returns since the last character or line feed.
  struct Returns {
    /// -1 while readline's own carriage return is expected, which does not count.
    int count = 0;
    /// The cursor's column before the first of them.
    int from = 0;
    /// A colour has been set since the last one.
    bool coloured = false;
    /// The row is to be erased, unless a line feed comes next.
    bool erase_due = false;
  };

  friend Parser;
  void on_ascii(std::string_view text);
  void on_character(char32_t code, std::string_view utf8);
  void on_invalid(std::string_view bytes);
  void on_control(char byte);
  void on_escape(const Sequence& sequence);
  void on_csi(const Sequence& sequence) {
    if (sequence.final != 'm') return apply(sequence);
    returns_.coloured = true;
  }
  void on_osc(std::string_view /*payload*/) {}

  void put(std::string_view character, int width);
  void tab();
  void wrap();
  void line_feed();
  /// Call this when the latest carriage returns turn out to have no line feed after them.
  void end_record();
  /// Obeys the erase that `Returns::erase_due` stands for, if there is one.
  void erase_if_due();
  /// The program draws on the cursor's line.
  void mark_drawn() { drawn_lines_ = std::max(drawn_lines_, 1); }
  /// Takes text that is on the alternate screen or a status line. It is kept only while `undrawn_` is set.
  void set_aside(std::string_view text);
  /// The alternate screen turns out to hold printed lines, so they join the transcript.
  void print_undrawn();
  void set_private_mode(int mode, bool on);
  void next_row();
  void move(int column, int row);
  void move_on_screen(int column, int screen_row);
  void apply(const Sequence& sequence);
  void obey(const Sequence& sequence);
  void edit(const Sequence& sequence);
  void erase_in_row(int part);
  void erase_in_screen(int part);
  void insert_rows(int count);
  void remove_rows(int count);
  /// Settles the window, so that clearing the screen loses nothing.
  void turn_page();
  void grow_to(int count);
  void keep_rows(int count);

  [[nodiscard]] bool hidden() const { return alternate_ || cursor_.aside; }
  [[nodiscard]] std::size_t slot(int row) const;
  [[nodiscard]] Row& at(int row) { return ring_[slot(row)]; }
  [[nodiscard]] const Row& at(int row) const { return ring_[slot(row)]; }
  Row& cursor_row() {
    if (cursor_.row >= count_) grow_to(cursor_.row + 1);
    return at(cursor_.row);
  }
  /// A row that is about to lose text.
  Row& row_to_overwrite(int row);
  [[nodiscard]] int count_shown() const;
  [[nodiscard]] std::string render(int count) const;

  Size size_;
  int terminals_;
  Parser parser_;
  std::string settled_;
  /// The window is `count_` rows from `first_`. It grows to the screen's height before it starts to turn.
  std::vector<Row> ring_;
  std::size_t first_ = 0;
  int count_ = 0;

  Cursor cursor_;
  Cursor saved_;
  /// The screen row of the window's first row, as far as it is known.
  int origin_ = 0;
  int top_margin_ = 0;
  int bottom_margin_;
  bool alternate_ = false;
  /// What has been printed on the alternate screen, for as long as nothing has been drawn there. Printing a
  /// file that holds the sequence for that screen must not hide the rest of the file.
  std::optional<std::string> undrawn_;
  bool inserting_ = false;
  /// The cursor has moved since the last character.
  bool moved_ = false;
  /// The cursor was just sent to the screen's top left corner. Erasing downwards from there clears the
  /// screen.
  bool homed_ = false;

  LostRecords lost_records_;
  Returns returns_;
  /// How many lines, from the cursor's on, the program draws on.
  int drawn_lines_ = 0;
  /// Menus hide the cursor, and line editors ask for bracketed paste. While either is so, every line counts
  /// as drawn on.
  bool cursor_hidden_ = false;
  bool takes_pastes_ = false;
};

}  // namespace shell_registry

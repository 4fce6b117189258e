#pragma once

#include <string>
#include <string_view>

namespace shell_registry {

/// One screen row of a transcript: its exact text, tabs and combining characters included, edited by column.
class Row {
 public:
  static constexpr int next_tab_stop(int column) { return column / 8 * 8 + 8; }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] int width() const { return width_; }

  void append(std::string_view text, int width) {
    text_ += text;
    width_ += width;
  }
  /// Puts one character at `column`, over whatever is there.
  void put(int column, std::string_view character, int width);
  void blank(int from, int to);
  void truncate(int column);
  void insert_blanks(int column, int count);
  void remove(int column, int count);
  /// Drops trailing spaces if spaces were used to rub text out.
  void tidy() {
    if (rubbed_) trim();
  }
  /// Empties the row, but keeps its memory for the next text.
  void clear() {
    text_.clear();
    width_ = 0;
    known_ = {};
    returns = 0;
    rubbed_ = wraps = unseen = false;
  }

  /// How many carriage returns stand between the text and its newline, as in a file with CRLF.
  int returns = 0;
  /// The line goes on in the next row.
  bool wraps = false;
  /// The row has text that has been neither read nor passed to `Transcript::on_overwrite`.
  bool unseen = false;

 private:
  struct Place {
    int column = 0;
    std::size_t offset = 0;
  };

  /// The offset at which `column` starts. Pads a short row, and turns a character that straddles it into
  /// spaces.
  std::size_t split(int column);
  void replace(int from, int to, std::string_view text, int width);
  void expand_tabs();
  void trim();

  std::string text_;
  int width_ = 0;
  /// The place that was last found. The next search starts there, and usually takes one step.
  Place known_;
  bool rubbed_ = false;
};

}  // namespace shell_registry

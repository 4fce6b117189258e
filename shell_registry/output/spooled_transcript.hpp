#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/output/echo.hpp"
#include "shell_registry/output/error_finder.hpp"
#include "shell_registry/output/output.hpp"
#include "shell_registry/output/output_view.hpp"
#include "shell_registry/output/spool.hpp"
#include "shell_registry/terminal/plain_text.hpp"
#include "shell_registry/terminal/transcript.hpp"

namespace shell_registry {

/// What had been returned at some moment: the settled text, and the window as it then was.
struct Returned {
  struct Place {
    std::uint64_t offset;
    std::uint64_t line;
  };

  /// Where the unread text starts: at the end of what was returned, or at the first line that a redraw has
  /// changed since.
  [[nodiscard]] Place first_unread(const OutputView& text) const;

  Place settled{0, 1};
  std::string window;
};

/// The state behind one Output, which its readers and watches share: a transcript that settles into a spool.
class SpooledTranscript {
 public:
  /// Gets rows that are about to be drawn over.
  class OverwriteListener {
   public:
    virtual void on_overwrite(std::string_view row) = 0;

   protected:
    ~OverwriteListener() = default;
  };

  SpooledTranscript(const std::shared_ptr<Disk>& disk, int command_id, Size size, Rendering rendering);

  void write(std::string_view bytes);
  void finish();
  void keep_alternate_screen(std::string_view screen);
  void expect_echo(std::string_view typed, std::string screen);
  void align(int cursor_row);
  /// Finishes, and frees what only a running command needs.
  void retire();

  bool take_lost_records();

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] OutputView text() const { return {spool_, window()}; }
  [[nodiscard]] Returned::Place first_unread(const OutputView& text) const;
  /// The errors found since text was last returned, with those in the window.
  [[nodiscard]] ErrorFinder errors(const OutputView& text) const;
  void mark_returned();
  /// Makes text unread again, back to the moment when `returned` gave `earlier` and `settled_errors` gave
  /// `errors`.
  void rewind(const Returned& earlier, const ErrorFinder& errors);
  [[nodiscard]] const ErrorFinder& settled_errors() const { return errors_; }
  /// Names the file in an excerpt that has an extent. No OutputView may be alive.
  Excerpt with_file(Excerpt excerpt);

  void add(OverwriteListener& listener);
  void remove(OverwriteListener& listener);

  [[nodiscard]] const Returned& returned() const { return returned_; }
  [[nodiscard]] const std::shared_ptr<const Echo>& echo() const { return echo_; }
  [[nodiscard]] Spool& spool() { return spool_; }

 private:
  [[nodiscard]] std::string window() const;
  Transcript& transcript();
  void render(std::string_view bytes);
  /// Moves `settled` to the spool.
  void settle(std::string& settled);
  void append(std::string_view text);

  Size size_;
  Rendering rendering_;
  Spool spool_;
  /// Exists only from a write until the next `finish`, and never together with `plain_`.
  std::unique_ptr<Transcript> transcript_;
  std::unique_ptr<PlainText> plain_;
  /// Whether anything has been written since the last `finish`.
  bool written_ = false;
  bool lost_records_ = false;
  bool lost_records_taken_ = false;
  /// Where a line was left open by `finish`. It is ended when more text comes.
  std::optional<std::uint64_t> open_end_;
  Returned returned_;
  ErrorFinder errors_;
  std::shared_ptr<const Echo> echo_;
  /// A line editor draws over its own echo, so nothing overwritten is reported until this many lines are out.
  std::uint64_t echo_lines_ = 0;
  std::vector<OverwriteListener*> listeners_;
};

}  // namespace shell_registry

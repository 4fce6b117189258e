#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "shell_registry/host/tty.hpp"
#include "shell_registry/host/windows/console_keeper.hpp"
#include "shell_registry/host/windows/pipe.hpp"
#include "shell_registry/host/windows/pseudo_console.hpp"
#include "shell_registry/terminal/painted_text.hpp"
#include "shell_registry/terminal/relative_moves.hpp"

namespace shell_registry {

/// A pseudo console, with the shell on it.
///
/// If the console would not pass output on as it is, the shell's stdout and stderr are a pipe. Then only the
/// echo comes from the console, and what programs write to it by name, such as the prompt for a password.
class ConsoleTty final : public Tty {
 public:
  /// Starts the shell in `job`. `start` needs neither a console nor an output. Throws std::system_error.
  ConsoleTty(AsioLoop& loop, const base::Job& job, Size size, ConsoleKeeper::Start start);

  /// The "terminal" of the file helper. A console takes keys and not bytes, and takes them slowly. So this is
  /// a pipe, which takes the console's place while a helper has it open.
  [[nodiscard]] const std::string& path() const override { return helper_.name(); }

  std::size_t take_turn() override;
  std::string_view read() override;
  std::size_t type(std::string_view bytes) override;

  [[nodiscard]] std::optional<TerminalModes> modes() const override;
  [[nodiscard]] std::optional<std::size_t> unread_input() const override { return std::nullopt; }
  /// A console keeps any amount of unread input.
  [[nodiscard]] std::size_t input_room() const override { return std::size_t{1} << 30; }
  /// The shell resets the console itself, as each step begins.
  void reset() override {}

  [[nodiscard]] ConsoleKeeper& keeper() const { return *keeper_; }
  /// Every process on the console gets Ctrl-C's event.
  void interrupt();
  /// Types "end of file", since that event does not end a read of the console.
  void end_read();
  void hang_up() { console_.close(); }

 private:
  std::function<void()> waker();

  AsioLoop& loop_;
  bool has_news_ = false;
  Pipe keys_;
  Pipe screen_;
  PseudoConsole console_;
  /// Nothing if the console passes output on.
  std::optional<Pipe> streams_;
  Pipe helper_;
  std::unique_ptr<ConsoleKeeper> keeper_;
  /// `moves_` translates the output of a console that passes output on, and `painted_` that of one that
  /// paints.
  RelativeMoves moves_;
  PaintedText painted_;
  std::string text_;
  char last_written_ = 0;
};

}  // namespace shell_registry

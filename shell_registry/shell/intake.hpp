#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errand.hpp"
#include "shell_registry/driver/saved_state.hpp"
#include "shell_registry/host/event_loop.hpp"
#include "shell_registry/input/console.hpp"
#include "shell_registry/observer.hpp"
#include "shell_registry/secrets/redactor.hpp"
#include "shell_registry/shell/history.hpp"
#include "shell_registry/shell/typing.hpp"

namespace shell_registry {

using Observers = std::vector<Observer*>;

/// The one way in for a shell's output: it is redacted, and then goes to the screen, to its command's spool
/// and to the observers.
class Intake {
 public:
  enum class Source { terminal, pipe };

  /// Without `secrets`, nothing is redacted.
  Intake(const ShellSpec& spec, std::shared_ptr<Secrets> secrets, const EventLoop& loop, Console& console,
         History& history, const Observers& observers);

  /// What comes from now on is this command's output.
  void begin(const std::shared_ptr<Command>& command);
  /// What comes from now on is this launcher's output again, since the shell that it led to has ended.
  void resume(const std::shared_ptr<Command>& command);
  void take(Source source, std::string_view bytes);
  /// Passes on what has been held back for long enough. Returns when to call it again.
  Time advance(Time now);
  /// Passes on all that is held back, and the text of an alternate screen that is still up.
  void flush();

  /// Learns the secrets among the saved variables. It costs nothing unless they have changed.
  void learn_secrets(const Dialect& dialect, const SavedState& saved);
  /// Whether `saved` may yet show a secret that is not known.
  [[nodiscard]] bool has_more_to_learn(const SavedState& saved) const;
  /// Redacts a command or typed input. Secrets that the text itself assigns, as in `TOKEN=abc make`, are
  /// learnt first.
  std::string redact(std::string_view text);

  /// A caller has typed `keys`, which are not hidden. `shown` is the same, redacted.
  void on_input(std::string_view keys, std::string shown, const TerminalModes& modes);
  /// A person has typed `keys`. Only viewers get their echo. The screen, the spool and other observers get
  /// asterisks.
  void on_persons_keys(std::string_view keys, bool hidden, const TerminalModes& modes);
  /// A person has given this line as a secret, and it is about to be typed.
  void on_persons_secret(std::string_view line) const { learn_typed()(line, true); }

  template <class Event>
  void notify(Event event, const auto&... facts) const {
    for (Observer* observer : observers_) (observer->*event)(shell_id_, facts...);
  }

 private:
  struct Stream {
    std::optional<Redactor> redactor;
    /// The latest command to write here. Its jobs may go on after it has ended.
    std::shared_ptr<Command> writer;
  };

  void filter(Source source, std::string_view bytes);
  void mask_echo(std::string_view echo);
  [[nodiscard]] TypedLines::OnLine learn_typed() const;
  /// Passes redacted bytes to the screen, the spool and the observers. True if there were any.
  bool pass_on(Source source, std::string_view bytes);
  /// Returns what observers are to get.
  std::string_view show_printed(std::string_view bytes);
  void show_piped(std::string_view bytes);
  /// Turns CR LF back into LF. A command without a terminal still prints on one if it is far or opens
  /// /dev/tty, and the terminal adds the CR.
  std::string without_added_returns(std::string_view bytes);

  std::string shell_id_;
  std::shared_ptr<Secrets> secrets_;
  const EventLoop& loop_;
  Console& console_;
  History& history_;
  const Observers& observers_;
  Stream terminal_;
  Stream pipe_;
  /// The bytes so far have ended with a carriage return, which may be the first half of a line's end.
  bool return_held_ = false;
  SharedText learnt_variables_;
  base::Errand learning_;
  UnprovenInput far_input_;
  EchoTracker persons_echo_;
  TypedLines persons_lines_;
};

}  // namespace shell_registry

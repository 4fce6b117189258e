#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/driver/saved_state.hpp"
#include "shell_registry/input/wait_detector.hpp"
#include "shell_registry/secrets/redactor.hpp"

namespace shell_registry {

/// One shell's part in redaction: it learns the shell's secrets, and filters its terminal and its pipe.
class ShellRedaction {
 public:
  /// Output that was held back. The views last until the next call.
  struct Released {
    std::string_view printed;
    std::string_view piped;
  };

  ShellRedaction(std::shared_ptr<Secrets> secrets, const ShellSpec& spec);

  /// Costs nothing unless the variables have changed.
  void learn(const Dialect& dialect, const SavedState& saved);
  /// For a command or typed input, whose own assignments count too.
  std::string redact(std::string_view text);

  std::string_view printed(std::string_view bytes, Time now) { return terminal_.filter(bytes, now); }
  std::string_view piped(std::string_view bytes, Time now) { return pipe_.filter(bytes, now); }

  [[nodiscard]] Time due() const;
  /// What has been held for its time, or is the end of the prompt at which the program waits.
  Released release(Time now, const std::optional<InputWait>& wait);
  /// At the start or end of a command.
  Released finish() { return {terminal_.finish(), pipe_.finish()}; }

 private:
  std::shared_ptr<Secrets> secrets_;
  SharedText learnt_;
  Redactor terminal_;
  Redactor pipe_;
};

}  // namespace shell_registry

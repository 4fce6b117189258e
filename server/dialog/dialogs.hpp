#pragma once

#include <functional>
#include <list>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "server/dialog/program.hpp"
#include "server/timer.hpp"
#include "shell_registry/registry.hpp"

namespace server {

/// Has the person answer prompts in windows of the system, so that neither the client nor the model sees the
/// answers. A dialog closes as soon as its prompt has gone.
class Dialogs {
 public:
  struct Ending {
    /// `still_open` means that the waiter's time is over, but the dialog stays. `moved_on` means that the
    /// prompt has gone.
    enum class Kind { typed, still_open, closed, moved_on, expired, failed };
    Kind kind;
    /// For `failed`, the reason.
    std::string cause;
  };
  struct Waiter {
    /// Closes the dialog, unless somebody else waits for it too.
    std::stop_token cancel;
    shell_registry::Time until;
    /// Runs once unless it is cancelled, perhaps before `ask` returns.
    std::function<void(const Ending&)> then;
  };
  using Redact = std::function<void(std::string&)>;

  static constexpr std::chrono::minutes max_time{10};

  /// `environment` is the client's. `redact` gets all text for a dialog, since other users can read a
  /// program's arguments.
  Dialogs(boost::asio::io_context& io, shell_registry::Registry& registry,
          const std::optional<std::string>& askpass, const base::Environment& environment, Redact redact);
  Dialogs(const Dialogs&) = delete;
  ~Dialogs();

  [[nodiscard]] bool available() const { return program_.has_value(); }
  [[nodiscard]] bool is_open(std::string_view shell_id) const;
  /// Opens a dialog, unless there is one for this prompt already. Call this only if `available`.
  void ask(shell_registry::Prompt prompt, Waiter waiter);

 private:
  struct Open;

  [[nodiscard]] bool could_be_replaced_from(const shell_registry::Prompt& prompt) const;
  void look();
  std::optional<Ending> advance(Open& open);

  shell_registry::Registry& registry_;
  std::optional<dialog::Program> program_;
  base::Environment environment_;
  Redact redact_;
  /// This stays short, since a shell has one prompt at a time.
  std::list<Open> open_;
  Timer timer_;
};

}  // namespace server

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/mirror/mirror.hpp"

namespace server::view {

/// Follows the shells for as long as somebody looks. Output is only put aside as it comes, and is emulated
/// when a mirror is asked for. A flood is dropped, and the mirror skips ahead to a snapshot.
class Watch final : public shell_registry::Observer {
 public:
  /// `on_change` must not call the registry or this object.
  Watch(shell_registry::Registry& registry, std::function<void()> on_change);
  Watch(const Watch&) = delete;
  ~Watch() override;

  /// Returns the shell's mirror, up to date, and has that shell's output count as a change from now on.
  /// `shells` is what `Registry::peek` has just returned. Null if the shell was closed before it had a
  /// mirror.
  Mirror* look_at(const std::string& shell_id, const std::vector<shell_registry::ShellInfo>& shells);
  /// The page has typed these bytes, so their echo may be shown to it. Any other echo is of what a person has
  /// typed elsewhere, perhaps to keep it from the client.
  void expect_echo(std::string_view bytes);
  /// The shell in which a command has last begun. Empty if none has.
  [[nodiscard]] const std::string& latest_shell() const { return latest_shell_; }

  void on_opened(const shell_registry::ShellInfo& shell) override;
  void on_command(std::string_view shell_id, std::string_view command) override;
  void on_output(std::string_view shell_id, std::string_view bytes) override;
  void on_echo(std::string_view shell_id, std::string_view mask, std::string_view echo) override;
  void on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) override;
  void on_closed(std::string_view shell_id) override;

 private:
  struct Event {
    enum class Kind { output, command, finished };
    Kind kind;
    std::string text;
  };
  /// What is kept of one shell. A shell without a track is treated like one that is `behind`: it needs a
  /// snapshot.
  struct Track {
    /// Where the events start from, until there is a mirror.
    Snapshot opening;
    std::optional<Mirror> mirror;
    std::vector<Event> events;
    std::size_t bytes = 0;
    bool behind = false;
    bool closed = false;
  };

  void add(std::string_view shell_id, Event::Kind kind, std::string_view text);
  /// Applies the waiting events to the mirror. False if the mirror must be replaced by a snapshot instead.
  static bool replay(Track& track);

  shell_registry::Registry& registry_;
  std::function<void()> on_change_;
  std::map<std::string, Track, std::less<>> tracks_;
  std::string shown_shell_;
  std::string latest_shell_;
  std::string unechoed_;
};

}  // namespace server::view

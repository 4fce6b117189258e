#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/core/client_scope.hpp"
#include "shell_registry/shell/shell.hpp"

namespace shell_registry {

/// Which shells exist: their ids and names, the cap on their number, and their expiry.
class ShellTable {
 public:
  struct Entry {
    std::shared_ptr<Shell> shell;
    /// When the shell was last seen to hold work, such as a job. Its idle time counts from then too.
    Time held_work;
    /// The workspace of the client that opened the shell.
    Folders workspace;
  };

  ShellTable(Host& host, const StallFreeLoop& loop, const Config& config, const Observers& observers)
      : host_(host), loop_(loop), config_(config), observers_(observers) {}

  /// The new shell is a copy of `source`, if that is set, or of the shell that `request.from` names.
  Outcome<std::shared_ptr<Shell>> open(OpenRequest request, const ClientScope& client,
                                       const std::shared_ptr<const ClientSandbox>& sandbox,
                                       std::shared_ptr<Shell> source = nullptr);
  /// `done` runs when its processes and files are gone.
  void close(const std::shared_ptr<Shell>& shell, const std::function<void()>& done);
  /// Frees a place by cleaning up whichever of these has been idle longest, unless that one has yet to save
  /// its state. Returns whether a place has been freed, or can be once the state is saved.
  bool free_place_among(const std::vector<std::shared_ptr<Shell>>& shells);
  /// Clears away shells that failed to start or have been idle too long, and a spare that is of no use.
  /// Returns when to call it again.
  Time expire(Time now);

  [[nodiscard]] static std::optional<int> number_of(std::string_view id);
  [[nodiscard]] int last_number() const { return last_number_; }
  /// Later shells get higher numbers than this.
  void number_after(int number);

  // The spare is a shell that is started before it is asked for. It has the next id, so opening another ends
  // it.
  /// Does nothing if the shell can't be started, or under `Config::via`, where starting it would make a
  /// connection.
  void start_spare(const ClientScope& client);
  [[nodiscard]] bool has_spare_for(const ClientScope& client) const;
  /// Makes the spare an open shell. Null unless it is what opening a new shell would give now.
  std::shared_ptr<Shell> take_spare(const ClientScope& client);
  /// Lets the spare go on with its start-up. Returns when to call it again.
  Time start_up_spare(Time now, bool scheduled_turn);

  [[nodiscard]] Outcome<std::shared_ptr<Shell>> find(std::string_view id_or_name) const;
  /// As `find`, but also a cleaned-up shell whose output and state are still kept.
  [[nodiscard]] Outcome<std::shared_ptr<Shell>> find_readable(std::string_view id_or_name) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The open shells, and the cleaned-up ones that are still kept.
  [[nodiscard]] std::vector<std::shared_ptr<Shell>> readable() const;
  [[nodiscard]] std::vector<ShellInfo> list() const;

 private:
  struct CleanedUpShell {
    std::string id;
    std::string name;
    std::string directory;
    bool far;
  };

  [[nodiscard]] std::optional<Error> check_name(const std::string& name) const;
  [[nodiscard]] std::string next_id() const;
  Outcome<Entry> launch(ShellSpec spec, const ClientScope& client);
  std::shared_ptr<Shell> admit(Entry entry);
  void share_start_up_time();
  Time expire_spare(Time now);
  bool make_room();
  [[nodiscard]] bool archive_is_full() const;
  void archive(const std::shared_ptr<Shell>& shell);

  Host& host_;
  const StallFreeLoop& loop_;
  const Config& config_;
  const Observers& observers_;
  TextPool pool_;
  std::vector<Entry> entries_;
  std::optional<Entry> spare_;
  /// Oldest first.
  std::deque<CleanedUpShell> cleaned_up_;
  /// The latest of the cleaned-up shells, which still have their output and state.
  std::vector<std::shared_ptr<Shell>> archived_;
  int last_number_ = 0;
};

}  // namespace shell_registry

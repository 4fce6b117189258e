#pragma once

#include <deque>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "shell_registry/output/store.hpp"
#include "shell_registry/shell/command.hpp"

namespace shell_registry {

/// A shell's latest commands, at whatever level they ran, and their output.
class History {
 public:
  History(OutputStore::Folder folder, std::uint64_t max_bytes, Size size)
      : store_(std::move(folder), max_bytes, size) {}

  std::shared_ptr<Command> add(std::string text, std::string directory, bool tty);
  /// A command that prints nothing, and that no later call can ask about. It uses up no id.
  [[nodiscard]] std::shared_ptr<Command> make_unlisted(std::string text, std::string directory) const;
  void write(Command& command, std::string_view bytes, Time now);
  void finish(Command& command, Command::End end);
  /// Frees the memory that the output takes. No more commands may be added.
  void move_to_disk() { store_.move_to_disk(); }

  /// Oldest first.
  [[nodiscard]] const std::deque<std::shared_ptr<Command>>& commands() const { return commands_; }
  /// Null if there has been none.
  [[nodiscard]] std::shared_ptr<Command> latest() const {
    return commands_.empty() ? nullptr : commands_.back();
  }
  [[nodiscard]] Outcome<std::shared_ptr<Command>> find(int id) const;
  [[nodiscard]] std::uint64_t disk_bytes() const { return store_.disk_bytes(); }
  /// Adds what has become of the output of commands other than the one that is being `reported`.
  void take_notes(const Command* reported, std::vector<Note>& notes);

 private:
  [[nodiscard]] int next_id() const { return commands_.empty() ? 1 : commands_.back()->id + 1; }
  void forget_dropped();

  OutputStore store_;
  std::deque<std::shared_ptr<Command>> commands_;
  std::set<int> with_job_output_;
};

}  // namespace shell_registry

#include "shell_registry/shell/history.hpp"

#include <utility>

#include "base/strings.hpp"

namespace shell_registry {

std::shared_ptr<Command> History::add(std::string text, std::string directory, bool tty) {
  const int id = next_id();
  const Rendering rendering = rendering_for(text, tty);
  return commands_.emplace_back(std::make_shared<Command>(Command{.id = id,
                                                                  .text = std::move(text),
                                                                  .directory_before = std::move(directory),
                                                                  .tty = tty,
                                                                  .output = store_.begin(id, rendering)}));
}

std::shared_ptr<Command> History::make_unlisted(std::string text, std::string directory) const {
  return std::make_shared<Command>(Command{.id = next_id(),
                                           .text = std::move(text),
                                           .directory_before = std::move(directory),
                                           .output = store_.blank()});
}

void History::write(Command& command, std::string_view bytes, Time now) {
  command.output->write(bytes);
  command.print_times.add(command.output->size(), now);
  if (command.end) with_job_output_.insert(command.id);
  forget_dropped();
}

void History::finish(Command& command, Command::End end) {
  command.end = end;
  base::clip(command.text, Command::kept_text_bytes).swap(command.text);
  for (std::string* text : {&command.as_written, &command.typed}) std::string().swap(*text);
  command.output->finish();
  forget_dropped();
}

/// Drops the commands that the store has dropped, so that their spool files are deleted.
void History::forget_dropped() {
  while (!commands_.empty() && commands_.front()->id < store_.oldest()) commands_.pop_front();
}

Outcome<std::shared_ptr<Command>> History::find(int id) const {
  if (store_.find(id)) return commands_.at(id - commands_.front()->id);
  return error::UnknownCommand{id, store_.oldest(), commands_.empty() ? 0 : commands_.back()->id};
}

void History::take_notes(const Command* reported, std::vector<Note>& notes) {
  for (const int id : std::exchange(with_job_output_, {})) {
    const auto output = store_.find(id);
    const bool being_read = reported != nullptr && reported->id == id;
    if (!being_read && output && output->has_unread()) notes.emplace_back(note::JobOutput{id});
  }
  if (const auto dropped = store_.take_dropped()) notes.emplace_back(note::OlderOutputDropped{dropped});
}

}  // namespace shell_registry

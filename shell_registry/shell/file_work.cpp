#include "shell_registry/shell/file_work.hpp"

namespace shell_registry {

Time FileWork::advance(Tty& tty, Time now, bool is_stopping_locally) const {
  // Type nothing during a local stop. It resets the terminal, which would then echo a file's bytes.
  if (is_stopping_locally && !link_->is_finishing()) return Time::max();
  return link_->advance(tty, now);
}

int FileWork::finish(Command& command, CommandStatus status) const {
  if (status != CommandStatus::completed) abandon();
  link_->on_helper_ended();
  command.file = job_->result();
  return std::holds_alternative<file::Fault>(*command.file) ? 1 : 0;
}

bool FileWork::will_end_soon(Duration age) const {
  constexpr Duration usual_time = std::chrono::seconds(15);
  return link_->is_finishing() || age < usual_time;
}

}  // namespace shell_registry

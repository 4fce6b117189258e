#include "shell_registry/core/undo.hpp"

namespace shell_registry {

std::function<void()> undo_for_report(const std::shared_ptr<Command>& command) {
  return [weak = std::weak_ptr(command), bookmark = command->output->bookmark(),
          end_was_news = command->end && !command->end_reported, notices = command->notices,
          findings = command->findings] {
    const auto reported = weak.lock();
    if (!reported) return;
    reported->output->rewind(*bookmark);
    if (end_was_news) reported->end_reported = reported->end_announced = false;
    reported->question_lost = true;
    reported->announced_question.reset();
    reported->notices.insert(reported->notices.begin(), notices.begin(), notices.end());
    reported->findings.insert(reported->findings.begin(), findings.begin(), findings.end());
  };
}

std::function<void()> undo_for_announcement(const std::shared_ptr<Command>& command) {
  return [weak = std::weak_ptr(command)] {
    const auto announced = weak.lock();
    if (!announced) return;
    announced->end_announced = false;
    announced->announced_question.reset();
  };
}

}  // namespace shell_registry

#include "shell_registry/core/shell_table.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "shell_registry/core/shell_spec.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_cleaned_up = 1000;
constexpr std::size_t max_readable = 100;
constexpr std::size_t max_name_bytes = 200;
constexpr std::string_view id_prefix = "shell-";

bool answers_to(const Shell& shell, std::string_view id_or_name) {
  return shell.id() == id_or_name || shell.name() == id_or_name;
}

}  // namespace

std::optional<Error> ShellTable::check_name(const std::string& name) const {
  if (name.size() > max_name_bytes) {
    return error::BadName{name.substr(0, max_name_bytes),
                          "it is over " + std::to_string(max_name_bytes) + " bytes"};
  }
  if (name.starts_with(id_prefix) &&
      name.find_first_not_of("0123456789", id_prefix.size()) == std::string::npos) {
    return error::BadName{name, "it looks like a shell's id"};
  }
  for (const Entry& entry : entries_) {
    if (entry.shell->name() == name) return error::BadName{name, entry.shell->id() + " already has it"};
  }
  return std::nullopt;
}

Outcome<std::shared_ptr<Shell>> ShellTable::open(const OpenRequest& request, const ClientScope& client,
                                                 bool automatic) {
  if (auto error = request.name ? check_name(*request.name) : std::nullopt) return std::move(*error);
  const std::string id = std::string(id_prefix) + std::to_string(last_number_ + 1);
  auto made = make_shell_spec(id, request, client, config_);
  if (auto* error = std::get_if<Error>(&made)) return std::move(*error);
  if (!make_room()) return error::TooManyShells{list()};

  ShellSpec& spec = std::get<ShellSpec>(made);
  try {
    if (spec.writable) {
      const auto scratch = host_.files().folder(id + "/tmp");
      spec.writable->push_back(scratch);
      spec.variables["TMPDIR"] = scratch;
      spec.variables["TMPPREFIX"] = scratch / "zsh";  // zsh puts here-documents there, not in TMPDIR.
    }
    entries_.push_back({std::make_shared<Shell>(host_, std::move(spec), config_, observers_),
                        automatic ? &client : nullptr});
  } catch (const std::system_error& failure) {
    host_.files().remove_folder(id);
    return error::Failed{std::string("No shell could be started: ") + failure.what() + "."};
  }
  ++last_number_;
  return entries_.back().shell;
}

bool ShellTable::make_room() {
  if (std::cmp_less(entries_.size(), config_.max_shells)) return true;
  const auto crashed =
      std::ranges::find_if(entries_, [](const Entry& entry) { return entry.shell->exit_code().has_value(); });
  if (crashed == entries_.end()) return false;
  clean_up(std::shared_ptr(crashed->shell));
  return true;
}

void ShellTable::close(const std::shared_ptr<Shell>& shell, const std::function<void()>& done) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.shell == shell; });
  std::erase(readable_, shell);
  shell->close([&host = host_, id = shell->id(), done] {
    // Later, so that calls in flight on the shell can still take its output.
    host.loop().post([&host, id, done] {
      host.files().remove_folder(id);
      if (done) done();
    });
  });
}

void ShellTable::clean_up(const std::shared_ptr<Shell>& shell) {
  cleaned_up_.push_back({shell->id(), shell->name(), shell->directory()});
  if (cleaned_up_.size() > max_cleaned_up) cleaned_up_.pop_front();
  if (!shell->has_unread_result()) return close(shell, {});

  std::erase_if(entries_, [&](const Entry& entry) { return entry.shell == shell; });
  shell->close({});
  readable_.push_back(shell);
  if (readable_.size() > max_readable) close(std::shared_ptr(readable_.front()), {});
}

Time ShellTable::expire(Time now) {
  Time wake = Time::max();
  const auto overdue = [&](Time since) {
    if (config_.idle_timeout == Duration::zero()) return false;
    if (now >= since + config_.idle_timeout) return true;
    wake = std::min(wake, since + config_.idle_timeout);
    return false;
  };

  // Backwards, because entries go.
  for (auto index = entries_.size(); index-- > 0;) {
    Entry& entry = entries_[index];
    const auto shell = entry.shell;
    if (shell->start_failure()) {
      close(shell, {});
    } else if (shell->started() && !shell->running() && overdue(std::max(shell->touched(), entry.had_jobs))) {
      if (shell->has_jobs()) {
        overdue(entry.had_jobs = now);
      } else {
        clean_up(shell);
      }
    }
  }
  for (auto index = readable_.size(); index-- > 0;) {
    const auto shell = readable_[index];
    if (!shell->has_unread_result() && overdue(shell->touched())) close(shell, {});
  }
  return wake;
}

Outcome<std::shared_ptr<Shell>> ShellTable::find(std::string_view id_or_name) const {
  for (const Entry& entry : entries_) {
    if (answers_to(*entry.shell, id_or_name)) return entry.shell;
  }
  error::UnknownShell unknown{std::string(id_or_name), list()};
  for (const CleanedUpShell& gone : cleaned_up_) {
    if (gone.id == id_or_name || gone.name == id_or_name) unknown.cleaned_up_in = gone.directory;
  }
  return unknown;
}

Outcome<std::shared_ptr<Shell>> ShellTable::find_readable(std::string_view id_or_name) const {
  auto found = find(id_or_name);
  if (!std::holds_alternative<Error>(found)) return found;
  for (const auto& shell : readable_) {
    if (answers_to(*shell, id_or_name)) found = shell;
  }
  return found;
}

std::vector<ShellInfo> ShellTable::list() const {
  std::vector<ShellInfo> shells;
  shells.reserve(entries_.size());
  for (const Entry& entry : entries_) shells.push_back(entry.shell->info());
  return shells;
}

}  // namespace shell_registry

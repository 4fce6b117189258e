#include "shell_registry/core/shell_table.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>
#include <utility>

#include "shell_registry/core/shell_spec.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_cleaned_up = 1000;
constexpr std::size_t max_kept = 100;
constexpr std::size_t max_kept_state_bytes = std::size_t{128} << 20;
constexpr std::size_t max_name_bytes = 200;
constexpr std::string_view id_prefix = "shell-";

bool answers_to(const Shell& shell, std::string_view id_or_name) {
  return shell.id() == id_or_name || shell.name() == id_or_name;
}

/// Gives the request the launcher of the configuration, or of the shell that it copies.
std::optional<Error> choose_launcher(OpenRequest& request, const Shell* model, const Config& config) {
  if (config.via && request.via && request.via != config.via)
    return error::Failed{
        "This server opens every shell by its own launcher (--via), so via can't name another."};
  if (config.via) request.via = config.via;
  if (model != nullptr) {
    const auto& via = model->spec().via;
    if (request.via && (!via || via->launcher != *request.via))
      return error::Failed{"The state of " + model->id() +
                           " can't be copied to another machine. Leave out from or via."};
    if (via) request.via = via->launcher;
  }
  if (request.via && request.program)
    return error::Failed{"The launcher decides which shell runs, so shell can't be given with one."};
  return std::nullopt;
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

Outcome<std::shared_ptr<Shell>> ShellTable::open(OpenRequest request, const ClientScope& client,
                                                 bool automatic, std::shared_ptr<Shell> model) {
  if (request.from) {
    auto found = find_readable(*request.from);
    if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
    model = std::get<0>(found);
  }
  if (auto error = choose_launcher(request, model.get(), config_)) return std::move(*error);
  if (model) {
    if (!request.program) request.program = model->spec().program;
    if (!request.no_rc) request.no_rc = !model->spec().load_rc;
    model->refresh();
    if (!request.directory)
      request.directory =
          model->home() != nullptr ? model->home()->directory() : model->spec().via->directory;
  }
  if (auto error = request.name ? check_name(*request.name) : std::nullopt) return std::move(*error);
  const std::string id = std::string(id_prefix) + std::to_string(last_number_ + 1);
  auto made = make_shell_spec(id, request, client, client.config);
  if (auto* error = std::get_if<Error>(&made)) return std::move(*error);
  ShellSpec& spec = std::get<ShellSpec>(made);
  if (model && spec.program == model->spec().program) {
    spec.dialect = model->spec().dialect;
    spec.fallbacks = model->spec().fallbacks;
  }
  if (model && spec.dialect != model->spec().dialect) {
    return error::Failed{"The state of " + model->id() + " can only be copied to another " +
                         std::string(model->spec().dialect->name()) + "."};
  }
  if (model) spec.bash_habits = model->spec().bash_habits;
  if (!make_room()) return error::TooManyShells{list()};

  try {
    if (spec.writable) {
      const auto scratch = host_.files().folder(id + "/tmp");
      spec.writable->push_back(scratch);
      spec.variables["TMPDIR"] = scratch;
      spec.variables["TMPPREFIX"] = scratch / "zsh";  // zsh puts here-documents there, not in TMPDIR.
    }
    entries_.push_back({std::make_shared<Shell>(host_, std::move(spec), config_, observers_, pool_),
                        automatic ? &client : nullptr});
    entries_.back().workspace = client.folders();
  } catch (const std::system_error& failure) {
    host_.files().remove_folder(id, {});
    return error::Failed{std::string("No shell could be started: ") + failure.what() + "."};
  }
  ++last_number_;
  if (model) entries_.back().shell->copy_state_of(*model);
  return entries_.back().shell;
}

void ShellTable::change_borrower(const ClientScope& from, const ClientScope* to) {
  for (Entry& entry : entries_) {
    if (entry.borrower == &from) entry.borrower = to;
  }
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
  std::erase(kept_, shell);
  shell->close([&host = host_, id = shell->id(), done] {
    // Later, so that calls in flight on the shell can still take its output.
    host.loop().post([&host, id, done] { host.files().remove_folder(id, done); });
  });
}

void ShellTable::clean_up(const std::shared_ptr<Shell>& shell) {
  cleaned_up_.push_back({shell->id(), shell->name(), shell->directory()});
  if (cleaned_up_.size() > max_cleaned_up) cleaned_up_.pop_front();

  std::erase_if(entries_, [&](const Entry& entry) { return entry.shell == shell; });
  shell->close({});
  shell->park();
  kept_.push_back(shell);
  while (keeps_too_much()) close(std::shared_ptr(kept_.front()), {});
}

bool ShellTable::keeps_too_much() const {
  std::uint64_t disk_bytes = 0;
  std::set<const std::string*> state_parts;
  for (const auto& shell : kept_) {
    disk_bytes += shell->disk_bytes();
    if (const auto& state = shell->saved_state()->state)
      std::ranges::copy(state->parts(), std::inserter(state_parts, state_parts.end()));
  }
  std::size_t state_bytes = 0;
  for (const std::string* part : state_parts) state_bytes += part->size();
  return kept_.size() > max_kept || disk_bytes > config_.max_total_spool_bytes ||
         state_bytes > max_kept_state_bytes;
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
    } else if (shell->started() && !shell->running() && !shell->restoring() &&
               overdue(std::max(shell->touched(), entry.had_jobs))) {
      if (shell->has_jobs()) {
        overdue(entry.had_jobs = now);
      } else {
        clean_up(shell);
      }
    }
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
  for (const auto& shell : kept_) {
    if (answers_to(*shell, id_or_name)) found = shell;
  }
  return found;
}

std::vector<std::shared_ptr<Shell>> ShellTable::readable() const {
  std::vector<std::shared_ptr<Shell>> shells = kept_;
  for (const Entry& entry : entries_) shells.push_back(entry.shell);
  return shells;
}

std::vector<ShellInfo> ShellTable::list() const {
  std::vector<ShellInfo> shells;
  shells.reserve(entries_.size());
  for (const Entry& entry : entries_) shells.push_back(entry.shell->info());
  return shells;
}

}  // namespace shell_registry

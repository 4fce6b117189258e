#include "shell_registry/core/shell_table.hpp"

#include <algorithm>
#include <ranges>
#include <system_error>

#include "base/posix/private_files.hpp"
#include "shell_registry/sandbox/writable_folders.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_remains = 1000;
constexpr std::size_t max_readable = 100;
constexpr std::size_t max_name_bytes = 200;
/// A screen takes 48 bytes a cell.
constexpr Size max_size{.cols = 1000, .rows = 500};
constexpr std::string_view id_prefix = "shell-";

bool is_variable_name(std::string_view name) {
  const auto is_part = [](unsigned char c) { return c == '_' || (c < 0x80 && std::isalnum(c) != 0); };
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, is_part);
}

bool answers_to(const Shell& shell, std::string_view id_or_name) {
  return shell.id() == id_or_name || shell.name() == id_or_name;
}

}  // namespace

std::optional<Error> Roster::set_workspace(std::vector<std::filesystem::path> folders) {
  if (config_.sandbox) {
    auto writable = writable_folders(*config_.sandbox, folders);
    if (auto* error = std::get_if<Error>(&writable)) return std::move(*error);
  }
  workspace_ = std::move(folders);
  return std::nullopt;
}

std::string Roster::home() const {
  std::error_code ignored;
  return workspace_.empty() ? std::filesystem::current_path(ignored) : workspace_.front();
}

std::optional<Error> Roster::check_name(const std::string& name) const {
  if (name.size() > max_name_bytes) {
    return error::BadName{name.substr(0, max_name_bytes),
                          "it is over " + std::to_string(max_name_bytes) + " bytes"};
  }
  if (name.starts_with(id_prefix) &&
      name.find_first_not_of("0123456789", id_prefix.size()) == std::string::npos) {
    return error::BadName{name, "it looks like a shell's id"};
  }
  for (const Seat& seat : seats_) {
    if (seat.shell->name() == name) return error::BadName{name, seat.shell->id() + " already has it"};
  }
  return std::nullopt;
}

Outcome<Plan> Roster::plan(const OpenRequest& request) const {
  Plan plan{.id = std::string(id_prefix) + std::to_string(last_number_ + 1),
            .variables = fixed_variables(),
            .size = request.size,
            .load_rc = !request.no_rc.value_or(config_.no_rc),
            .startup_timeout = config_.startup_timeout};
  plan.name = request.name.value_or(plan.id);
  if (auto error = request.name ? check_name(*request.name) : std::nullopt) return std::move(*error);
  if (std::min(plan.size.cols, plan.size.rows) < 1 || plan.size.cols > max_size.cols ||
      plan.size.rows > max_size.rows) {
    return error::Failed{"A terminal has 1 to " + std::to_string(max_size.cols) + " cols and 1 to " +
                         std::to_string(max_size.rows) + " rows."};
  }

  const std::string program =
      request.program.value_or(config_.shell.empty() ? default_shell() : config_.shell);
  const auto found = find_program(program);
  if (!found) return error::NoIntegration{program, "no such program was found"};
  plan.program = *found;
  plan.dialect = dialect_of(*found);
  if (plan.dialect == nullptr) return error::NoIntegration{program, "it is not a supported shell"};

  auto directory = resolve_directory(request.directory.value_or("."), home());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  plan.directory = std::get<std::string>(directory);

  for (const std::string& entry : request.environment) {
    const std::string name = entry.substr(0, entry.find('='));
    if (name == entry || !is_variable_name(name)) {
      return error::Failed{"The env entry \"" + name +
                           "\" is not NAME=value, with a name of letters, digits and _."};
    }
    if (entry.find('\0') != std::string::npos)
      return error::Failed{"The env entry " + name + " contains a NUL byte."};
    plan.variables[name] = entry.substr(name.size() + 1);
  }

  if (config_.sandbox) {
    auto writable = writable_folders(
        *config_.sandbox, workspace_.empty() ? std::vector{std::filesystem::path(home())} : workspace_);
    if (auto* error = std::get_if<Error>(&writable)) return std::move(*error);
    plan.writable = std::get<0>(std::move(writable));
  }
  return plan;
}

Outcome<std::shared_ptr<Shell>> Roster::open(const OpenRequest& request, bool automatic) {
  auto planned = plan(request);
  if (auto* error = std::get_if<Error>(&planned)) return std::move(*error);
  if (!make_room()) return error::TooManyShells{list()};

  Plan& ready = std::get<Plan>(planned);
  const std::string id = ready.id;
  try {
    if (ready.writable) {
      const auto scratch = host_.private_folder(id) / "tmp";
      ensure_private_folder(scratch);
      ready.writable->push_back(scratch);
      ready.variables["TMPDIR"] = scratch;
      ready.variables["TMPPREFIX"] = scratch / "zsh";  // zsh puts here-documents there, not in TMPDIR.
    }
    seats_.push_back({std::make_shared<Shell>(host_, std::move(ready), config_, observers_), automatic});
  } catch (const std::system_error& failure) {
    host_.remove_private_folder(id);
    return error::Failed{std::string("No shell could be started: ") + failure.what() + "."};
  }
  ++last_number_;
  return seats_.back().shell;
}

bool Roster::make_room() {
  if (std::cmp_less(seats_.size(), config_.max_shells)) return true;
  const auto crashed =
      std::ranges::find_if(seats_, [](const Seat& seat) { return seat.shell->exit_code().has_value(); });
  if (crashed == seats_.end()) return false;
  clean_up(std::shared_ptr(crashed->shell));
  return true;
}

void Roster::close(const std::shared_ptr<Shell>& shell, const std::function<void()>& done) {
  std::erase_if(seats_, [&](const Seat& seat) { return seat.shell == shell; });
  std::erase(readable_, shell);
  shell->close([&host = host_, id = shell->id(), done] {
    // Later, so that calls in flight on the shell can still take its output.
    host.post([&host, id, done] {
      host.remove_private_folder(id);
      if (done) done();
    });
  });
}

void Roster::clean_up(const std::shared_ptr<Shell>& shell) {
  remains_.push_back({shell->id(), shell->name(), shell->directory()});
  if (remains_.size() > max_remains) remains_.pop_front();
  if (!shell->has_unread_result()) return close(shell, {});

  std::erase_if(seats_, [&](const Seat& seat) { return seat.shell == shell; });
  shell->close({});
  readable_.push_back(shell);
  if (readable_.size() > max_readable) close(std::shared_ptr(readable_.front()), {});
}

Time Roster::expire(Time now) {
  Time wake = Time::max();
  const auto overdue = [&](Time since) {
    if (config_.idle_timeout == Duration::zero()) return false;
    if (now >= since + config_.idle_timeout) return true;
    wake = std::min(wake, since + config_.idle_timeout);
    return false;
  };

  // Backwards, because entries go.
  for (auto index = seats_.size(); index-- > 0;) {
    Seat& seat = seats_[index];
    const auto shell = seat.shell;
    if (shell->start_failure()) {
      close(shell, {});
    } else if (shell->started() && !shell->running() && overdue(std::max(shell->touched(), seat.had_jobs))) {
      if (shell->has_jobs()) {
        overdue(seat.had_jobs = now);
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

Outcome<std::shared_ptr<Shell>> Roster::find(std::string_view id_or_name) const {
  for (const Seat& seat : seats_) {
    if (answers_to(*seat.shell, id_or_name)) return seat.shell;
  }
  error::UnknownShell unknown{std::string(id_or_name), list()};
  for (const Remains& remains : remains_) {
    if (remains.id == id_or_name || remains.name == id_or_name) unknown.cleaned_up_in = remains.directory;
  }
  return unknown;
}

Outcome<std::shared_ptr<Shell>> Roster::find_readable(std::string_view id_or_name) const {
  auto found = find(id_or_name);
  if (!std::holds_alternative<Error>(found)) return found;
  for (const auto& shell : readable_) {
    if (answers_to(*shell, id_or_name)) found = shell;
  }
  return found;
}

std::vector<ShellInfo> Roster::list() const {
  std::vector<ShellInfo> shells;
  shells.reserve(seats_.size());
  for (const Seat& seat : seats_) shells.push_back(seat.shell->info());
  return shells;
}

}  // namespace shell_registry

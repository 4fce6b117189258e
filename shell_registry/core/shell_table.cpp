#include "shell_registry/core/shell_table.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>
#include <utility>

#include "base/strings.hpp"
#include "shell_registry/core/shell_spec.hpp"
#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_cleaned_up = 1000;
constexpr std::size_t max_archived = 100;
constexpr std::size_t max_archived_state_bytes = std::size_t{128} << 20;
/// `Config::startup_timeout` allows for this many shells starting at once.
constexpr int usual_start_ups = 8;
constexpr std::string_view id_prefix = "shell-";

bool answers_to(Shell& shell, std::string_view id_or_name) {
  return shell.id() == id_or_name || shell.root().spec().name == id_or_name;
}

bool is_resting(Shell& shell) {
  return shell.state() == Shell::State::open && !shell.running() &&
         !shell.level().driver().plan().restoring();
}

/// Gives the request the launcher of the configuration, or of the shell that it copies.
std::optional<Error> choose_launcher(OpenRequest& request, Shell* source, const Config& config) {
  using enum error::BadRequest::Fault;
  if (config.via && request.via && request.via != config.via) return error::BadRequest{other_launcher};
  if (config.via) request.via = config.via;
  if (source != nullptr) {
    const auto& via = source->root().spec().via;
    if (request.via && (!via || via->launcher != *request.via)) return error::CannotCopy{source->id()};
    if (via) request.via = via->launcher;
  }
  if (request.via && request.program) return error::BadRequest{program_with_launcher};
  return std::nullopt;
}

}  // namespace

std::optional<Error> ShellTable::check_name(const std::string& name) const {
  using enum error::BadName::Cause;
  if (name.size() > error::BadName::max_bytes)
    return error::BadName{name.substr(0, error::BadName::max_bytes), too_long};
  if (name.starts_with(id_prefix) &&
      name.find_first_not_of("0123456789", id_prefix.size()) == std::string::npos) {
    return error::BadName{name, like_an_id};
  }
  for (const Entry& entry : entries_) {
    if (entry.shell->root().spec().name == name) return error::BadName{name, taken, entry.shell->id()};
  }
  return std::nullopt;
}

Outcome<std::shared_ptr<Shell>> ShellTable::open(OpenRequest request, const ClientScope& client,
                                                 const std::shared_ptr<const ClientSandbox>& sandbox,
                                                 std::shared_ptr<Shell> source) {
  if (request.from) {
    auto found = find_readable(*request.from);
    if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
    source = std::get<0>(found);
  }
  if (auto error = choose_launcher(request, source.get(), config_)) return std::move(*error);
  std::optional<std::string> followed;
  if (source) {
    if (!request.program) request.program = source->root().spec().program;
    if (!request.no_rc) request.no_rc = !source->root().spec().load_rc;
    source->refresh();
    Level* base = source->root().base();
    if (!request.directory && base != nullptr) followed = base->driver().directory();
    if (!request.directory) request.directory = followed ? followed : source->root().spec().via->directory;
  }
  if (auto error = request.name ? check_name(*request.name) : std::nullopt) return std::move(*error);
  auto made = make_shell_spec(next_id(), request, client);
  if (auto* error = std::get_if<Error>(&made)) return std::move(*error);
  ShellSpec& spec = std::get<ShellSpec>(made);
  if (sandbox) spec.policy = sandbox->policy;
  if (request.sandboxed) spec.client_sandbox = sandbox;
  if (source) {
    const ShellSpec& original = source->root().spec();
    if (spec.program == original.program) {
      spec.dialect = original.dialect;
      spec.fallbacks = original.fallbacks;
    }
    if (spec.dialect != original.dialect)
      return error::CannotCopy{original.id, std::string(original.dialect->name())};
    spec.bash_habits = original.bash_habits;
  }
  if (!make_room()) return error::TooManyShells{list()};

  auto launched = launch(std::move(spec), client);
  if (auto* error = std::get_if<Error>(&launched)) return std::move(*error);
  auto shell = admit(std::get<Entry>(std::move(launched)));
  if (source) shell->root().copy_state({source->id(), source->root().saved_state(), followed});
  return shell;
}

std::optional<int> ShellTable::number_of(std::string_view id) {
  return id.starts_with(id_prefix) ? base::parse_number<int>(id.substr(id_prefix.size())) : std::nullopt;
}

void ShellTable::number_after(int number) {
  if (number <= last_number_) return;
  last_number_ = number;
  spare_.reset();
}

std::string ShellTable::next_id() const {
  return std::string(id_prefix) + std::to_string(last_number_ + 1);
}

Outcome<ShellTable::Entry> ShellTable::launch(ShellSpec spec, const ClientScope& client) try {
  spare_.reset();
  if (spec.writable) {
    const auto scratch = host_.files().folder(spec.id + "/tmp");
    spec.writable->push_back(scratch);
    spec.variables["TMPDIR"] = scratch.string();
    spec.variables["TMPPREFIX"] =
        (scratch / "zsh").string();  // zsh puts here-documents there, not in TMPDIR.
  }
  return Entry{.shell = std::make_shared<Shell>(host_, loop_, spec, config_, observers_, pool_),
               .workspace = client.folders()};
} catch (const std::system_error& failure) {
  host_.files().remove_folder(spec.id, {});
  return error::NotStarted{failure.what()};
}

std::shared_ptr<Shell> ShellTable::admit(Entry entry) {
  ++last_number_;
  entries_.push_back(std::move(entry));
  share_start_up_time();
  return entries_.back().shell;
}

/// Shells that start together share the processors, so each one past the usual number gives all more time.
void ShellTable::share_start_up_time() {
  std::vector<Level*> starting;
  for (const Entry& entry : entries_) {
    if (entry.shell->root().state() == Level::State::starting) starting.push_back(&entry.shell->root());
  }
  const int further = static_cast<int>(starting.size()) - usual_start_ups;
  if (further <= 0) return;
  for (Level* level : starting) {
    const int shares = level == starting.back() ? further : 1;
    level->driver().extend_start_up(level->spec().startup_timeout * shares / usual_start_ups);
  }
}

void ShellTable::start_spare(const ClientScope& client) {
  const bool has_one = has_spare_for(client) && spare_->workspace == client.folders();
  if (has_one || config_.via || std::cmp_greater_equal(entries_.size(), config_.max_shells)) return;
  auto made = make_shell_spec(next_id(), {}, client);
  auto* spec = std::get_if<ShellSpec>(&made);
  auto launched = spec != nullptr ? launch(std::move(*spec), client) : std::get<Error>(made);
  if (auto* entry = std::get_if<Entry>(&launched)) spare_ = std::move(*entry);
}

bool ShellTable::has_spare_for(const ClientScope& client) const {
  return spare_ && spare_->shell->root().spec().client.lock() == client.presence;
}

std::shared_ptr<Shell> ShellTable::take_spare(const ClientScope& client) {
  if (!has_spare_for(client) || spare_->workspace != client.folders()) return nullptr;
  Level& root = spare_->shell->root();
  // Its folder may have been moved or replaced while it waited.
  const std::string& folder = root.spec().directory;
  if (root.state() != Level::State::starting && root.driver().process()->tree().directory(folder) != folder)
    return nullptr;
  return admit(*std::exchange(spare_, std::nullopt));
}

Time ShellTable::start_up_spare(Time now, bool scheduled_turn) {
  if (!spare_) return Time::max();
  spare_->shell->receive(scheduled_turn);
  return spare_->shell->advance(now, false);
}

Time ShellTable::expire_spare(Time now) {
  if (!spare_) return Time::max();
  Shell& shell = *spare_->shell;
  // A spare goes after the idle timeout, since the start-up files may have changed since it read them.
  const Time stale = config_.idle_timeout == Duration::zero()
                         ? Time::max()
                         : shell.commons().last_used + config_.idle_timeout;
  const bool is_wanted = now < stale && !shell.root().spec().client.expired();
  if (is_wanted && !shell.root().exit_code() && !shell.root().failure()) return stale;
  spare_.reset();
  return Time::max();
}

bool ShellTable::make_room() {
  if (std::cmp_less(entries_.size(), config_.max_shells)) return true;
  const auto ended = std::ranges::find_if(entries_, [](const Entry& entry) {
    return entry.shell->root().exit_code() && !entry.shell->root().holds_work();
  });
  if (ended == entries_.end()) return false;
  const auto shell = ended->shell;
  shell->root().failure() ? close(shell, {}) : archive(shell);
  return true;
}

bool ShellTable::free_place_among(const std::vector<std::shared_ptr<Shell>>& shells) {
  if (config_.idle_timeout == Duration::zero()) return false;
  std::shared_ptr<Shell> oldest;
  for (const auto& shell : shells) {
    if (!is_resting(*shell) || shell->level().holds_work()) continue;
    if (!oldest || shell->commons().last_used < oldest->commons().last_used) oldest = shell;
  }
  if (oldest && !oldest->root().saved_state()->pending) archive(oldest);
  return oldest != nullptr;
}

void ShellTable::close(const std::shared_ptr<Shell>& shell, const std::function<void()>& done) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.shell == shell; });
  std::erase(archived_, shell);
  shell->close([&host = host_, id = shell->id(), done] {
    // Remove the folder on a later turn, so that calls in flight on the shell can still take its output.
    host.loop().post([&host, id, done] { host.files().remove_folder(id, done); });
  });
}

void ShellTable::archive(const std::shared_ptr<Shell>& shell) {
  cleaned_up_.push_back({shell->id(), shell->root().spec().name, shell->location().directory(),
                         shell->root().spec().via.has_value()});
  if (cleaned_up_.size() > max_cleaned_up) cleaned_up_.pop_front();

  std::erase_if(entries_, [&](const Entry& entry) { return entry.shell == shell; });
  shell->archive();
  archived_.push_back(shell);
  while (archive_is_full()) close(std::shared_ptr(archived_.front()), {});
}

bool ShellTable::archive_is_full() const {
  std::uint64_t disk_bytes = 0;
  std::set<const std::string*> texts;
  for (const auto& shell : archived_) {
    disk_bytes += shell->commons().history.disk_bytes();
    if (const auto saved = shell->root().saved_state(); saved->state)
      std::ranges::copy(saved->state->parts(), std::inserter(texts, texts.end()));
  }
  std::size_t state_bytes = 0;
  for (const std::string* part : texts) state_bytes += part->size();
  return archived_.size() > max_archived || disk_bytes > config_.max_total_spool_bytes ||
         state_bytes > max_archived_state_bytes;
}

Time ShellTable::expire(Time now) {
  Time wake = expire_spare(now);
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
    if (shell->root().failure()) {
      close(shell, {});
    } else if (is_resting(*shell) && overdue(std::max(shell->commons().last_used, entry.held_work))) {
      if (shell->level().holds_work()) {
        overdue(entry.held_work = now);
      } else {
        archive(shell);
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
    if (gone.id != id_or_name && gone.name != id_or_name) continue;
    unknown.cleaned_up_in = gone.directory;
    unknown.far = gone.far;
  }
  return unknown;
}

Outcome<std::shared_ptr<Shell>> ShellTable::find_readable(std::string_view id_or_name) const {
  auto found = find(id_or_name);
  if (!std::holds_alternative<Error>(found)) return found;
  for (const auto& shell : archived_) {
    if (answers_to(*shell, id_or_name)) found = shell;
  }
  return found;
}

std::vector<std::shared_ptr<Shell>> ShellTable::readable() const {
  std::vector<std::shared_ptr<Shell>> shells = archived_;
  for (const Entry& entry : entries_) shells.push_back(entry.shell);
  return shells;
}

std::vector<ShellInfo> ShellTable::list() const {
  std::vector<ShellInfo> shells;
  shells.reserve(entries_.size());
  for (const Entry& entry : entries_) shells.push_back(describe(*entry.shell));
  return shells;
}

}  // namespace shell_registry

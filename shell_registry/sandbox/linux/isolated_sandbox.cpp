#include "shell_registry/sandbox/linux/isolated_sandbox.hpp"

#include <algorithm>
#include <iterator>
#include <system_error>
#include <utility>

#include "shell_registry/sandbox/linux/connect_broker.hpp"

namespace shell_registry {

IsolatedCommons::IsolatedCommons(AsioLoop& event_loop, const Paths& writable)
    : loop(event_loop), namespaces(writable) {}

IsolatedSandbox::IsolatedSandbox(IsolatedCommons& commons, WorkspaceWatch& watch, Plan plan,
                                 ViewRequest request, std::set<Cover> covers, const Launch& launch)
    : IsolatedProcess(commons.namespaces, commons.init, std::move(plan)),
      commons_(commons),
      watch_(watch),
      request_(std::move(request)),
      isolation_(launch.sandbox.isolation.value()),
      covers_(commons.namespaces, *mounts()),
      planned_for_(watch.files()),
      planned_(std::move(covers)),
      notes_(notes_without_broker()) {
  update_covers();
  if (!isolation_.allow_network) {
    open_ports();
    proxy_.emplace(commons.loop, commons.open_inside, isolation_, commons.granted);
    variables_ = proxy_->variables(launch.environment);
  }
  commons.shells.insert(this);
}

IsolatedSandbox::~IsolatedSandbox() {
  // Review the workspace once more, since a job may have written a protected file after the last command.
  if (!std::exchange(runs_command_, true)) watch_.begin_command();
  commons_.shells.erase(this);
  end_command();
}

View IsolatedSandbox::view_of(ViewRequest request, const WorkspaceWatch::Files& files) {
  request.denied.assign(files.denied.begin(), files.denied.end());
  request.protected_files.insert(request.protected_files.end(), files.protected_files.begin(),
                                 files.protected_files.end());
  return plan_view(request);
}

void IsolatedSandbox::plan_covers() {
  if (planned_for_ == watch_.files()) return;
  planned_for_ = watch_.files();
  planned_ = view_of(request_, planned_for_).covers;
  covers_are_due_ = true;
}

void IsolatedSandbox::update_covers() {
  plan_covers();
  if (std::exchange(covers_are_due_, false)) {
    std::set<Cover> wanted = planned_;
    for (const auto& place : checkout_ ? checkout_->places() : Paths())
      wanted.erase({Cover::Kind::read_only, place});
    covers_.want(wanted);
  }
  covers_.renew();
}

bool IsolatedSandbox::renew() {
  try {
    update_covers();
    return true;
  } catch (const std::system_error&) {
    kill_shell();
    return false;
  }
}

/// A new file must be covered in every shell. Another shell may have a job running, and without Landlock a
/// command could reach that shell's view through /proc.
void IsolatedSandbox::renew_shells(const IsolatedSandbox* except) {
  for (IsolatedSandbox* shell : commons_.shells) {
    if (shell != except) static_cast<void>(shell->renew());
  }
}

void IsolatedSandbox::open_ports() {
  std::ranges::move(commons_.ports.open(isolation_), std::back_inserter(notes_));
}

void IsolatedSandbox::begin_command(std::string_view text) {
  runs_command_ = true;
  watch_.begin_command();
  plan_covers();
  if (Checkout::is_named_in(text)) {
    checkout_.emplace(planned_);
    covers_are_due_ = true;
  }
  // The control channel renews this shell's own covers when it sends the command.
  renew_shells(this);
  if (!proxy_) return;
  proxy_->begin_command();
  open_ports();
}

void IsolatedSandbox::end_command() {
  if (!std::exchange(runs_command_, false)) return;
  // Look for jobs before searching the workspace, since a job may write a file and end during the search.
  const bool others_run = has_started_processes();
  const auto checkout = std::exchange(checkout_, std::nullopt);
  if (checkout) watch_.add_notes(checkout->undo_other_changes());
  watch_.end_command(others_run);
  covers_are_due_ |= checkout.has_value();
  if (covers_are_due_ || planned_for_ != watch_.files()) renew_shells();
  std::ranges::move(watch_.take_notes(), std::back_inserter(notes_));
}

std::vector<Note> IsolatedSandbox::take_notes() {
  if (proxy_) std::ranges::move(proxy_->take_notes(), std::back_inserter(notes_));
  return std::exchange(notes_, {});
}

std::vector<HostQuestion> IsolatedSandbox::take_questions() {
  return proxy_ ? proxy_->take_questions() : std::vector<HostQuestion>();
}

}  // namespace shell_registry

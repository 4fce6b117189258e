#include "server/dialog/dialogs.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/quoting.hpp"
#include "server/dialog/posix/process.hpp"
#include "shell_registry/sandbox/paths.hpp"

namespace server {
namespace {

using shell_registry::Clock;
using shell_registry::Prompt;

/// No event tells that a program has stopped reading, so an open dialog's prompt is looked at this often.
constexpr auto dialog_look_gap = std::chrono::milliseconds(50);

}  // namespace

struct Dialogs::Open {
  Open(Prompt shown, const dialog::Launch& launch, const base::Environment& environment)
      : prompt(std::move(shown)), process(launch, environment) {}

  Prompt prompt;
  dialog::Process process;
  shell_registry::Time expires = Clock::now() + max_time;
  std::vector<Waiter> waiters;
};

Dialogs::Dialogs(boost::asio::io_context& io, shell_registry::Registry& registry,
                 const std::optional<std::string>& askpass, const base::Environment& environment,
                 Redact redact)
    : registry_(registry),
      program_(dialog::Program::find(askpass, environment)),
      environment_(program_ ? environment : base::Environment()),
      redact_(std::move(redact)),
      timer_(io, [this] { look(); }) {}

Dialogs::~Dialogs() = default;

bool Dialogs::is_open(std::string_view shell_id) const {
  return std::ranges::any_of(open_, [&](const Open& open) { return open.prompt.shell_id == shell_id; });
}

/// The dialog runs outside the sandbox, so a confined command must not be able to choose its program.
bool Dialogs::could_be_replaced_from(const Prompt& prompt) const {
  if (!prompt.confined) return false;
  auto folders = registry_.workspace_of(prompt.shell_id);
  if (const auto& sandbox = registry_.config().sandbox)
    folders.insert(folders.end(), sandbox->writable.begin(), sandbox->writable.end());
  return std::ranges::any_of(
      folders, [&](const auto& folder) { return shell_registry::controls(folder, program_->path); });
}

void Dialogs::ask(Prompt prompt, Waiter waiter) {
  const std::string name = base::visible(program_->path.string());
  if (could_be_replaced_from(prompt))
    return waiter.then({Ending::Kind::failed, name + " is in a folder that sandboxed commands can write in"});

  auto open = std::ranges::find_if(open_, [&](const Open& other) {
    return other.prompt.shell_id == prompt.shell_id && other.prompt.number == prompt.number;
  });
  if (open == open_.end()) {
    for (std::string* text : {&prompt.command, &prompt.typed, &prompt.directory, &prompt.text})
      redact_(*text);
    try {
      open = open_.emplace(open, prompt, program_->launch(program_->path, prompt), environment_);
    } catch (const std::system_error& failure) {
      return waiter.then({Ending::Kind::failed, failure.what()});
    }
  }
  open->waiters.push_back(std::move(waiter));
  timer_.ring_by(Clock::now() + dialog_look_gap);
}

void Dialogs::look() {
  const auto now = Clock::now();
  // The waiters are told only after the walk over `open_`. A reply lets the next call start, and that call
  // may open a dialog.
  std::vector<std::pair<Waiter, Ending>> done;
  open_.remove_if([&](Open& open) {
    const auto is_cancelled = [](const Waiter& waiter) { return waiter.cancel.stop_requested(); };
    if (std::erase_if(open.waiters, is_cancelled) > 0 && open.waiters.empty()) return true;
    const auto ending = advance(open);
    std::erase_if(open.waiters, [&](const Waiter& waiter) {
      if (!ending && now < waiter.until) return false;
      done.emplace_back(waiter, ending.value_or(Ending{Ending::Kind::still_open}));
      return true;
    });
    return ending.has_value();
  });
  if (!open_.empty()) timer_.ring_by(now + dialog_look_gap);
  for (const auto& [waiter, ending] : done) waiter.then(ending);
}

std::optional<Dialogs::Ending> Dialogs::advance(Open& open) {
  using enum Ending::Kind;
  const auto exit = open.process.poll();
  if (!exit) {
    if (!registry_.still_asks(open.prompt)) return Ending{moved_on};
    return Clock::now() < open.expires ? std::nullopt : std::optional(Ending{expired});
  }
  const dialog::Response response = program_->response(*exit);
  if (response.kind == dialog::Response::Kind::closed) return Ending{closed};
  if (response.kind == dialog::Response::Kind::failed)
    return Ending{failed, base::visible(program_->path.string()) + " was run, but " + response.text};
  return Ending{registry_.answer(open.prompt, response.text) ? typed : moved_on};
}

}  // namespace server

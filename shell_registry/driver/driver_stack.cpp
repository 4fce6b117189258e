#include "shell_registry/driver/driver_stack.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// How long a launcher may run on after its shell has said that it is exiting, before the shell counts as
/// gone.
constexpr Duration exit_wait = std::chrono::seconds(2);
/// As ssh has it.
constexpr int connection_lost_code = 255;

/// They describe one connection, so a copy keeps its own.
constexpr std::array connection_variables{"SSH_AUTH_SOCK", "SSH_CLIENT",     "SSH_CONNECTION", "SSH_TTY",
                                          "SUDO_TTY",      "XDG_SESSION_ID", "DISPLAY",        "HOSTNAME"};

error::Failed no_shell_answered(const FarLink& link) {
  if (link.state() == FarLink::State::unsuitable) {
    return {
        "There is no shell there that can be driven, so nothing ran. It must be bash 4.4 or later, zsh or a "
        "POSIX sh, and have a terminal and stty. From a shell of another kind, start sh."};
  }
  if (link.facts().dialect != nullptr)
    return {"A shell answered there, but could not be set up, so nothing ran. Try again after starting sh."};
  return {
      "There was no shell that answered within " + base::seconds_text(FarLink::probe_limit) +
      " s, so nothing ran. The program may have taken a line of probe as input. If it is a shell other than "
      "bash, zsh or a POSIX sh, start sh in it."};
}

std::optional<int> end_of_command(const DriverEvent& event) {
  if (const auto* finished = std::get_if<event::Finished>(&event)) return finished->exit_code;
  if (const auto* exited = std::get_if<event::Exited>(&event)) return exited->exit_code;
  return std::nullopt;
}

}  // namespace

void DriverStack::enter() {
  assert(!probing() && depth() < max_depth);
  inner_.push_back(std::make_shared<Inner>(*innermost().process(), outermost_.spec(), loop_.now()));
}

const Via* DriverStack::via_for(std::size_t depth) const {
  return depth == 1 && outermost_.spec().via ? &*outermost_.spec().via : nullptr;
}

Outcome<ShellSpec> DriverStack::inner_spec(std::size_t depth) const {
  FarMachine& machine = inner_[depth - 1]->machine;
  const ShellSpec& outer = outermost_.spec();
  const FarFacts& facts = machine.link().facts();
  ShellSpec spec{.id = outer.id,
                 .name = outer.name,
                 .dialect = facts.dialect,
                 .program = facts.place,
                 .variables = fixed_variables(),
                 .requested = {connection_variables.begin(), connection_variables.end()},
                 .size = outer.size,
                 .load_rc = false,
                 .bash_habits = true,
                 .saves_after_hooks = outer.saves_after_hooks,
                 .startup_timeout = outer.startup_timeout,
                 .place = facts.place};
  // The launcher has chosen one that the far side knows.
  spec.variables.erase("TERM");
  const Via* via = via_for(depth);
  if (via == nullptr) return spec;

  for (const auto& [name, value] : via->variables) {
    spec.variables[name] = value;
    spec.requested.push_back(name);
  }
  if (!via->directory) return spec;
  auto directory = machine.resolve_directory(*via->directory, machine.current_directory());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  spec.directory = std::get<std::string>(std::move(directory));
  return spec;
}

Time DriverStack::advance(Time now) {
  Time wake = outermost_.advance(now);
  if (inner_.empty()) return wake;
  collect(0);
  for (std::size_t depth = 1; depth <= inner_.size(); ++depth) {
    const auto inner = inner_[depth - 1];
    if (inner->driver) {
      wake = std::min(wake, inner->driver->advance(now));
      // It has asked for all output so far, and is about to get it.
      if (inner->driver->behind()) wake = now;
      if (const auto& exiting = inner->driver->exiting()) {
        wake = std::min(wake, exiting->second + exit_wait);
        if (now >= exiting->second + exit_wait) unwind(depth - 1, exiting->first);
      }
    }
    wake = std::min(wake, inner->machine.link().advance(now));
    if (depth <= inner_.size()) pump(depth);
  }
  return wake;
}

void DriverStack::end(const std::function<void()>& done) {
  // Told to exit, since a shell in a container outlives a client that is merely killed.
  const bool told = !inner_.empty() && inner_.back()->started;
  if (told) inner_.back()->machine.link().hang_up();
  unwind(0, connection_lost_code);
  events_.clear();
  outermost_.end(done, told);
}

std::vector<DriverEvent> DriverStack::take_events() {
  if (inner_.empty() && events_.empty()) return outermost_.take_events();
  for (std::size_t level = 0; level <= depth(); ++level) collect(level);
  return std::exchange(events_, {});
}

/// Passes on the events of the driver at `depth`.
void DriverStack::collect(std::size_t depth) {
  for (DriverEvent& event : driver_at(depth).take_events()) {
    if (depth > inner_.size()) return;
    if (const auto* printed = std::get_if<event::Printed>(&event);
        printed != nullptr && depth < inner_.size()) {
      inner_[depth]->machine.link().feed(printed->bytes);
      pump(depth + 1);
      continue;
    }
    if (const auto exit_code = end_of_command(event)) unwind(depth, *exit_code);
    if (depth == 0 || inner_[depth - 1]->started || !on_start(depth, event))
      events_.push_back(std::move(event));
  }
}

/// Acts on what the link at `depth` has been fed.
void DriverStack::pump(std::size_t depth) {
  const auto inner = inner_[depth - 1];
  FarLink& link = inner->machine.link();
  if (link.state() == FarLink::State::lost || link.state() == FarLink::State::unsuitable)
    return inner->started ? unwind(depth - 1, connection_lost_code) : give_up(depth, no_shell_answered(link));
  if (!link.installed()) return;

  if (!inner->driver) {
    auto spec = inner_spec(depth);
    if (auto* error = std::get_if<Error>(&spec)) return give_up(depth, std::move(*error));
    inner->driver.emplace(inner->machine, loop_, std::get<ShellSpec>(std::move(spec)), pool_);
  }
  while (const std::size_t count = inner->driver->peek().bytes.size()) inner->driver->consume(count);
  collect(depth);
}

/// For the events of an inner shell that has not started yet. True if that has dealt with it.
bool DriverStack::on_start(std::size_t depth, const DriverEvent& event) {
  const auto inner = inner_[depth - 1];
  if (std::holds_alternative<event::Refused>(event)) give_up(depth, no_shell_answered(inner->machine.link()));
  const auto* started = std::get_if<event::Started>(&event);
  if (started == nullptr) return !std::holds_alternative<event::Printed>(event);

  const std::string& directory = inner->driver->spec().directory;
  if (!directory.empty() && !started->in_directory) {
    give_up(depth, error::BadDirectory{directory, "The shell could not enter it"});
    return true;
  }
  inner->started = true;
  if (via_for(depth) != nullptr) far_home_ = inner;
  events_.emplace_back(event::Entered{});
  return true;
}

void DriverStack::give_up(std::size_t depth, Error error) {
  if (inner_[depth - 1]->machine.link().installed()) inner_[depth - 1]->machine.link().hang_up();
  unwind(depth - 1, connection_lost_code);
  events_.emplace_back(event::NotEntered{std::move(error)});
}

/// Drops the shells within that at `depth`, innermost first.
void DriverStack::unwind(std::size_t depth, int exit_code) {
  for (; inner_.size() > depth; inner_.pop_back()) {
    Inner& inner = *inner_.back();
    FarLink& link = inner.machine.link();
    link.lose();
    if (!inner.started) {
      if (const auto held = link.read(); !held.empty())
        events_.emplace_back(event::Printed{std::string(held)});
      continue;
    }
    const bool before_command = inner.driver->plan().has_command() || link.has_queued_line();
    if (const auto& exiting = inner.driver->exiting()) exit_code = exiting->first;
    inner.driver->on_exit(exit_code);
    inner.driver->end({});
    events_.emplace_back(event::Left{link.facts().place, exit_code, before_command});
  }
}

}  // namespace shell_registry

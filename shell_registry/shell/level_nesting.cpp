// The part of Level that follows its command into another shell and out again: `inside` and `via`.

#include <algorithm>
#include <iterator>
#include <utility>

#include "shell_registry/shell/level.hpp"

namespace shell_registry {
namespace {

/// How long a launcher may run on after its shell has said that it is exiting, before the shell counts as
/// gone.
constexpr Duration exit_wait = std::chrono::seconds(2);
/// How long a shell that the caller says is at its prompt has to answer the probe. Any other gets the
/// start-up timeout, since what looks like a prompt may be part of a slow login.
constexpr Duration probe_limit = std::chrono::seconds(3);
/// How long it may take to tell an idle far shell to exit, and for it to do so.
constexpr Duration leaving_time = std::chrono::seconds(1);
/// The exit code that ssh gives for a lost connection.
constexpr int connection_lost_code = 255;

}  // namespace

bool Level::entering() const {
  return state_ == State::seeking || state_ == State::probing || (state_ == State::starting && spec().via);
}

std::shared_ptr<Command> Level::innermost_command() const {
  const auto inner = state_ == State::hosting ? inner_->innermost_command() : nullptr;
  return inner ? inner : command_;
}

Level* Level::base() {
  if (!spec().via) return this;
  return state_ == State::probing ? nullptr : inner_.get();
}

void Level::copy_state(CopySource source) {
  if (base() != nullptr) return base()->driver_.restore(std::move(source));
  copy_source_ = std::move(source);
}

std::shared_ptr<const SavedState> Level::saved_state() {
  return base() != nullptr ? base()->driver_.plan().saved() : copy_source_.saved;
}

void Level::seek_inner() {
  using enum error::NotEntered::Cause;
  auto& failure = commons_.entry_failure;
  if (lingers()) {
    failure = error::InnerShellGone{far_->link().facts().place};
  } else if (depth_ == max_depth) {
    failure = error::OverLimit{error::OverLimit::What::nesting, max_depth};
  } else if (!command_->tty || file_work_ || state_ == State::starting) {
    failure = error::NotEntered{command_->tty ? busy : no_terminal};
  } else {
    failure.reset();
    search_ = {.began = commons_.loop.now(), .vouched_for = true};
    state_ = State::seeking;
  }
}

Time Level::seek_prompt(Time now) {
  if (!command_->begun || driver_.stopping()) return Time::max();
  auto progress = search_.look(commons_.console, tty(), now, spec().startup_timeout);
  if (const auto* next_look = std::get_if<Time>(&progress)) return *next_look;
  if (auto* failure = std::get_if<error::NotEntered>(&progress)) {
    fail_entry(std::move(*failure));
  } else {
    const FarLink::Limits limits{.probe = search_.vouched_for ? probe_limit : spec().startup_timeout,
                                 .answer = spec().startup_timeout,
                                 .grace = spec().grace};
    far_ = std::make_unique<FarMachine>(*driver_.process(), commons_.loop, spec().size, limits);
    state_ = State::probing;
  }
  return now;
}

Time Level::advance_inner(Time now) {
  Time wake = inner_ ? inner_->advance(now) : Time::max();
  if (const auto exiting = inner_ && !lingers() ? inner_->driver_.exiting() : std::nullopt) {
    // A shell with jobs gets the grace as well, since its EXIT trap runs before it says that it lingers.
    const Time gone = exiting->at + exit_wait + (far_->link().jobs().has_jobs() ? spec().grace : Duration());
    wake = std::min(wake, gone);
    if (now >= gone) {
      unwind(exiting->exit_code);
      return now;
    }
  }
  wake = std::min(wake, far_->link().advance(now));
  tend_inner();
  return wake;
}

/// Acts on what the link has been fed.
void Level::tend_inner() {
  FarLink& link = far_->link();
  if (link.broken() && state_ == State::hosting) return void(unwind(connection_lost_code));
  if (link.broken() && state_ == State::probing) return give_up(link.failure());
  if (link.broken() || !link.installed()) return;

  if (!inner_) {
    auto inner_spec = far_->spec_within(spec());
    if (auto* error = std::get_if<Error>(&inner_spec)) return give_up(std::move(*error));
    inner_ = std::make_unique<Level>(*far_, std::get<ShellSpec>(std::move(inner_spec)), commons_, depth_ + 1);
  }
  while (const std::size_t count = inner_->driver_.peek().bytes.size()) inner_->consume(count);
  if (state_ == State::hosting && lingers())
    return void(part_with_inner(inner_->unwind(connection_lost_code)));
  if (state_ != State::probing || inner_->state_ == State::starting) return;
  if (!inner_->failure_) return host();
  give_up(std::holds_alternative<error::BadDirectory>(*inner_->failure_) ? *inner_->failure_
                                                                         : link.failure());
}

void Level::host() {
  state_ = State::hosting;
  commons_.entry_failure.reset();
  lift_timeout();
  command_->showed_prompt = false;
  command_->is_launcher = true;
  commons_.intake.notify(&Observer::on_output, "\r\n");
  if (!spec().via) {
    command_->output->finish();
    commons_.console.end_command(tty());
    return;
  }
  command_->end_is_news = command_->asked_at.has_value();
  finish(CommandStatus::completed, 0);
  if (!copy_source_.id.empty()) copy_state(std::exchange(copy_source_, {}));
}

void Level::give_up(Error error) {
  if (far_->link().installed()) far_->link().hang_up();
  unwind(connection_lost_code);
  fail_entry(std::move(error));
}

void Level::fail_entry(Error error) {
  commons_.entry_failure = error;
  if (!spec().via) {
    state_ = State::running;
  } else if (!std::exchange(search_.vouched_for, false)) {
    // Only a search that nobody vouched for fails the shell. Otherwise the launcher's question may have been
    // taken for a prompt, and can still be answered.
    fail(std::move(error));
  }
}

void Level::fail_entry_by_exit(int exit_code) {
  using enum error::NotEntered::Cause;
  if (!entering()) return;
  search_.vouched_for = false;
  fail_entry(error::NotEntered{.cause = spec().via ? launcher_ended : command_ended,
                               .exit_code = exit_code,
                               .screen = commons_.console.terminal().text()});
}

/// Takes down the levels within this one, whose connection has gone. Returns `exit_code`, or the one that
/// they gave themselves.
int Level::unwind(int exit_code) {
  if (!linked()) return exit_code;
  if (inner_) exit_code = inner_->unwind(exit_code);
  FarLink& link = far_->link();
  link.lose();
  if (state_ == State::probing) {
    if (const auto held = link.read(); !held.empty()) commons_.intake.take(Intake::Source::terminal, held);
    drop_inner();
    state_ = State::seeking;
    return exit_code;
  }
  if (state_ == State::hosting) return part_with_inner(exit_code);

  // The inner shell has lingered, and has listed its jobs for the last time.
  inner_->jobs_.drop_ended(inner_->driver_.process()->tree(), commons_.loop.now());
  inner_->end(exit_code, {});
  spec().via ? end(exit_code, {}) : drop_inner();
  return exit_code;
}

/// The inner level takes no more commands, though it stays while its process lingers. Returns as `unwind`
/// does.
int Level::part_with_inner(int exit_code) {
  const FarLink& link = far_->link();
  const std::string place = link.facts().place;
  const auto cut_short = inner_->command_;
  if (cut_short && !cut_short->begun && (inner_->driver_.plan().has_command() || link.has_queued_line()))
    cut_short->refusal = error::InnerShellGone{place};
  if (const auto& exiting = inner_->driver_.exiting()) exit_code = exiting->exit_code;
  inner_->driver_.on_exit(exit_code);
  inner_->handle_events();
  state_ = State::running;
  if (spec().via) {
    exit(exit_code);
    return exit_code;
  }

  if (!lingers()) drop_inner();
  commons_.notes.emplace_back(note::InnerShellEnded{place, lingers()});
  commons_.inner_exit_reported_at.reset();
  // If an inner command was cut short, its crash is the news, and the launcher's end would only repeat it.
  command_->end_is_news = !cut_short || lingers();
  commons_.intake.resume(command_);
  return exit_code;
}

/// How long the innermost shell may need to exit, once it has been told to. Nothing if there is none within.
std::optional<Duration> Level::inner_time_to_exit() {
  if (state_ != State::hosting && !lingers()) return std::nullopt;
  Level& last = innermost();
  // The far shell gives its jobs the grace before it exits.
  if (last.lingers() || last.has_jobs()) return spec().grace + leaving_time;
  const bool may_save =
      last.command_ ? !last.asks() && !last.file_work_ : last.driver_.plan().may_have_exit_trap();
  return may_save ? std::max(spec().grace, leaving_time) : leaving_time;
}

/// Tells the innermost shell to exit. One in a container outlives a client that is merely killed.
void Level::hang_up_inner(int exit_code) {
  if (!linked()) return;
  const bool hosts = state_ == State::hosting;
  const bool probes = state_ == State::probing;
  if (!probes && inner_->state_ != State::hosting) far_->link().hang_up();
  // The levels within type through this link, so it must outlast their last words.
  if (hosts) inner_->hang_up_inner(exit_code);
  far_->link().lose();
  if (inner_) inner_->end(exit_code, {});
  if (probes || !spec().via) drop_inner();
  state_ = State::running;
}

std::vector<std::string> Level::lasting_jobs() {
  auto names = inner_ ? inner_->lasting_jobs() : std::vector<std::string>();
  if (driver_.process() != nullptr)
    std::ranges::move(driver_.process()->tree().lasting_jobs(), std::back_inserter(names));
  return names;
}

void Level::drop_inner() {
  inner_.reset();
  far_.reset();
}

}  // namespace shell_registry

#include "shell_registry/driver/shell_driver.hpp"

#include <algorithm>
#include <charconv>
#include <random>
#include <system_error>
#include <utility>

#include "base/posix/private_files.hpp"

namespace shell_registry {
namespace {

/// A step that takes longer has the recovery line queued behind it, in case its end mark never comes.
constexpr Duration recover_after = std::chrono::milliseconds(20);
/// A step that has not begun is behind the previous one's prompt hooks, which get this long to finish.
constexpr Duration hook_grace = std::chrono::seconds(1);
constexpr int max_attempts = 3;
constexpr int interrupted_code = 130;

/// Digits only, since a terminal can be set to change the case of letters.
std::string make_nonce() {
  std::random_device random;
  return "7" + std::to_string(std::uniform_int_distribution<std::uint64_t>()(random));
}

std::string_view take_field(std::string_view& fields) {
  const std::string_view field = fields.substr(0, fields.find(';'));
  fields.remove_prefix(std::min(field.size() + 1, fields.size()));
  return field;
}

int take_number(std::string_view& fields) {
  const std::string_view field = take_field(fields);
  int number = -1;
  std::from_chars(field.data(), field.data() + field.size(), number);
  return number;
}

}  // namespace

ShellDriver::ShellDriver(Host& host, ShellSpec spec, Listener& listener)
    : host_(host), spec_(std::move(spec)), listener_(listener), directory_(spec_.directory) {
  launch();
}

void ShellDriver::launch() {
  Variables variables = spec_.variables;
  variables.merge(inherited_variables());
  variables["PWD"] = spec_.directory;
  variables[std::string(Dialect::script_variable)] = spec_.dialect->script();
  Launch launch{.program = spec_.program,
                .arguments = spec_.dialect->startup_arguments(spec_.load_rc),
                .directory = spec_.directory,
                .cols = spec_.size.cols,
                .rows = spec_.size.rows,
                .writable = spec_.writable,
                .terminal_input = spec_.dialect->needs_terminal_input()};
  std::ranges::move(spec_.dialect->arguments(spec_.program), std::back_inserter(launch.arguments));
  for (const auto& [name, value] : variables)
    launch.environment.push_back(std::string(name).append("=").append(value));

  nonce_ = make_nonce();
  scanner_.emplace(nonce_);
  pty_ = &host_.spawn(launch, *this);
  pty_->control(spec_.dialect->start({nonce_, pty_->device(), spec_.load_rc}));
  start_deadline_ = host_.now() + spec_.startup_timeout;
}

void ShellDriver::fail_to_start(const std::string& cause) {
  end({});
  if (!spec_.load_rc) return listener_.on_refused(error::NoIntegration{spec_.program, cause});

  spec_.load_rc = loaded_ = false;
  rc_abandoned_ = true;
  sent_.reset();
  exit_code_.reset();
  try {
    launch();
  } catch (const std::system_error& failure) {
    listener_.on_refused(error::NoIntegration{spec_.program, failure.what()});
  }
}

void ShellDriver::end(const std::function<void()>& done) {
  if (pty_ != nullptr) return std::exchange(pty_, nullptr)->end(done);
  if (done) done();
}

void ShellDriver::run(std::string command, const std::optional<std::string>& directory) {
  if (directory) {
    steps_.push_back({Step::Kind::change_directory, spec_.dialect->change_directory(*directory), *directory});
  }
  steps_.push_back({Step::Kind::command, std::move(command)});
}

void ShellDriver::stop(Time now) {
  if (escalation_) return;
  const bool unsent = !steps_.empty();
  steps_.clear();
  if (unsent) return listener_.on_finished(interrupted_code);
  if (!running_command()) return;

  if (!sent_->begun) write_command_file({});
  next_escalation_ = sent_->begun ? now : now + hook_grace;
  escalation_.emplace(next_escalation_);
}

Time ShellDriver::advance(Time now) {
  if (pty_ == nullptr) return Time::max();
  if (!started_ && (exit_code_ || now >= start_deadline_)) {
    fail_to_start(exit_code_ ? "it exited with code " + std::to_string(*exit_code_)
                             : "it did not answer in time");
    return now;
  }
  if (exit_code_) {
    escalation_.reset();
    listener_.on_exited(*exit_code_);
    return Time::max();
  }

  const Time wake = escalation_ ? escalate(now) : Time::max();
  if (started_ && !sent_ && !steps_.empty()) {
    send(std::move(steps_.front()), 1, now);
    steps_.pop_front();
  }
  if (sent_ && now >= sent_->recover_at) {
    pty_->control(spec_.dialect->recover(sent_->number));
    // The late signal that made the shell drop a step can take this line too.
    sent_->recover_again_after *= 2;
    sent_->recover_at = sent_->begun ? Time::max() : now + sent_->recover_again_after;
  }
  return std::min({wake, sent_ ? sent_->recover_at : Time::max(), started_ ? Time::max() : start_deadline_});
}

void ShellDriver::send(Step step, int attempts, Time now) {
  // Our own steps leave the options off, and waiting for the next command.
  const bool command = step.kind == Step::Kind::command;
  const std::string text = spec_.dialect->command_file(step.text, command ? options_ : "");
  sent_ = {.step = std::move(step),
           .number = ++step_count_,
           .attempts = attempts,
           .recover_at = now + recover_after};
  pty_->reset();
  pty_->begin_command();
  pty_->control(spec_.dialect->run(
      {sent_->number, pty_->device(), write_command_file(text), text, std::exchange(signalled_, false)}));
}

std::optional<std::string> ShellDriver::write_command_file(std::string_view text) {
  try {
    auto file = host_.private_folder(spec_.id) / "command";
    // A shell that has it open must not see half a command, nor one that is about to open it no file.
    (text.empty() ? base::replace_private_file : base::write_private_file)(file, text);
    return file;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

void ShellDriver::finish_step(Time now) {
  SentStep sent = *std::exchange(sent_, std::nullopt);
  // A late signal can make the shell drop a line unread. Nothing of it ran, so it can be sent again.
  if (!sent.begun && sent.attempts < max_attempts) return send(std::move(sent.step), sent.attempts + 1, now);

  switch (sent.step.kind) {
    case Step::Kind::setup:
      started_ = true;
      pty_->finish_startup();
      return listener_.on_started(rc_abandoned_);
    case Step::Kind::change_directory:
      if (*sent.exit_code == 0 || steps_.empty()) return;
      steps_.clear();
      return listener_.on_refused(error::BadDirectory{sent.step.target, "The shell could not enter it"});
    case Step::Kind::command:
      if (!sent.begun) return listener_.on_refused(error::Failed{"The shell no longer takes commands."});
      return listener_.on_finished(*sent.exit_code);
  }
}

Time ShellDriver::escalate(Time now) {
  if (now < next_escalation_) return next_escalation_;
  const bool again = std::exchange(signalled_, true);
  const auto progress = escalation_->step(*pty_, now, sent_->exit_code.has_value());
  if (progress == Escalation::Progress::alerted) {
    if (const auto keys = spec_.dialect->interrupt_keys(); !keys.empty() && !pty_->modes().canonical) {
      // Not with the first signal: a read that ends before the shell acts on it lets the line go on.
      if (again) pty_->type(keys);
    } else if (sent_->recover_at == Time::max()) {
      // The command may have left the terminal in a state that holds marks back.
      pty_->reset();
    }
    sent_->recover_at = now + recover_after;
  }
  if (progress == Escalation::Progress::alerted || progress == Escalation::Progress::working) {
    return next_escalation_ = now + Escalation::tick;
  }
  if (progress == Escalation::Progress::shell_killed) {
    listener_.on_notice(notice::ShellKilled{});
    return next_escalation_ = Time::max();
  }

  if (!escalation_->beyond_reach().empty())
    listener_.on_notice(notice::Unstoppable{escalation_->beyond_reach()});
  escalation_.reset();
  if (progress == Escalation::Progress::done) {
    pty_->drain();
    sent_.reset();
    listener_.on_finished(interrupted_code);
  }
  return Time::max();
}

void ShellDriver::look_up_directory() {
  if (pty_ != nullptr && started_) directory_ = pty_->directory(directory_);
}

void ShellDriver::on_bytes(std::string_view bytes) {
  scanner_->feed(bytes, *this);
}

void ShellDriver::on_exit(int exit_code) {
  scanner_->flush(*this);
  exit_code_ = exit_code;
}

void ShellDriver::on_text(std::string_view bytes) {
  if (abandoning_) bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
  if (bytes.empty()) return;
  abandoning_ = false;
  listener_.on_output(bytes);
}

void ShellDriver::on_mark(std::string_view payload) {
  const std::string_view kind = take_field(payload);
  if (kind == "S" && !loaded_) return on_loaded(payload);
  if (!sent_ || sent_->exit_code) return;
  if (kind == "A") {
    abandoning_ = true;
    sent_->recover_at = host_.now() + recover_after;
  }
  if (take_number(payload) != sent_->number) return;

  if (kind == "E") return on_step_ended(payload);
  if (kind != "B" || std::exchange(sent_->begun, true) || !running_command()) return;
  abandoning_ = false;
  if (escalation_) escalation_.emplace(next_escalation_ = host_.now());
  listener_.on_began();
}

void ShellDriver::on_loaded(std::string_view path) {
  loaded_ = true;
  Variables variables = spec_.variables;
  Variables inherited = inherited_variables();
  variables["PATH"] = merge_path(path, variables.contains("PATH") ? variables["PATH"] : inherited["PATH"]);
  if (variables["PATH"] == path) variables.erase("PATH");

  std::string setup;
  for (const auto& [name, value] : variables) setup += spec_.dialect->set_variable(name, value);
  send({Step::Kind::setup, setup + spec_.dialect->change_directory(spec_.directory)}, 1, host_.now());
}

void ShellDriver::on_step_ended(std::string_view fields) {
  // A Ctrl-C may still be on its way to the shell, which answers one with a line break.
  abandoning_ = escalation_.has_value();
  sent_->exit_code = take_number(fields);
  const std::string_view options = take_field(fields);
  if (running_command() && sent_->begun) options_ = options;
  if (fields != directory_) directory_ = pty_->directory(fields.empty() ? directory_ : std::string(fields));
  // At once, because what follows the mark is no longer the command's.
  if (escalation_) {
    next_escalation_ = host_.now();
  } else {
    finish_step(host_.now());
  }
}

}  // namespace shell_registry

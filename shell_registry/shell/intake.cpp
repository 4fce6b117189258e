#include "shell_registry/shell/intake.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "shell_registry/secrets/variables.hpp"

namespace shell_registry {

Intake::Intake(const ShellSpec& spec, std::shared_ptr<Secrets> secrets, const EventLoop& loop,
               Console& console, History& history, const Observers& observers)
    : shell_id_(spec.id),
      secrets_(std::move(secrets)),
      loop_(loop),
      console_(console),
      history_(history),
      observers_(observers) {
  if (!secrets_) return;
  terminal_.redactor.emplace(*secrets_);
  pipe_.redactor.emplace(*secrets_);
  const auto learn = [this](const Variables& variables) {
    for (const auto& [name, value] : variables) secrets_->learn(name, value);
  };
  learn(spec.inherited);
  learn(spec.variables);
  if (spec.via) learn(spec.via->variables);
}

void Intake::begin(const std::shared_ptr<Command>& command) {
  flush();
  resume(command);
  if (!command->tty) pipe_.writer = command;
  notify(&Observer::on_command, command->text);
}

void Intake::resume(const std::shared_ptr<Command>& command) {
  terminal_.writer = command;
  console_.begin_command(loop_.now());
}

void Intake::take(Source source, std::string_view bytes) {
  auto& redactor = (source == Source::pipe ? pipe_ : terminal_).redactor;
  pass_on(source, redactor ? redactor->filter(bytes, loop_.now()) : bytes);
}

Time Intake::advance(Time now) {
  if (!secrets_) return Time::max();
  // The end of a prompt is let through at once. But a wait that is uncertain may be ssh between two packets,
  // in the middle of a secret.
  const auto& wait = console_.wait();
  const Duration hold = !wait ? Duration() : wait->certain ? hold::longest : hold::a_while;
  const bool printed = pass_on(Source::terminal, terminal_.redactor->release(now, hold));
  const bool piped = pass_on(Source::pipe, pipe_.redactor->release(now));
  return printed || piped ? now : std::min(terminal_.redactor->due(), pipe_.redactor->due());
}

void Intake::flush() {
  if (secrets_) {
    pass_on(Source::terminal, terminal_.redactor->finish());
    pass_on(Source::pipe, pipe_.redactor->finish());
  }
  pass_on(Source::terminal, console_.stop_hiding());
  if (!terminal_.writer) return;
  if (std::exchange(return_held_, false)) history_.write(*terminal_.writer, "\r", loop_.now());
  if (Terminal& terminal = console_.terminal(); terminal.on_alternate_screen())
    terminal_.writer->output->keep_alternate_screen(terminal.alternate_text());
}

bool Intake::pass_on(Source source, std::string_view bytes) {
  if (!bytes.empty()) source == Source::pipe ? show_piped(bytes) : show_printed(bytes);
  return !bytes.empty();
}

void Intake::show_printed(std::string_view bytes) {
  const auto [shown, cursor_row] = console_.show(bytes, loop_.now());
  if (!terminal_.writer) return;
  Command& command = *terminal_.writer;
  history_.write(command, command.tty ? shown : std::string_view(without_added_returns(shown)), loop_.now());
  if (cursor_row) command.output->align(*cursor_row);
  notify(&Observer::on_output, shown);
}

std::string Intake::without_added_returns(std::string_view bytes) {
  std::string text = (return_held_ ? "\r" : "") + std::string(bytes);
  return_held_ = text.ends_with('\r');
  if (return_held_) text.pop_back();
  return base::replace_all(text, "\r\n", "\n");
}

void Intake::show_piped(std::string_view bytes) {
  if (!pipe_.writer) return;
  history_.write(*pipe_.writer, bytes, loop_.now());
  const std::string shown = base::replace_all(bytes, "\n", "\r\n");
  if (pipe_.writer == terminal_.writer) console_.show_piped(shown, loop_.now());
  notify(&Observer::on_output, shown);
}

void Intake::learn_secrets(const Dialect& dialect, const SavedState& saved) {
  if (!secrets_ || !saved.state || saved.state->variables == learnt_variables_) return;
  learnt_variables_ = saved.state->variables;
  for (const auto& [name, statement] : dialect.state().declarations(*learnt_variables_, names_secret))
    secrets_->learn(name, declared_value(name, statement));
}

std::string Intake::redact(std::string_view text) {
  if (!secrets_) return std::string(text);
  secrets_->learn_assignments(text);
  return redacted(*secrets_, text);
}

}  // namespace shell_registry

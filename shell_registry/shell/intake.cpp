#include "shell_registry/shell/intake.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "shell_registry/output/echo.hpp"
#include "shell_registry/secrets/variables.hpp"

namespace shell_registry {
namespace {

/// Reading more variables than this would hold up the loop.
constexpr std::size_t large_variables_bytes = std::size_t{1} << 20;
constexpr Duration learning_poll = std::chrono::milliseconds(5);

}  // namespace

Intake::Intake(const ShellSpec& spec, std::shared_ptr<Secrets> secrets, const EventLoop& loop,
               Console& console, History& history, const Observers& observers)
    : shell_id_(spec.id),
      secrets_(std::move(secrets)),
      loop_(loop),
      console_(console),
      history_(history),
      observers_(observers) {
  if (!secrets_) return;
  terminal_.redactor.emplace(*secrets_, Medium::terminal);
  pipe_.redactor.emplace(*secrets_, Medium::pipe);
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
  if (source == Source::terminal) {
    if (const auto input = far_input_.prove(bytes)) notify(&Observer::on_input, *input);
    for (auto echo = persons_echo_.find(bytes); !echo.empty(); echo = persons_echo_.find(bytes)) {
      filter(source, {bytes.begin(), echo.begin()});
      mask_echo(echo);
      bytes = {echo.end(), bytes.end()};
    }
  }
  filter(source, bytes);
}

void Intake::mask_echo(std::string_view echo) {
  if (secrets_) pass_on(Source::terminal, terminal_.redactor->release(loop_.now(), hold::a_while));
  const std::string mask(base::utf8::count(echo), '*');
  const std::string_view shown = show_printed(mask);
  if (terminal_.writer) notify(&Observer::on_echo, shown, echo);
}

void Intake::filter(Source source, std::string_view bytes) {
  auto& redactor = (source == Source::pipe ? pipe_ : terminal_).redactor;
  pass_on(source, redactor ? redactor->filter(bytes, loop_.now()) : bytes);
}

Time Intake::advance(Time now) {
  if (!secrets_) return Time::max();
  // The redactor holds back what may be the start of a secret. If the program surely waits for input, that is
  // the end of its prompt, and is let through at once. But a wait that is uncertain may be ssh between two
  // packets, in the middle of a secret.
  const auto& wait = console_.wait();
  const Duration hold = !wait ? Duration() : wait->certain ? hold::longest : hold::a_while;
  const bool printed = pass_on(Source::terminal, terminal_.redactor->release(now, hold));
  const bool piped = pass_on(Source::pipe, pipe_.redactor->release(now));
  if (printed || piped) return now;
  return std::min({terminal_.redactor->due(), pipe_.redactor->due(),
                   learning_.is_open() ? now + learning_poll : Time::max()});
}

void Intake::flush() {
  persons_lines_.finish(learn_typed());
  persons_echo_ = {};
  far_input_ = {};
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
  if (bytes.empty()) return false;
  if (source == Source::pipe) {
    show_piped(bytes);
  } else if (const std::string_view shown = show_printed(bytes); terminal_.writer) {
    notify(&Observer::on_output, shown);
  }
  return true;
}

std::string_view Intake::show_printed(std::string_view bytes) {
  const auto [shown, cursor_row] = console_.show(bytes, loop_.now());
  if (!terminal_.writer) return shown;
  Command& command = *terminal_.writer;
  history_.write(command, command.tty ? shown : std::string_view(without_added_returns(shown)), loop_.now());
  if (cursor_row) command.output->align(*cursor_row);
  return shown;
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
  if (!secrets_ || !learning_.finish() || !saved.state || saved.state->variables == learnt_variables_) return;
  learnt_variables_ = saved.state->variables;
  learning_.start(learnt_variables_->size() > large_variables_bytes,
                  [this, format = &dialect.state(), variables = learnt_variables_] {
                    return [this, variables, found = format->declarations(*variables, names_secret)] {
                      for (const auto& [name, statement] : found)
                        secrets_->learn(name, declared_value(name, statement));
                    };
                  });
}

bool Intake::has_more_to_learn(const SavedState& saved) const {
  return secrets_ && (saved.pending || learning_.is_open());
}

std::string Intake::redact(std::string_view text) {
  if (!secrets_) return std::string(text);
  secrets_->learn_assignments(text);
  return redacted(*secrets_, text);
}

void Intake::on_input(std::string_view keys, std::string shown, const TerminalModes& modes) {
  if (!modes.relayed || base::trim(Echo::text_of_keys(keys)).empty())
    return notify(&Observer::on_input, shown);
  far_input_.add(keys, std::move(shown));
}

void Intake::on_persons_keys(std::string_view keys, bool hidden, const TerminalModes& modes) {
  persons_lines_.type(keys, hidden, learn_typed());
  // To an editor, keys are commands, and what it draws next is not their echo.
  if (modes.echo || !console_.terminal().on_alternate_screen()) persons_echo_.expect(keys, modes.echo);
}

TypedLines::OnLine Intake::learn_typed() const {
  return [this](std::string_view line, bool hidden) {
    if (secrets_) secrets_->learn_typed(line, hidden);
  };
}

}  // namespace shell_registry

#include "shell_registry/host/windows/console_tty.hpp"

#include <utility>

#include "base/strings.hpp"

namespace shell_registry {

using Direction = Pipe::Direction;

ConsoleTty::ConsoleTty(AsioLoop& loop, const base::Job& job, Size size, ConsoleKeeper::Start start)
    : loop_(loop),
      keys_(loop, Direction::out),
      screen_(loop, Direction::in, waker()),
      console_(size, keys_.open_other_end(), screen_.open_other_end()),
      helper_(loop, Direction::both, waker()),
      moves_(size) {
  start.console = console_.get();
  if (!console_.passes_output_on()) {
    start.output = streams_.emplace(loop, Direction::in, waker()).name();
    // A pipe has no size, and Python would hold back what it writes to one.
    start.environment.emplace("COLUMNS", std::to_string(size.cols));
    start.environment.emplace("LINES", std::to_string(size.rows));
    start.environment.emplace("PYTHONUNBUFFERED", "1");
  }
  keeper_ = std::make_unique<ConsoleKeeper>(loop, job, std::move(start));
}

std::function<void()> ConsoleTty::waker() {
  return [this] {
    has_news_ = true;
    loop_.wake();
  };
}

std::size_t ConsoleTty::take_turn() {
  return std::exchange(has_news_, false) ? Pipe::capacity : 0;
}

std::string_view ConsoleTty::read() {
  if (const std::string_view answers = helper_.read(); !answers.empty()) return answers;
  text_.clear();
  if (!streams_) {
    moves_.write(screen_.read(), text_);
    return text_;
  }
  // The echo of a line is painted before the program gets it. So all echo that came before these bytes has
  // been read when they are.
  const std::size_t written = streams_->waiting();
  do painted_.write(screen_.read(), text_);
  while (screen_.waiting() > 0 && text_.size() < Pipe::capacity);
  // As a console would, start each line at the margin.
  for (const char byte : streams_->read(written)) {
    if (std::exchange(last_written_, byte) != '\r' && byte == '\n') text_ += '\r';
    text_ += byte;
  }
  return text_;
}

std::size_t ConsoleTty::type(std::string_view bytes) {
  const bool is_for_helper = helper_.is_connected();
  Pipe& pipe = is_for_helper ? helper_ : keys_;
  if (pipe.backlog() >= Pipe::capacity) return 0;
  bytes = bytes.substr(0, Pipe::capacity);
  if (is_for_helper) {
    pipe.write(bytes);
  } else if (bytes.starts_with('\3') && streams_) {
    keeper_->send(ConsoleKeeper::Order::press_ctrl_c);
    return 1;
  } else {
    if (streams_) bytes = bytes.substr(0, bytes.find('\3'));
    // To a console, a newline is Ctrl-J, and ends no line.
    const bool is_relayed = modes().value_or(TerminalModes{}).relayed;
    pipe.write(is_relayed ? bytes : base::replace_all(base::replace_all(bytes, "\r\n", "\r"), "\n", "\r"));
  }
  return bytes.size();
}

std::optional<TerminalModes> ConsoleTty::modes() const {
  const auto& report = keeper_->look();
  if (!report) return std::nullopt;
  const auto has = [&](DWORD flag) { return (report->input_mode & flag) != 0; };
  return {{.canonical = has(ENABLE_LINE_INPUT),
           .echo = has(ENABLE_ECHO_INPUT),
           .end_of_file = '\x1a',
           .relayed = has(ENABLE_VIRTUAL_TERMINAL_INPUT) && !has(ENABLE_PROCESSED_INPUT)}};
}

void ConsoleTty::interrupt() {
  // The key also ends a read of the console, but it is an event only for a program that has not asked for it.
  const auto& report = keeper_->report();
  if (!streams_ && report && (report->input_mode & ENABLE_PROCESSED_INPUT) != 0) return keys_.write("\3");
  keeper_->send(ConsoleKeeper::Order::interrupt);
}

void ConsoleTty::end_read() {
  // Not an empty line, which would accept a question's default answer.
  keys_.write("\x1a\r");
}

}  // namespace shell_registry

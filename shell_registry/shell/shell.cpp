#include "shell_registry/shell/shell.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/utf8.hpp"
#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

/// How long one shell's output may keep the others, and the calls, waiting.
constexpr Duration turn_time = std::chrono::milliseconds(2);
/// An internal step that takes longer may be asking a question.
constexpr Duration internal_step_time = std::chrono::milliseconds(20);
/// A shell rests this long between looks for each other shell that is being looked at. It is several times
/// what a look takes, so the looks use only a share of our time, however many shells there are.
constexpr Duration rest_for_each_look = std::chrono::milliseconds(1);
constexpr std::size_t kept_typed_characters = 200;

bool types_tab(const InputRequest& request, bool pastes) {
  const auto has_tab = [](const std::string& text) { return text.find('\t') != std::string::npos; };
  return (!pastes && has_tab(request.text)) || std::ranges::any_of(request.keys, [&](const Key& key) {
           return key.normal.size() > 1 && has_tab(key.normal);
         });
}

}  // namespace

Shell::Shell(Host& host, const StallFreeLoop& loop, const ShellSpec& spec, const Config& config,
             const Observers& observers, TextPool& pool)
    : observers_(observers),
      commons_{.loop = loop,
               .pool = pool,
               .console = Console(spec.size),
               .history = History([&files = host.files(), id = spec.id] { return files.folder(id); },
                                  config.max_spool_bytes, spec.size),
               .intake = Intake(spec, config.secrets, loop, commons_.console, commons_.history, observers),
               .max_memory_bytes = config.max_memory_bytes},
      root_(host.machine(), spec, commons_) {
  commons_.console.begin_command(commons_.loop.now());
}

const ShellDriver& Shell::location() {
  return (root_.state() == Level::State::ended && root_.base() != nullptr ? *root_.base() : level()).driver();
}

bool Shell::is_briefly_busy() {
  const auto& work = level().file_work();
  return work && work->will_end_soon(level().command()->age(commons_.loop.real_now()));
}

std::optional<Error> Shell::send(const InputRequest& request) {
  assert(level().takes_input());
  Console& console = commons_.console;
  const bool hidden = request.secret || console.hides_input(level().tty());
  const bool takes_pastes = console.terminal().takes_pastes();
  const bool pastes = request.paste && takes_pastes && !request.text.empty();
  if (pastes && request.text.find(paste_end) != std::string::npos)
    return error::BadRequest{error::BadRequest::Fault::unpastable_input};
  std::vector<std::string> pieces{pastes ? bracketed_paste(request.text) : request.text};
  for (const Key& key : request.keys) pieces.push_back(console.terminal().encode(key));
  std::string typed;
  for (const std::string& piece : pieces) typed += piece;

  if (!console.type(std::move(pieces), commons_.loop.now()))
    return error::OverLimit{error::OverLimit::What::queued_input_bytes, InputQueue::max_queued};
  level().command()->has_matched = false;
  if (request.paste && !takes_pastes) commons_.notes.emplace_back(note::NotPasted{});
  if (takes_pastes && types_tab(request, pastes)) commons_.notes.emplace_back(note::TabTyped{});

  std::string shown = commons_.intake.redact(typed);
  const TerminalModes modes = level().tty().modes().value_or(TerminalModes{});
  level().command()->output->expect_echo(hidden ? "" : shown, console.terminal().alternate_text());
  std::string& so_far = level().command()->typed;
  so_far = base::utf8::last(so_far + (hidden ? "(hidden)" : shown), kept_typed_characters);
  if (hidden && !modes.hides_input()) console.hide_echo_of(shown);
  if (!hidden) commons_.intake.on_input(typed, std::move(shown), modes);
  return std::nullopt;
}

bool Shell::type(std::string_view bytes) {
  // Read what has been printed already, so that it is not taken for the echo of these keys.
  catch_up();
  if (!level().takes_input()) return false;
  level().lift_timeout();
  person_waits_until_ = commons_.loop.now() + hold::a_while;
  if (!commons_.console.type({std::string(bytes)}, commons_.loop.now())) return false;
  const Tty& tty = level().tty();
  commons_.intake.on_persons_keys(bytes, commons_.console.hides_input(tty),
                                  tty.modes().value_or(TerminalModes{}));
  return true;
}

void Shell::close(const std::function<void()>& done) {
  catch_up();
  root_.close(done);
  commons_.console = Console(Size{});  // Frees the screen's memory.
  if (state_ == State::open) commons_.intake.notify(&Observer::on_closed);
  if (state_ != State::archived) state_ = State::closed;
}

void Shell::archive() {
  close({});
  commons_.history.move_to_disk();
  state_ = State::archived;
}

void Shell::receive(bool scheduled) {
  ShellProcess* process = root_.driver().process();
  if (process == nullptr) return;
  const std::size_t turn = process->tty().take_turn();
  const bool piped = process->pipe().take_turn();
  const bool behind = root_.driver().behind();
  if (turn > 0 || piped || (behind && scheduled))
    receive_up_to(piped || behind ? OutputReader::all_output : turn);
}

bool Shell::receive_up_to(std::size_t limit) {
  const Time until = limit > 0 ? commons_.loop.now() + turn_time : Time();
  for (std::size_t total = 0; (total < limit || root_.driver().behind()) && commons_.loop.now() < until;) {
    const auto [bytes, piped] = root_.driver().peek();
    if (bytes.empty()) return true;
    const std::size_t count = piped ? bytes.size() : commons_.console.terminal().affordable(bytes);
    root_.consume(count);
    total += count;
  }
  return false;
}

void Shell::introduce() {
  if (state_ != State::starting || root_.state() == Level::State::starting) return;
  if (root_.driver().process() == nullptr || root_.failure()) return;
  state_ = State::open;
  pid_ = root_.driver().process()->tree().pid();
  commons_.console.end_command(root_.tty());
  commons_.console.show("\033[H\033[2J", commons_.loop.now());
  touch();
  ShellInfo info = describe(*this);
  for (std::string* text : {&info.name, &info.directory}) *text = commons_.intake.redact(*text);
  for (Observer* observer : observers_) observer->on_opened(info);
}

Time Shell::advance(Time now, bool asked, std::size_t crowd) {
  Time wake = attend_console(now, asked || level().entering() || now < person_waits_until_, crowd);
  wake = std::min(wake, commons_.intake.advance(now));
  wake = std::min(wake, root_.advance(now));
  if (asked) wake = std::min(wake, root_.look_at_jobs(now));
  const auto held_up = level().driver().held_up_since();
  return held_up && *held_up + internal_step_time > now ? std::min(wake, *held_up + internal_step_time)
                                                        : wake;
}

Time Shell::attend_console(Time now, bool asked, std::size_t crowd) {
  Console& console = commons_.console;
  // Nobody can answer a start-up file or a hook that asks on the terminal.
  const auto unseen = [&] {
    return root_.state() == Level::State::starting ||
           now - level().driver().held_up_since().value_or(now) >= internal_step_time;
  };
  if (level().driver().process() == nullptr || !(unseen() || level().takes_input())) return Time::max();
  const Time wake = console.advance(level().tty(), now);
  asked = asked || unseen() || stopping();
  const auto next_sample = [&] {
    return std::max(console.next_sample(asked), sampled_ + static_cast<int>(crowd) * rest_for_each_look);
  };
  if (now >= next_sample()) sample(now);
  if (unseen() && console.wait()) console.decline(now);
  return std::min(wake, next_sample());
}

void Shell::sample(Time now) {
  sampled_ = now;
  auto seen = commons_.console.sample(*level().driver().process(), now);
  // A program prints its prompt before it blocks. If output keeps coming, it is not blocked.
  if (seen && !receive_up_to(OutputReader::all_output)) seen.reset();
  ShellProcess* process = level().driver().process();
  if (process == nullptr) return;
  // If the shell waits for its next line, the reader that was seen may have been the shell itself.
  if (process->control().awaits_line().value_or(false)) seen.reset();
  commons_.console.judge(seen, process->tty(), now);
}

void Shell::refresh() {
  root_.look_at_jobs(commons_.loop.now());
  if (!level().takes_input()) return;
  level().driver().look_up_directory();
  // Look twice, since any wait but a blocked read counts only once it has been seen twice.
  for (int look = 0; look < 2 && level().command() && !stopping(); ++look) {
    sample(commons_.loop.now());
    if (commons_.console.wait()) break;
  }
}

}  // namespace shell_registry

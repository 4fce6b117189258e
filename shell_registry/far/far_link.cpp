#include "shell_registry/far/far_link.hpp"

#include <algorithm>
#include <utility>

#include "base/hex.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// The most that is kept of what is printed before a shell has answered. That text is shown only if no shell
/// answers.
constexpr std::size_t max_held_bytes = std::size_t{64} << 10;
/// How much input is searched for tildes in one call. It is more than a terminal takes at once.
constexpr std::size_t max_searched_bytes = std::size_t{16} << 10;
constexpr std::size_t max_place_bytes = 300;
constexpr std::string_view signal_keys = "\003\034";

/// A long line may take this much more time for each byte, since the connection may be slow.
constexpr Duration travel_time_per_byte = std::chrono::milliseconds(1);
constexpr Duration program_start_time = std::chrono::milliseconds(100);
constexpr Duration job_check_interval = std::chrono::milliseconds(500);
constexpr Duration shortest_typing_pause = std::chrono::microseconds(200);
constexpr Duration longest_typing_pause = std::chrono::milliseconds(50);

}  // namespace

FarLink::FarLink(Tty& outer, const EventLoop& loop, Size size, Limits limits)
    : outer_(outer), loop_(loop), size_(size), limits_(limits), outgoing_(far::probe(nonce_)) {
  flush();
}

std::string_view FarLink::read() {
  being_read_.clear();
  if (state_ == State::probing || state_ == State::installing) return {};
  std::swap(being_read_, incoming_);
  // A caller that turns CR LF back into LF must get the two together.
  if (open_pipe_ && being_read_.ends_with('\r')) {
    being_read_.pop_back();
    incoming_ = "\r";
  }
  return being_read_;
}

Time FarLink::advance(Time now) {
  if (jobs_wanted_ && now >= next_job_check_) {
    jobs_wanted_ = false;
    next_job_check_ = now + job_check_interval;
    check_jobs();
  }
  const std::size_t waiting = outgoing_.size() - typed_;
  flush();
  if (outgoing_.size() - typed_ != waiting || waiting == 0) typed_at_ = now;
  const Time next_try = outgoing_.empty() ? Time::max()
                                          : now + std::clamp((now - typed_at_) / 2, shortest_typing_pause,
                                                             longest_typing_pause);

  if (!answer_is_due()) return next_try;
  if (!deadline_) deadline_ = now + allowance_;
  if (now >= *deadline_) lose();
  return std::min(next_try, *deadline_);
}

bool FarLink::answer_is_due() const {
  // A line on its way has a deadline only once something has been printed. A silent connection may come back,
  // but one that prints has no cause to leave the line unanswered.
  if (state_ == State::delivering) return printed_;
  return state_ == State::probing || state_ == State::installing || state_ == State::checking;
}

void FarLink::await_answer(State state, std::size_t line_bytes) {
  state_ = state;
  allowance_ = limits_.answer + travel_time_per_byte * static_cast<Duration::rep>(line_bytes);
  deadline_.reset();
}

void FarLink::flush() {
  if (!outgoing_.empty()) typed_ += put(std::string_view(outgoing_).substr(typed_));
  if (typed_ < outgoing_.size()) return;
  std::string().swap(outgoing_);
  typed_ = 0;
}

std::size_t FarLink::put(std::string_view bytes) {
  const std::size_t count = outer_.type(bytes);
  if (count > 0) at_line_start_ = bytes[count - 1] == '\n' || bytes[count - 1] == '\r';
  return count;
}

/// Types a command's input. ssh takes a tilde at the start of a line for its escape character, and passes on
/// one for two. So such a tilde is repeated once for each ssh on the way.
std::size_t FarLink::put_text(std::string_view bytes) {
  if (facts_.escaping_relays == 0) return put(bytes);
  bytes = bytes.substr(0, max_searched_bytes);
  std::size_t count = 0;
  while (count < bytes.size() && outgoing_.empty()) {
    const std::string_view run = bytes.substr(count, bytes.find('~', count + 1) - count);
    if (at_line_start_ && run.starts_with('~')) {
      outgoing_.assign(facts_.escaping_relays + 1, '~');
      flush();
      ++count;
    } else {
      const std::size_t taken = put(run);
      count += taken;
      if (taken < run.size()) break;
    }
  }
  return count;
}

void FarLink::send(std::string line, std::optional<far::Pipe> pipe) {
  if (lines_.size() == max_queued_lines) return lose();
  lines_.push_back({std::move(line), std::move(pipe)});
  // A line is sent only when the last one's work is done, so the shell must be on its way to the gate.
  if (state_ == State::running) await_answer(State::checking);
  deliver();
}

void FarLink::deliver() {
  if (state_ != State::at_gate || lines_.empty()) return;
  if (printed_) {
    await_answer(State::checking);
    outgoing_ += far::gate_check(nonce_);
    return flush();
  }
  const Line& line = lines_.front();
  abandoned_ = false;
  step_began_.reset();
  signal_handled_.reset();
  open_pipe_ = line.pipe ? std::optional(line.pipe->number) : std::nullopt;
  outgoing_ += far::delivery(nonce_, *facts_.dialect, line.text, line.pipe, jobs_.watched());
  await_answer(State::delivering, outgoing_.size());
  lines_.pop_front();
  flush();
}

std::size_t FarLink::type(std::string_view bytes) {
  if (state_ != State::running || !outgoing_.empty()) return 0;
  const std::string_view typed = bytes.substr(0, put_text(bytes));
  const auto is_typed = [&](char key) { return typed.find(key) != std::string_view::npos; };
  if (!typed.empty() && (signal_handled_ || std::ranges::any_of(signal_keys, is_typed)))
    signal_handled_ = signal_keys.find(typed.back()) == std::string_view::npos;
  return typed.size();
}

bool FarLink::step_is_young() const {
  return !step_began_ || loop_.now() - *step_began_ < program_start_time;
}

bool FarLink::press_stop_keys(bool by_force) {
  const std::string_view keys = far::stop_keys(by_force);
  if (!step_began_ || type(keys) < keys.size()) return false;
  unechoed_keys_ += keys;
  return true;
}

void FarLink::check_jobs(ProcessTree::Force force) {
  if (state_ != State::at_gate || !outgoing_.empty() || !jobs_.has_jobs() ||
      std::exchange(checking_jobs_, true))
    return;
  const auto targets = jobs_.take_targets(force);
  outgoing_ +=
      far::job_check(nonce_, jobs_.watched(), force == ProcessTree::Force::kill ? "KILL" : "TERM", targets);
  flush();
}

void FarLink::abandon() {
  lines_.clear();
  abandoned_ = true;
}

void FarLink::hang_up() {
  if (state_ == State::lingering) outgoing_ = far::stop_keys(false);
  if (state_ == State::running) outgoing_.append(far::stop_keys(false)).append(far::answer(nonce_, true));
  if (installed_ && state_ != State::lost && state_ != State::lingering)
    outgoing_ += far::delivery(nonce_, *facts_.dialect, facts_.dialect->leave(), std::nullopt);
  flush();
  lose();
}

void FarLink::lose() {
  scanner_.flush(*this);
  state_ = State::lost;
  open_pipe_.reset();
  outgoing_.clear();
  typed_ = 0;
}

error::NotEntered FarLink::failure() const {
  using enum error::NotEntered::Cause;
  if (state_ == State::unsuitable) return {unsuitable};
  return {facts_.dialect != nullptr ? not_set_up : no_answer, limits_.probe};
}

void FarLink::on_text(std::string_view bytes) {
  std::erase_if(unechoed_keys_, [&](char key) {
    const auto echo = bytes.find(std::string{'^', static_cast<char>(key + '@')});
    if (echo == std::string_view::npos) return false;
    incoming_.append(bytes.substr(0, echo));
    bytes.remove_prefix(echo + 2);
    return true;
  });
  const bool held = state_ == State::probing || state_ == State::installing;
  incoming_.append(held ? bytes.substr(0, max_held_bytes - std::min(max_held_bytes, incoming_.size()))
                        : bytes);
  printed_ = true;
}

void FarLink::on_mark(std::string_view payload) {
  const std::string_view kind = base::take_until(payload, ';');
  if (broken()) return;
  if (state_ == State::probing) {
    if (kind == "H") on_hello(payload);
    if (kind == "Z") state_ = State::unsuitable;
    return;
  }
  if (kind == "J") jobs_.on_process(payload);
  if (kind == "L") {
    checking_jobs_ = false;
    jobs_.on_list_end(payload);
  }
  if (state_ == State::lingering) return;
  if (kind == "Y" && state_ == State::running) state_ = State::lingering;
  if (kind == "I" && state_ == State::installing) on_fact(payload);
  if (kind == "G") on_gate();
  if (kind == "W") directory_ = payload.starts_with("2f") ? base::hex_decoded(payload) : std::nullopt;
  if (kind == "R" && state_ == State::delivering) {
    directory_.reset();
    state_ = State::running;
    jobs_.on_line_begun(payload);
  }
  if (kind == "P" && base::parse_number<int>(payload) == open_pipe_) open_pipe_.reset();
  if (kind == "S" && state_ == State::running)
    states_.begin(base::parse_number<int>(payload).value_or(FarStates::no_checkpoint));
  if (kind == "D" && state_ == State::running) states_.add(base::hex_decoded(payload));
  if (kind == "Q" && outgoing_.empty()) {
    outgoing_ = far::answer(nonce_, abandoned_ || !signal_handled_.value_or(false));
    flush();
  }
}

void FarLink::on_hello(std::string_view fields) {
  facts_.dialect = far::dialect_for(fields);
  incoming_.clear();
  if (facts_.dialect == nullptr) {
    state_ = State::unsuitable;
    outgoing_ += far::dismissal();
  } else {
    await_answer(State::installing);
    outgoing_ += far::installation(nonce_, *facts_.dialect, size_.cols, size_.rows, limits_.grace);
  }
  flush();
}

void FarLink::on_fact(std::string_view fields) {
  const std::string_view name = base::take_until(fields, ';');
  if (name == "place") facts_.place = base::clip(fields, max_place_bytes);
  if (name == "terminal") facts_.terminal = fields;
  if (name == "home") facts_.home = fields;
  if (name == "directory") facts_.directory = fields;
  if (name == "scratch") facts_.scratch = fields;
  if (name == "sh") facts_.tools.sh = fields;
  if (name == "path") facts_.tools.path = fields;
  if (name == "tildes" && !fields.empty() && far::tildes.starts_with(fields))
    facts_.escaping_relays = far::tildes.size() - fields.size();
}

void FarLink::on_gate() {
  checking_jobs_ = false;
  if (!std::exchange(installed_, true)) {
    incoming_.clear();
    // The gate reads whole lines, whereas a relay keeps our terminal raw.
    shares_terminal_ = outer_.modes().value_or(TerminalModes{.canonical = false}).canonical;
  }
  // The rest of a line that was cut short would only be discarded.
  outgoing_.clear();
  typed_ = 0;
  state_ = State::at_gate;
  printed_ = false;
  unechoed_keys_.clear();
  deliver();
}

}  // namespace shell_registry

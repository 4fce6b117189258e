#include "shell_registry/files/file_link.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/base64.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

using FaultCause = file::Fault::Cause;

/// As base64 this fits in a line of a terminal on macOS, which takes 1,024 bytes.
constexpr std::size_t bytes_a_typed_line = 720;
/// More than a terminal takes at once.
constexpr std::size_t typed_piece_bytes = std::size_t{64} << 10;
constexpr Duration shortest_link_pause = std::chrono::microseconds(100);
/// Also for a link with nothing to type, since the other shell of a copy may give it something.
constexpr Duration longest_link_pause = std::chrono::milliseconds(50);
constexpr std::size_t max_detail_bytes = 900;
constexpr std::string_view quit_request = ": quit %\n";

/// It is typed to a far shell each time, so it goes without comments and indentation.
const std::string& helper_script() {
  static const std::string script = [] {
    std::string_view source =
#include "helper.sh.inc"
        ;
    std::string kept;
    while (!source.empty()) {
      const std::string_view line = base::trim(base::take_until(source, '\n'));
      if (!line.empty() && !line.starts_with('#')) kept.append(line) += '\n';
    }
    return kept;
  }();
  return script;
}

FaultCause cause_named(std::string_view name) {
  using enum file::Fault::Cause;
  constexpr auto causes = std::to_array<std::pair<std::string_view, FaultCause>>({
      {"system", system},
      {"no_home", no_home},
      {"folder", folder},
      {"special", special},
      {"missing_program", missing_program},
      {"exists", exists},
      {"changed", changed},
      {"not_restored", not_restored},
  });
  const auto found = std::ranges::find(causes, name, [](const auto& cause) { return cause.first; });
  return found != causes.end() ? found->second : garbled;
}

/// For `-rwxr-x---;SIZE`.
std::optional<FileStatus> parse_status(std::string_view answer) {
  const std::string_view letters = base::take_until(answer, ';');
  const auto size = base::parse_number<std::uint64_t>(answer);
  if (letters.size() < 10 || !size) return std::nullopt;
  FileStatus status{.size = *size};
  // S and T stand where the bit for executing is off.
  for (const char letter : letters.substr(1, 9))
    status.mode = status.mode << 1 | (std::string_view("-ST").find(letter) == std::string_view::npos ? 1 : 0);
  return status;
}

auto without_answer(FileLink::Then<> then) {
  return [then = std::move(then)](std::string_view /*answer*/) {
    if (then) then();
    return true;
  };
}

std::string two_numbers(std::uint64_t first, std::uint64_t second) {
  return std::to_string(first) + ' ' + std::to_string(second);
}

}  // namespace

void FileLink::look_at_source(Then<FileStatus> then) {
  ask("look source", {.take_answer = [then = std::move(then)](std::string_view answer) {
        const auto status = parse_status(answer);
        if (status) then(*status);
        return status.has_value();
      }});
}

void FileLink::count_lines(std::uint64_t skipped, Then<std::uint64_t, std::uint64_t> then) {
  ask("count " + std::to_string(skipped), {.take_answer = [then = std::move(then)](std::string_view answer) {
        const auto newlines = base::take_number<std::int64_t>(answer, ';').value_or(-1);
        const auto unended = base::take_number<std::uint8_t>(answer, ';');
        const auto offset = base::parse_number<std::int64_t>(answer).value_or(-1);
        if (newlines < 0 || !unended || offset < 0) return false;
        then(static_cast<std::uint64_t>(newlines) + *unended, static_cast<std::uint64_t>(offset));
        return true;
      }});
}

void FileLink::read(std::uint64_t offset, std::size_t size, Then<std::string_view> then) {
  ask("send " + two_numbers(offset, size),
      {.max_bytes = size + 1, .take_answer = [this, then = std::move(then)](std::string_view /*answer*/) {
         if (!received_.ends_with('.')) return false;
         then(std::string_view(received_).substr(0, received_.size() - 1));
         return true;
       }});
}

void FileLink::checksum(std::uint64_t size, Then<std::string, std::uint64_t> then) {
  ask("sum " + std::to_string(size), {.take_answer = [then = std::move(then)](std::string_view answer) {
        const auto crc = base::take_number<std::uint32_t>(answer, ' ');
        const auto summed = base::parse_number<std::uint64_t>(answer);
        if (crc && summed) then(std::to_string(*crc) + '-' + std::to_string(*summed), *summed);
        return crc && summed;
      }});
}

void FileLink::look_at_target(Then<std::optional<FileStatus>> then) {
  ask("look target", {true, 0, [then = std::move(then)](std::string_view answer) {
                        const auto status = parse_status(answer);
                        if (status || answer.empty()) then(status);
                        return status || answer.empty();
                      }});
}

void FileLink::begin(unsigned mode) {
  ask("begin " + std::to_string(mode), {true, 0, without_answer({})});
}

void FileLink::append(std::string_view bytes, Then<> then) {
  // head refuses to read no lines on some systems, so there is always one.
  const std::size_t lines = bytes.size() / bytes_a_typed_line + 1;
  ask("put " + std::to_string(lines), {true, 0, without_answer(std::move(then))});
  for (std::size_t line = 0; line < lines && !is_finishing_; ++line) {
    if (outgoing_.back().size() > typed_piece_bytes) outgoing_.emplace_back();
    const std::string_view part = bytes.substr(line * bytes_a_typed_line, bytes_a_typed_line);
    outgoing_.back().append(": ").append(base::base64_encoded(part)).append("%\n");
  }
}

void FileLink::append_from_source(std::uint64_t offset, std::uint64_t size) {
  if (size > 0) ask("keep " + two_numbers(offset, size), {true, 0, without_answer({})});
}

void FileLink::commit(std::string_view checksum, std::string_view old_target, Then<> then) {
  has_asked_to_commit_ = !is_abandoned_;
  ask(std::string("commit ").append(checksum).append(" ").append(old_target),
      {true, 0, without_answer(std::move(then))});
}

/// Should the helper die, a shell may read the line or its tail. Neither does anything there.
void FileLink::ask(const std::string& words, Request request) {
  if (is_finishing_) return;
  outgoing_.push_back(": " + words + " %\n");
  requests_.push_back(std::move(request));
}

void FileLink::finish() {
  requests_.clear();
  if (std::exchange(is_finishing_, true)) return;
  // What is left is still typed, since the helper may be in the middle of a request.
  outgoing_.emplace_back(quit_request);
}

void FileLink::on_helper_ended() {
  if (is_finishing_) return;
  if (!has_started_ && !is_abandoned_) return fail(FaultCause::not_started);
  fail(has_asked_to_commit_ ? FaultCause::unconfirmed : FaultCause::cut_off);
}

void FileLink::fail(FaultCause cause, std::string_view detail) {
  const bool is_about_target = requests_.empty() ? source_.empty() : requests_.front().is_about_target;
  requests_.clear();
  on_fault_({cause, is_about_target ? target_ : source_, base::clip(detail, max_detail_bytes)});
}

std::vector<std::string> FileLink::command_line(const SystemTools& tools, const std::string& terminal) const {
  return {tools.sh, "-c", helper_script(), "sh", nonce_, terminal, tools.path, source_, target_};
}

Time FileLink::advance(Tty& tty, Time now) {
  while (has_started_ && !is_abandoned_ && !outgoing_.empty()) {
    const std::size_t count = tty.type(std::string_view(outgoing_.front()).substr(typed_));
    if (count > 0) typed_at_ = now;
    if ((typed_ += count) < outgoing_.front().size())
      return now + std::clamp((now - typed_at_) / 2, shortest_link_pause, longest_link_pause);
    outgoing_.pop_front();
    typed_ = 0;
  }
  typed_at_ = now;
  return now + longest_link_pause;
}

std::string FileLink::feed(std::string_view bytes) {
  scanner_.feed(bytes, *this);
  return std::exchange(others_text_, {});
}

void FileLink::on_text(std::string_view bytes) {
  for (; !bytes.empty() && !line_break_.empty(); line_break_.remove_prefix(1)) {
    if (bytes.front() == line_break_.front()) bytes.remove_prefix(1);
  }
  // A helper that is stopped may leave half a mark, and the echo of what it has not read.
  if (!is_abandoned_) others_text_ += bytes;
}

void FileLink::on_mark(std::string_view payload) {
  const std::string_view kind = base::take_until(payload, ';');
  line_break_ = kind == "D" ? "\r\n" : "";
  if (kind == "S") has_started_ = true;
  if (kind == "F") {
    // The helper now discards all up to a line that says `quit`.
    outgoing_.assign(1, "\n");
    typed_ = 0;
    if (is_finishing_) outgoing_.emplace_back(quit_request);
    const FaultCause cause = cause_named(base::take_until(payload, ';'));
    return fail(cause, payload);
  }
  if (requests_.empty()) return;
  if (kind == "R") on_answer(payload);
  if (kind == "D" &&
      (!base::append_base64_decoded(payload, received_) || received_.size() > requests_.front().max_bytes))
    fail(FaultCause::garbled);
}

void FileLink::on_answer(std::string_view answer) {
  const Request request = std::move(requests_.front());
  requests_.pop_front();
  if (!request.take_answer(answer)) fail(FaultCause::garbled);
  received_.clear();
}

}  // namespace shell_registry

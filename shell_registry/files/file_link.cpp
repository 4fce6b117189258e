#include "shell_registry/files/file_link.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "base/base64.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

using FaultCause = file::Fault::Cause;

/// How often a link looks for something to type. The other shell of a copy may give it a request at the very
/// end of a turn, and nothing would wake the loop for that.
constexpr Duration link_poll = std::chrono::milliseconds(50);
constexpr std::size_t max_detail_bytes = 900;
constexpr std::size_t max_checksum_bytes = 32;

/// The script is typed to a far shell each time, so it goes without comments and indentation.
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
      {"already_there", already_there},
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
      {.max_bytes = size + 1, .take_answer = [this, then = std::move(then)](std::string_view answer) {
         const std::size_t whole = base::take_number<std::size_t>(answer, '+').value_or(0);
         const std::size_t marks = whole + base::parse_number<std::size_t>(answer).value_or(0);
         if (marks != received_marks_ || !received_.ends_with('.')) return false;
         then(std::string_view(received_).substr(0, received_.size() - 1));
         return true;
       }});
}

void FileLink::checksum(std::string_view program, std::uint64_t size, Then<std::string> then) {
  ask("sum " + std::string(program) + ' ' + std::to_string(size),
      {.take_answer = [then = std::move(then)](std::string_view answer) {
        // The checksum is going to be typed in another shell, so anything but a plain word is refused.
        const std::string_view word = base::take_until(answer, ' ');
        const bool is_checksum = !word.empty() && word.size() <= max_checksum_bytes &&
                                 std::ranges::all_of(word, base::is_letter_or_digit);
        if (is_checksum) then(std::string(word));
        return is_checksum;
      }});
}

void FileLink::look_at_target(Then<std::optional<FileStatus>> then) {
  ask("look target", {true, 0, [then = std::move(then)](std::string_view answer) {
                        const auto status = parse_status(answer);
                        if (status || answer.empty()) then(status);
                        return status || answer.empty();
                      }});
}

void FileLink::remember_target() {
  order("remember");
}

void FileLink::begin(unsigned mode) {
  order("begin " + std::to_string(mode));
}

void FileLink::append(std::string_view bytes, Then<> then) {
  if (bytes.empty()) return order("keep 0 0", std::move(then));
  if (!takes_requests()) return;
  typist_.add_put(bytes);
  requests_.push_back({true, 0, without_answer(std::move(then))});
}

void FileLink::append_from_source(std::uint64_t offset, std::uint64_t size) {
  if (size > 0) order("keep " + two_numbers(offset, size));
}

void FileLink::expect_checksum(std::string_view program, std::string_view checksum) {
  order(std::string("expect ").append(program).append(" ").append(checksum));
}

void FileLink::commit(std::uint64_t size, Target target, Then<> then) {
  constexpr std::array names{" any", " absent", " remembered"};
  if (takes_requests()) commit_number_ = typist_.added() + 1;
  order("commit " + std::to_string(size) + names.at(static_cast<std::size_t>(target)), std::move(then));
}

std::optional<std::string_view> FileLink::checksum_program_shared_with(const FileLink& other) const {
  for (const std::string_view program : {"cksum", "md5sum"}) {
    if (base::among(program, checksum_programs_) && base::among(program, other.checksum_programs_))
      return program;
  }
  return std::nullopt;
}

void FileLink::ask(const std::string& words, Request request) {
  if (!takes_requests()) return;
  typist_.add(words);
  requests_.push_back(std::move(request));
}

void FileLink::order(const std::string& words, Then<> then) {
  ask(words, {true, 0, without_answer(std::move(then))});
}

void FileLink::finish() {
  requests_.clear();
  if (takes_requests()) quit();
  is_finishing_ = true;
}

/// During a `put`, a far helper is deaf to the keys that stop it, so it is sent `quit` too.
void FileLink::abandon() {
  if (takes_requests()) quit();
  is_abandoned_ = true;
}

void FileLink::quit() {
  if (commit_number_ > typist_.begun()) commit_number_.reset();
  typist_.drop_waiting();
  typist_.add("quit");
}

void FileLink::on_helper_ended() {
  if (is_finishing_) return;
  if (!has_started_ && !is_abandoned_) return fail(FaultCause::not_started);
  const bool may_have_committed = commit_number_ && commit_number_ <= typist_.begun();
  fail(may_have_committed ? FaultCause::unconfirmed : FaultCause::cut_off);
}

void FileLink::fail(FaultCause cause, std::string_view detail) {
  const bool is_about_target = requests_.empty() ? source_.empty() : requests_.front().is_about_target;
  requests_.clear();
  on_fault_({cause, is_about_target ? target_ : source_, base::clip(detail, max_detail_bytes)});
}

std::vector<std::string> FileLink::command_line(const SystemTools& tools, const std::string& terminal) const {
  std::vector<std::string> words = tools.file_helper;
  if (words.empty()) words = {tools.sh, "-c", helper_script(), "sh"};
  words.insert(words.end(), {nonce_, terminal, tools.path, source_, target_});
  return words;
}

Time FileLink::advance(Tty& tty, Time now) {
  return std::min(has_started_ ? typist_.advance(tty, now) : Time::max(), now + link_poll);
}

std::string FileLink::feed(std::string_view bytes) {
  scanner_.feed(bytes, *this);
  return std::exchange(others_text_, {});
}

void FileLink::on_text(std::string_view bytes) {
  // A helper that is stopped may leave half a mark, and the echo of what it has not read.
  if (!is_abandoned_) others_text_ += bytes;
}

void FileLink::on_mark(std::string_view payload) {
  const std::string_view kind = base::take_until(payload, ';');
  if (kind == "S" && !std::exchange(has_started_, true)) checksum_programs_ = payload;
  if (kind == "F") return on_failure(payload);
  if (requests_.empty()) return;
  if (kind == "R") on_answer(payload);
  if (kind != "D") return;
  ++received_marks_;
  if (!base::append_base64_decoded(payload, received_) || received_.size() > requests_.front().max_bytes)
    fail(FaultCause::garbled);
}

void FileLink::on_failure(std::string_view fields) {
  const FaultCause cause = cause_named(base::take_until(fields, ';'));
  // The keys that stop the helper garble what it is being sent.
  fail(is_abandoned_ && cause == FaultCause::garbled ? FaultCause::cut_off : cause, fields);
  typist_.drop_all();
  typist_.add("quit");
}

void FileLink::on_answer(std::string_view answer) {
  const Request request = std::move(requests_.front());
  requests_.pop_front();
  if (!request.take_answer(answer)) fail(FaultCause::garbled);
  received_.clear();
  received_marks_ = 0;
}

}  // namespace shell_registry

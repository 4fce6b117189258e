#include "shell_registry/secrets/redactor.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

/// Enough to tell whether a byte starts a word, or ends an escape sequence.
constexpr std::size_t look_back_bytes = 64;

}  // namespace

std::string_view Redactor::filter(std::string_view bytes, Time now) {
  drop_scanned();
  bytes_ += bytes;
  filtered_at_ = now;
  return scan({});
}

std::string_view Redactor::release(Time now, Duration hold) {
  const Duration waited = std::max(now - filtered_at_, hold);
  return hold_ && waited >= *hold_ ? scan(waited) : std::string_view();
}

std::string_view Redactor::finish() {
  const std::string_view rest = scan(Duration::max());
  bytes_.clear();
  undecided_ = done_ = replaced_ = 0;
  return rest;
}

std::string_view Redactor::scan(Duration waited) {
  passed_.clear();
  hold_.reset();
  std::size_t at = secrets_.next_candidate(bytes_, undecided_);
  undecided_ = bytes_.size();
  while (at < bytes_.size()) {
    const SecretMatch match = secrets_.match(bytes_, at);
    if (match.hold) undecided_ = std::min(undecided_, at);
    if (match.hold > waited && done_ < bytes_.size()) {
      hold_ = match.hold;
      break;
    }
    if (match.end > done_) replace(at, match);
    at = secrets_.next_candidate(bytes_, std::max(at + 1, match.end));
  }
  pass_until(at);
  return passed_;
}

void Redactor::pass_until(std::size_t end) {
  if (end <= done_) return;
  passed_.append(bytes_, done_, end - done_);
  done_ = end;
}

void Redactor::replace(std::size_t start, const SecretMatch& match) {
  pass_until(start);
  // A token that has grown since it was replaced has its name already.
  if (start >= replaced_) passed_.append("[redacted ").append(match.name) += ']';
  passed_ += settings_in(std::string_view(bytes_).substr(done_, match.end - done_));
  done_ = replaced_ = match.end;
}

void Redactor::drop_scanned() {
  const std::size_t count = undecided_ - std::min(undecided_, look_back_bytes);
  bytes_.erase(0, count);
  undecided_ -= count;
  done_ -= count;
  replaced_ -= std::min(replaced_, count);
}

std::string redacted(const Secrets& secrets, std::string_view text) {
  Redactor redactor(secrets);
  std::string all(redactor.filter(text, {}));
  return all.append(redactor.finish());
}

}  // namespace shell_registry

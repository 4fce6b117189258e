#include "shell_registry/secrets/redactor.hpp"

#include <algorithm>
#include <utility>

#include "shell_registry/secrets/led_value.hpp"

namespace shell_registry {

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
  passed_ = std::string(scan(Duration::max()));
  bytes_.clear();
  undecided_ = done_ = 0;
  return passed_;
}

std::string_view Redactor::scan(Duration waited) {
  passed_.clear();
  hold_.reset();
  // The latest search for a lead, and where that began.
  LeadSearch search;
  std::size_t search_start = 0;
  std::size_t at = secrets_.next_candidate(bytes_, undecided_);
  undecided_ = bytes_.size();
  while (at < bytes_.size()) {
    SecretMatch match = secrets_.match(bytes_, at);
    if (bytes_[at] == placeholder_prefix.front()) match.merge(match_lookalike(at));
    const std::size_t own_end = match.end;
    const bool is_led = search.lead && at == search.lead->value_start;
    if (is_led) match.merge(match_value(bytes_, *search.lead));

    if (match.hold) undecided_ = std::min(undecided_, at <= search.end && search.lead ? search_start : at);
    if (match.hold > waited && done_ < bytes_.size()) {
      hold_ = match.hold;
      break;
    }
    if (match.end > done_) replace(at, match, match.end > own_end);

    if (match.end == 0 && at >= search.end) {
      search = find_lead(bytes_, search_start = at);
      if (search.is_undecided) undecided_ = std::min(undecided_, at);
    }
    // A secret may start within a lead's value and go on past it, as a private key does past its first space.
    const std::size_t from = std::max(at + 1, own_end);
    at = secrets_.next_candidate(bytes_, from);
    if (search.lead && search.lead->value_start >= from) at = std::min(at, search.lead->value_start);
  }
  if (passed_.empty() && at > done_) {
    // Nothing was replaced, as in most of a flood, so nothing is copied.
    const std::size_t start = std::exchange(done_, at);
    return std::string_view(bytes_).substr(start, at - start);
  }
  pass_until(at);
  return passed_;
}

std::string Redactor::text_between(std::size_t start, std::size_t end) const {
  const std::string_view bytes = std::string_view(bytes_).substr(start, end - start);
  return medium_ == Medium::text ? std::string(bytes) : text_in(bytes, medium_ == Medium::terminal);
}

/// Text that looks like a placeholder needs one of its own, or it would turn into a secret when it comes
/// back.
SecretMatch Redactor::match_lookalike(std::size_t at) {
  SecretMatch match = match_placeholder(bytes_, at);
  if (match.end <= done_) return match;
  const std::string text = text_between(at, match.end);
  if (find_placeholder(text) != text) return {};
  const Placeholders::Entry& entry = secrets_.placeholders().for_lookalike(text);
  match.name = Placeholders::name_in(entry.label);
  return entry.is_plain_text() ? SecretMatch() : match;
}

void Redactor::pass_until(std::size_t end) {
  if (end <= done_) return;
  passed_.append(bytes_, done_, end - done_);
  done_ = end;
}

void Redactor::replace(std::size_t start, const SecretMatch& match, bool needs_lead) {
  pass_until(start);
  // If the start of the secret has been let through, the placeholder stands for the rest.
  if (done_ > start) pass_until(gap_at(bytes_, done_).end);
  passed_ += secrets_.placeholders()
                 .for_secret(match.name, text_between(done_, match.end), needs_lead || done_ > start)
                 .label;
  if (medium_ != Medium::text)
    passed_ += settings_in(std::string_view(bytes_).substr(done_, match.end - done_));
  done_ = match.end;
}

void Redactor::drop_scanned() {
  const std::size_t count = undecided_ - std::min(undecided_, lead_look_back);
  bytes_.erase(0, count);
  undecided_ -= count;
  done_ -= count;
}

std::string redacted(Secrets& secrets, std::string_view text) {
  Redactor redactor(secrets, Medium::text);
  std::string all(redactor.filter(text, {}));
  return all.append(redactor.finish());
}

}  // namespace shell_registry

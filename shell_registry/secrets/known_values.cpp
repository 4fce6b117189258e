#include "shell_registry/secrets/known_values.hpp"

#include <algorithm>
#include <span>

namespace shell_registry {

std::vector<const KnownValues::Known*>::const_iterator KnownValues::place_of(std::string_view value) const {
  return std::ranges::lower_bound(sorted_, value, {}, &Known::value);
}

void KnownValues::add(std::string_view name, std::string_view value) {
  const auto place = place_of(value);
  if (place != sorted_.end() && (*place)->value == value) return;
  oldest_first_.push_back({std::string(name), std::string(value)});
  sorted_.insert(place, &oldest_first_.back());
  bytes_ += value.size();
  for (; oldest_first_.size() > max_values || bytes_ > max_bytes; oldest_first_.pop_front()) {
    sorted_.erase(place_of(oldest_first_.front().value));
    bytes_ -= oldest_first_.front().value.size();
  }
}

SecretMatch KnownValues::match(std::string_view bytes, std::size_t at) const {
  SecretMatch best;
  const auto try_each = [&](std::span<const Known* const> values) {
    for (const Known* known : values) {
      SecretMatch found = match_spelling(bytes, at, known->value);
      found.name = known->name;
      best.merge(found);
    }
  };
  // Narrow the candidates down byte by byte. That works only up to a byte such as an escape or a quote, which
  // may not be part of the value.
  std::span<const Known* const> left = sorted_;
  for (std::size_t depth = 0; !left.empty() && at + depth < bytes.size(); ++depth) {
    const char byte = bytes[at + depth];
    if (depth > 0 && (left.size() == 1 || may_interrupt(byte))) break;
    if (left.front()->value.size() == depth) {
      try_each(left.first(1));
      left = left.subspan(1);
    }
    left = std::ranges::equal_range(left, static_cast<unsigned char>(byte), {}, [&](const Known* known) {
      return static_cast<unsigned char>(known->value[depth]);
    });
  }
  try_each(left);
  return best;
}

}  // namespace shell_registry

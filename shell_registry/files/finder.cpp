#include "shell_registry/files/finder.hpp"

#include <utility>

namespace shell_registry {

Finder::Finder(std::string wanted, std::size_t unit, Overlaps overlaps)
    : wanted_(std::move(wanted)), unit_(unit), overlaps_(overlaps), borders_(wanted_.size() + 1) {
  for (std::size_t length = 2; length <= wanted_.size(); ++length)
    borders_[length] = static_cast<std::uint32_t>(step(borders_[length - 1], wanted_[length - 1]));
}

std::size_t Finder::step(std::size_t matched, char byte) const {
  while (matched > 0 && wanted_[matched] != byte) matched = borders_[matched];
  return wanted_[matched] == byte ? matched + 1 : 0;
}

void Finder::feed(std::string_view bytes, const std::function<void(std::uint64_t)>& on_found) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (matched_ == 0) at = bytes.find(wanted_.front(), at);
    if (at == std::string_view::npos) break;
    matched_ = step(matched_, bytes[at]);
    if (matched_ < wanted_.size()) continue;
    const std::uint64_t start = fed_ + at + 1 - wanted_.size();
    const bool is_aligned = start % unit_ == 0;
    matched_ = is_aligned && overlaps_ == Overlaps::skipped ? 0 : borders_[matched_];
    if (!is_aligned) continue;
    if (count_++ == 0) first_start_ = start;
    last_end_ = start + wanted_.size();
    if (on_found) on_found(start);
  }
  fed_ += bytes.size();
}

}  // namespace shell_registry

#include "shell_registry/output/spool.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

/// This much of each end stays in memory, so that a reply still has its head and tail if the disk fails.
constexpr std::size_t kept_head = 32 << 10;
constexpr std::size_t characters_left_in_memory = 200;
constexpr std::string_view cut_notice =
    "\n[... the output went over the spool limit, and this file ends here ...]\n";

}  // namespace

Spool::Spool(const std::shared_ptr<Disk>& disk, int command_id)
    : disk_(disk), command_id_(command_id), head_(disk, command_id), ring_(disk, command_id) {}

void Spool::append(std::string_view text) {
  recent_ += text;
  newlines_ += count_newlines(text);
  if (size() - index_.back().offset < stride) return;
  const Entry previous = index_.back();
  add_entry({size(), newlines_, ends_in_line()});
  spill(kept_head, previous);
}

void Spool::shrink() {
  if (recent_begin_ > 0 && !cut_) keep_in_memory(kept_head);
}

void Spool::move_to_disk() {
  keep_in_memory(characters_left_in_memory);
}

void Spool::keep_in_memory(std::size_t characters) {
  const std::string_view tail = base::utf8::last(recent_, characters);
  if (tail.size() < recent_.size()) {
    const bool inside_line = recent_[recent_.size() - tail.size() - 1] != '\n';
    spill(characters, {size() - tail.size(), newlines_ - count_newlines(tail), inside_line});
  }
  first_.shrink_to_fit();
  recent_.shrink_to_fit();
}

void Spool::discard() {
  head_.remove();
  ring_.remove();
  head_end_ = 0;
  cut_ = true;
}

std::optional<std::string> Spool::publish(std::string_view window) {
  if (head_.disturbed() && recent_begin_ == 0 && !cut_) {
    head_.remove();
    head_end_ = 0;
  }
  if (!cut_) {
    published_ = extend_head(window);
    return published_ ? std::optional(head_.path()) : std::nullopt;
  }
  if (error_ || head_end_ == 0 ||
      disk_->make_room(command_id_, head_.growth(head_end_ + cut_notice.size())) > 0) {
    return std::nullopt;
  }
  try {
    head_.write(head_end_, cut_notice);
    return head_.path();
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

void Spool::spill(std::size_t head, Entry tail) {
  if (!cut_ && !extend_head({})) {
    cut_ = true;
    head_.shorten(head_end_);
  }
  add_entry(tail);
  if (cut_ && !extend_ring()) ring_.remove();

  if (recent_begin_ == 0 || first_.size() > head) {
    const std::string_view start = recent_begin_ == 0 ? recent_ : first_;
    first_ = std::string(base::utf8::first(start.substr(0, head), head));
  }
  recent_.erase(0, tail.offset - recent_begin_);
  recent_begin_ = tail.offset;

  const std::uint64_t lost_begin = std::max<std::uint64_t>(head_end_, first_.size());
  const std::uint64_t lost_end = ring_.path().empty() ? recent_begin_ : std::min(ring_begin_, recent_begin_);
  if (lost_begin < lost_end) index_.erase(entry_at(lost_begin) + 1, entry_at(lost_end));
}

bool Spool::extend_head(std::string_view window) {
  const std::uint64_t length = size() + window.size();
  error_.clear();
  if (disk_->make_room(command_id_, head_.growth(length)) > 0) return false;
  try {
    head_.write(head_end_, recent_from(head_end_));
    head_end_ = size();
    if (!window.empty()) head_.write(head_end_, window);
    head_.shorten(length);
    return true;
  } catch (const std::system_error& error) {
    error_ = error.code();
    return false;
  }
}

bool Spool::extend_ring() {
  if (ring_.path().empty()) ring_origin_ = ring_begin_ = ring_end_ = recent_begin_;
  const std::uint64_t capacity = ring_capacity();
  if (size() - ring_end_ > capacity) return false;
  // One block is left over for the notice at the end of the head file.
  const std::uint64_t growth = ring_.growth(std::min(size() - ring_origin_, capacity));
  if (const auto excess = disk_->make_room(command_id_, growth + Disk::block); growth > 0 && excess > 0) {
    shrink_head(excess);
    if (disk_->make_room(command_id_, growth) > 0) return false;
  }
  try {
    while (ring_end_ < size()) {
      const std::uint64_t place = (ring_end_ - ring_origin_) % capacity;
      const std::string_view part = recent_from(ring_end_).substr(0, capacity - place);
      ring_.write(place, part);
      ring_end_ += part.size();
    }
  } catch (const std::system_error& error) {
    error_ = error.code();
    return false;
  }
  if (ring_end_ - ring_begin_ > capacity) ring_begin_ = (entry_at(ring_end_ - capacity - 1) + 1)->offset;
  return true;
}

void Spool::shrink_head(std::uint64_t by) {
  head_end_ = entry_at(head_end_ - std::min(head_end_, by))->offset;
  head_.shorten(head_end_);
}

void Spool::add_entry(Entry entry) {
  const auto before = entry_at(entry.offset);
  if (before->offset != entry.offset) index_.insert(before + 1, entry);
}

std::uint64_t Spool::ring_capacity() const {
  return disk_->limit / 2 / Disk::block * Disk::block;
}

std::string_view Spool::recent_from(std::uint64_t offset) const {
  return std::string_view(recent_).substr(offset - recent_begin_);
}

std::vector<Spool::Entry>::const_iterator Spool::entry_at(std::uint64_t offset) const {
  return std::ranges::upper_bound(index_, offset, {}, &Entry::offset) - 1;
}

}  // namespace shell_registry

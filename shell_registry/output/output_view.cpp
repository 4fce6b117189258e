#include "shell_registry/output/output_view.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {
namespace {

constexpr std::uint64_t max_character_bytes = 4;

}  // namespace

OutputView::OutputView(const Spool& spool, std::string window)
    : spool_(spool), window_(std::move(window)), error_(spool.error_) {
  if (spool.recent_begin_ > spool.first_.size()) {
    head_ = try_open(spool.head_);
    ring_ = try_open(spool.ring_);
  }
  gap_ = {std::max<std::uint64_t>(spool.first_.size(), head_ ? spool.head_end_ : 0),
          ring_ ? std::min(spool.ring_begin_, spool.recent_begin_) : spool.recent_begin_};
  gap_.ends_inside_line = spool.entry_at(gap_.end)->inside_line;
  if (gap_.begin >= gap_.end) gap_ = {size(), size()};
}

std::optional<base::File> OutputView::try_open(const SpoolFile& file) {
  try {
    if (!file.path().empty()) return file.open(base::File::Access::read);
  } catch (const std::system_error& error) {
    error_ = error.code();
  }
  return std::nullopt;
}

std::optional<Excerpt::Loss> OutputView::loss() const {
  if (gap_.begin == gap_.end) return std::nullopt;
  return Excerpt::Loss{gap_.end - gap_.begin, error_ ? std::optional(error_.message()) : std::nullopt};
}

std::size_t OutputView::copy(std::uint64_t offset, char* into, std::size_t length) const {
  const auto up_to = [&](std::uint64_t end) { return std::min<std::uint64_t>(length, end - offset); };
  if (offset >= spool_.size()) return window_.copy(into, length, offset - spool_.size());
  if (offset >= spool_.recent_begin_) return spool_.recent_from(offset).copy(into, length);
  if (offset < spool_.first_.size()) return spool_.first_.copy(into, length, offset);
  if (head_ && offset < spool_.head_end_) return head_->read(offset, into, up_to(spool_.head_end_));
  return ring_->read((offset - spool_.ring_origin_) % spool_.ring_capacity(), into, up_to(spool_.ring_end_));
}

void OutputView::read(std::uint64_t offset, std::uint64_t length, std::string& into) const {
  const std::uint64_t end = offset < gap_.end ? gap_.begin : size();
  into.resize(offset < end ? std::min(length, end - offset) : 0);
  for (std::size_t done = 0; done < into.size();) {
    const std::size_t copied = copy(offset + done, into.data() + done, into.size() - done);
    if (copied == 0) into.resize(done);
    done += copied;
  }
}

std::string OutputView::read(std::uint64_t offset, std::uint64_t length) const {
  std::string bytes;
  read(offset, length, bytes);
  return bytes;
}

std::string OutputView::characters_from(std::uint64_t offset, std::size_t count) const {
  std::string bytes = read(offset, count);
  if (bytes.size() < count) return bytes;
  // Most text is nearly ASCII, so this reads little more than it keeps.
  bytes += read(offset + count, (count - base::utf8::count(bytes) + 1) * max_character_bytes);
  bytes.resize(base::utf8::first(bytes, count).size());
  return bytes;
}

std::string OutputView::last_characters(std::uint64_t offset, std::size_t count, std::uint64_t end) const {
  if (gap_.begin != gap_.end) offset = std::max(offset, gap_.end);
  const std::uint64_t available = end - std::min(end, offset);
  const auto last_bytes = [&](std::uint64_t length) {
    return read(end - std::min(length, available), std::min(length, available));
  };
  std::string bytes = last_bytes(count);
  if (bytes.size() < available)
    bytes = last_bytes(count + (count - base::utf8::count(bytes)) * max_character_bytes);
  bytes.erase(0, bytes.size() - base::utf8::last(bytes, count).size());
  return bytes;
}

std::uint64_t OutputView::lines() const {
  return spool_.newlines() + (window_.empty() ? (spool_.ends_in_line() ? 1 : 0) : count_lines(window_));
}

std::uint64_t OutputView::line_of(std::uint64_t offset) const {
  const auto entry = spool_.entry_at(offset);
  return entry->newlines_before + count_newlines(read(entry->offset, offset - entry->offset)) + 1;
}

std::uint64_t OutputView::start_of(std::uint64_t line) const {
  if (line <= 1) return 0;
  if (line > lines()) return size();
  const auto after = std::ranges::lower_bound(spool_.index_, line - 1, {}, &Spool::Entry::newlines_before);
  const Spool::Entry& entry = *(after - 1);
  const std::string bytes =
      read(entry.offset, (after == spool_.index_.end() ? size() : after->offset) - entry.offset);
  const std::uint64_t wanted = line - 1 - entry.newlines_before;
  if (count_newlines(bytes) < wanted) return gap_.end;
  const std::uint64_t start = entry.offset + first_lines(bytes, wanted).size();
  return gap_.contains(start) ? gap_.end : start;
}

}  // namespace shell_registry

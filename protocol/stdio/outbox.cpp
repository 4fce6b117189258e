#include "protocol/stdio/outbox.hpp"

#include <algorithm>
#include <utility>

namespace mcp {

void Outbox::add(std::string line, DeliveryHooks hooks) {
  unsent_bytes_ += line.size();
  unsent_.push_back({std::move(line), std::move(hooks)});
}

bool Outbox::write() {
  while (!unsent_.empty()) {
    // A socket tells only whether everything has been read, so check that before writing more.
    if (written_ == 0) confirm_read();
    Unsent& next = unsent_.front();
    const auto count = output_.write_some(std::string_view(next.line).substr(written_));
    if (!count) return false;
    if (*count == 0) return true;
    written_ += *count;
    total_written_ += *count;
    if (journal_ != nullptr) journal_->set_line_open(written_ < next.line.size());
    if (written_ < next.line.size()) continue;
    if (!next.hooks.receipts.empty())
      unconfirmed_.push_back({total_written_, std::move(next.hooks.receipts)});
    unsent_bytes_ -= std::exchange(written_, 0);
    unsent_.pop_front();
  }
  return true;
}

void Outbox::confirm_read() {
  if (unconfirmed_.empty()) return;
  const auto unread = output_.unread_by_peer();
  if (!unread) return;
  const std::uint64_t read = total_written_ - std::min<std::uint64_t>(*unread, total_written_);
  confirm_up_to(relayed_ ? std::min(read, relayed_before_input_) : read);
}

void Outbox::on_input() {
  if (!relayed_) return;
  relayed_before_input_ = total_written_;
  confirm_read();
}

void Outbox::confirm_up_to(std::uint64_t offset) {
  for (; !unconfirmed_.empty() && unconfirmed_.front().end <= offset; unconfirmed_.pop_front())
    std::ranges::for_each(unconfirmed_.front().receipts, &Receipt::confirm);
}

}  // namespace mcp

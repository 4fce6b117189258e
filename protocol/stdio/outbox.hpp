#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "protocol/core/journal.hpp"
#include "protocol/link.hpp"
#include "protocol/stdio/stream.hpp"

namespace mcp {

/// The lines on their way to the client: those that are not written yet, and those that it may not have read.
/// Destroying it gives up on both.
class Outbox {
 public:
  /// `journal` may be null. For `relayed`, see `StdioStreams`.
  Outbox(const Stream& output, Journal* journal, bool relayed)
      : output_(output), journal_(journal), relayed_(relayed) {}

  void add(std::string line, DeliveryHooks hooks);
  /// Writes as much as fits. False if the output is closed.
  [[nodiscard]] bool write();

  /// Confirms the receipts of the lines that the client is known to have read.
  void confirm_read();
  /// Call this when the client has sent something, which shows that it is still there at the far end of a
  /// relay.
  void on_input();
  /// Call this if the client is still there at the end. It is then assumed to read all that was written.
  void confirm_all() { confirm_up_to(total_written_); }

  [[nodiscard]] std::size_t unsent_lines() const { return unsent_.size(); }
  [[nodiscard]] std::size_t unsent_bytes() const { return unsent_bytes_; }
  [[nodiscard]] bool all_confirmed() const { return unconfirmed_.empty(); }

 private:
  struct Unsent {
    std::string line;
    DeliveryHooks hooks;
  };
  struct Unconfirmed {
    /// Where the line ends, among all the bytes that have been written.
    std::uint64_t end;
    std::vector<Receipt> receipts;
  };

  void confirm_up_to(std::uint64_t offset);

  const Stream& output_;
  Journal* journal_;
  bool relayed_;
  std::deque<Unsent> unsent_;
  std::size_t unsent_bytes_ = 0;
  /// How much of the first unsent line has been written.
  std::size_t written_ = 0;
  std::uint64_t total_written_ = 0;
  /// How many bytes had been written when the client last sent something.
  std::uint64_t relayed_before_input_ = 0;
  /// This stays small: it has only the lines that fit in the output's buffer, or with a relay, the replies to
  /// the calls that were in flight.
  std::deque<Unconfirmed> unconfirmed_;
};

}  // namespace mcp

#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "protocol/call.hpp"
#include "protocol/core/peer_requests.hpp"

namespace mcp {

/// `approval_request` is the result that puts a question to a stateless client. `verdict_in` reads the answer
/// from the call that the client then repeats.
Json approval_request(const std::string& question, const std::string& token);
std::optional<Verdict> verdict_in(const Json& params);

/// Gets a person's yes or no through elicitation, in the way of the call's revision. See ToolCall::confirm.
class Elicitation {
 public:
  Elicitation(Link& link, PeerRequests& peer) : link_(link), peer_(peer) {}

  [[nodiscard]] bool can_ask(const Exchange& exchange) const;
  void ask(Exchange& exchange, const std::string& question, Duration timeout,
           std::function<void(Verdict)> then);

 private:
  /// A question that has been put to a stateless client. The client holds only the random token, so it can't
  /// forge an approval, move one to another call, or use one twice.
  struct Ticket {
    std::string token;
    /// The tool, its arguments and the question.
    std::string subject;
    Time expires;
  };

  std::optional<Verdict> redeem(const Json& params, const std::string& subject);
  std::string issue(std::string subject, Time expires);

  Link& link_;
  PeerRequests& peer_;
  std::deque<Ticket> tickets_;
  std::size_t ticket_bytes_ = 0;
};

}  // namespace mcp

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/core/journal.hpp"
#include "protocol/core/peer_requests.hpp"
#include "protocol/core/pending_calls.hpp"
#include "protocol/core/request.hpp"
#include "protocol/core/roots.hpp"
#include "protocol/service.hpp"
#include "protocol/stdio/framer.hpp"

namespace mcp {

/// One client's conversation with a service, in any mix of revisions. It does no I/O of its own.
class Connection {
 public:
  /// Both must outlive the connection.
  Connection(const Service& service, Link& link);

  /// Records the conversation in `journal` from now on, which must last as long as `receive` is called. If
  /// another process used the journal before, this takes over its handshake, and fails the requests that it
  /// left open with the text `why`.
  void keep_journal(Journal& journal, const std::string& why);

  void receive(const Frame& frame);
  /// Call this at the end of input. The server's own requests then count as unanswered, but calls in flight
  /// go on.
  void end_input();
  /// The client has fallen behind with its reading, or has caught up. See `Service::on_backlog`.
  void set_backlog(bool behind);

  [[nodiscard]] bool behind() const { return behind_; }
  /// Whether more input should be read.
  [[nodiscard]] bool has_room() const { return !behind_ && !calls_.full(); }
  /// Whether no call is in flight. Tasks don't count, since a client whose input has ended can't ask for
  /// their results.
  [[nodiscard]] bool idle() const { return calls_.empty(); }

 private:
  /// A request on its way to the method that serves it.
  struct Incoming {
    Request& request;
    Json& params;
    std::size_t bytes;
  };
  struct Method;

  void check_batch(const Json& batch) const;
  void on_message(Json& message, std::size_t bytes, const std::shared_ptr<Replies>& replies);
  void write_in_journal(const Json& message, const std::optional<std::string>& id, Replies& replies);
  void fail_open_request(const Journal::OpenRequest& open, const std::string& why);
  void on_notification(const std::string& method, const Json& params);
  void on_request(const std::string& name, Incoming incoming);
  [[nodiscard]] static const Method* method_named(std::string_view name);

  void initialize(Incoming incoming);
  void ping(Incoming incoming);
  void discover(Incoming incoming);
  template <Json (*Listing)(const Service&, const ClientProfile&)>
  void list(Incoming incoming);
  void list_tools(Incoming incoming);
  void call_tool(Incoming incoming);
  void read_resource(Incoming incoming);
  void get_task(Incoming incoming);
  void update_task(Incoming incoming);
  void cancel_task(Incoming incoming);

  const Service& service_;
  Link& link_;
  PeerRequests peer_;
  PendingCalls calls_;
  Roots roots_;
  std::optional<ClientProfile> handshake_;
  Journal* journal_ = nullptr;
  bool behind_ = false;
};

}  // namespace mcp

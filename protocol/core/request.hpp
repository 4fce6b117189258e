#pragma once

#include <memory>
#include <optional>
#include <string>

#include "protocol/core/revision.hpp"
#include "protocol/jsonrpc.hpp"
#include "protocol/link.hpp"

namespace mcp {

struct Service;

/// The line that answers one line of input: a single reply, or a batch's replies in an array.
class Replies {
 public:
  Replies(Link& link, std::optional<std::size_t> batch_size);

  /// Each message of the input gets exactly one of these three. The line is sent with the last.
  void result(const std::string& id, const Json& result);
  void error(const std::optional<std::string>& id, const Fault& fault);
  void nothing();

  /// These are sent along with the line.
  DeliveryHooks hooks;

 private:
  void add(std::string reply);

  Link& link_;
  bool batch_;
  std::size_t missing_;
  std::string line_;
};

/// What a client speaks: settled once by a handshake, or stated in each request.
struct ClientProfile {
  /// The profile in a request's `_meta`, if it has one. Throws a Fault if it is incomplete or unsupported.
  static std::optional<ClientProfile> stated_in(const Json& params);
  static ClientProfile from(Revision revision, const Json& capabilities);

  Revision revision = Revision::v2025_11_25;
  bool shows_forms = false;
  bool has_roots = false;
  bool takes_tasks = false;
  bool shows_apps = false;
};

/// A request that has yet to be answered.
struct Request {
  /// Adds what the revision requires of every result.
  void answer(Json&& result) const;
  void refuse(const Fault& fault) const;

  const Service& service;
  std::shared_ptr<Replies> replies;
  std::string id;
  ClientProfile profile;
};

}  // namespace mcp

#include "protocol/core/roots.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "protocol/core/limits.hpp"
#include "protocol/core/uri.hpp"

namespace mcp {
namespace {

/// The key of the question, and the `requestState` that marks the repeated call. It grants nothing.
constexpr std::string_view roots_key = "roots";

/// Nothing unless `result` is a list of roots.
std::optional<std::vector<std::filesystem::path>> folders_in(const Json& result) {
  const Json& roots = member(result, "roots");
  if (!roots.is_array()) return std::nullopt;
  std::vector<std::filesystem::path> folders;
  for (const Json& root : roots) {
    const auto* uri = member(root, "uri").get_ptr<const std::string*>();
    if (auto folder = uri ? local_path(*uri) : std::nullopt) folders.push_back(std::move(*folder));
  }
  return folders;
}

}  // namespace

void Roots::on_handshake(const ClientProfile& client) {
  offered_ = service_.on_roots && client.has_roots;
  if (offered_) hold_calls();
}

void Roots::refresh() {
  if (!offered_ || !peer_.listens()) return;
  hold_calls();
  stale_ = std::exchange(asking_, true);
  if (stale_) return;
  peer_.ask("roots/list", Json::object(), std::nullopt, {},
            [this](const Json& response) { on_answer(response); });
}

void Roots::stop_waiting() {
  hold_timer_.reset();
  calls_.hold(PendingCalls::Hold::for_roots, false);
}

void Roots::take_answer(const ClientProfile& client, Json& params) {
  if (!is_modern(client.revision) || member(params, "requestState") != Json(roots_key)) return;
  // Remove the state, or `Elicitation` would take it for the token of an approval that has expired.
  params.erase("requestState");
  first_asked_.reset();
  auto folders = folders_in(member(member(params, "inputResponses"), roots_key));
  next_question_ = folders ? calls_.link().now() + limits::roots_lifetime : Time::max();
  if (!folders || !service_.on_roots || folders == stated_) return;
  stated_ = std::move(folders);
  service_.on_roots(*stated_);
}

bool Roots::ask_instead(const Request& request, const Json& params) {
  if (!service_.on_roots || !is_modern(request.profile.revision) || !request.profile.has_roots) return false;
  const Time now = calls_.link().now();
  // A call that brings an approval is never sent back, since the person would have to answer again.
  if (now < next_question_ || !member(params, "requestState").is_null()) return false;
  // Calls that were sent together are all asked. A client that never repeats one must still be served.
  if (!first_asked_) first_asked_ = now;
  if (now - *first_asked_ >= limits::roots_wait) return false;

  Json interim{{"resultType", "input_required"}, {"requestState", roots_key}};
  interim["inputRequests"][roots_key] = {{"method", "roots/list"}, {"params", Json::object()}};
  request.answer(std::move(interim));
  return true;
}

void Roots::hold_calls() {
  // A wait is never extended, or a client that keeps announcing changes would hold calls for ever.
  if (hold_timer_) return;
  calls_.hold(PendingCalls::Hold::for_roots, true);
  hold_timer_ = calls_.link().at(calls_.link().now() + limits::roots_wait, [this] { stop_waiting(); });
}

void Roots::on_answer(const Json& response) {
  asking_ = false;
  if (auto folders = folders_in(member(response, "result"))) service_.on_roots(std::move(*folders));
  if (stale_) return refresh();
  stop_waiting();
}

}  // namespace mcp

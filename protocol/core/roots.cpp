#include "protocol/core/roots.hpp"

#include <nlohmann/json.hpp>

#include "protocol/core/limits.hpp"
#include "protocol/core/uri.hpp"

namespace mcp {

void Roots::on_handshake(const Json& capabilities) {
  offered_ = service_.on_roots && member(capabilities, "roots").is_object();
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
  calls_.hold(false);
}

void Roots::hold_calls() {
  // A wait is never extended, or a client that keeps announcing changes would hold calls for ever.
  if (hold_timer_) return;
  calls_.hold(true);
  hold_timer_ = calls_.link().at(calls_.link().now() + limits::roots_wait, [this] { stop_waiting(); });
}

void Roots::on_answer(const Json& response) {
  asking_ = false;
  if (const Json& roots = member(member(response, "result"), "roots"); roots.is_array()) {
    std::vector<std::filesystem::path> folders;
    for (const Json& root : roots) {
      const auto* uri = member(root, "uri").get_ptr<const std::string*>();
      if (auto folder = uri ? local_path(*uri) : std::nullopt) folders.push_back(std::move(*folder));
    }
    service_.on_roots(std::move(folders));
  }
  if (stale_) return refresh();
  stop_waiting();
}

}  // namespace mcp

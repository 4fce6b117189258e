// Windows has no dialog, so none is ever available or open.

#include "server/dialog/dialogs.hpp"

namespace server {

struct Dialogs::Open {};

Dialogs::Dialogs(boost::asio::io_context& io, shell_registry::Registry& registry,
                 const std::optional<std::string>& /*askpass*/, const base::Environment& /*environment*/,
                 Redact redact)
    : registry_(registry), redact_(std::move(redact)), timer_(io, [] {}) {}

Dialogs::~Dialogs() = default;

bool Dialogs::is_open(std::string_view /*shell_id*/) const {
  return false;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): other systems keep them
void Dialogs::ask(shell_registry::Prompt /*prompt*/, Waiter waiter) {
  waiter.then({Ending::Kind::failed, "the password dialog is not available on Windows"});
}

}  // namespace server

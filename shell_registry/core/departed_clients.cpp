#include "shell_registry/core/departed_clients.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {
namespace {

/// Past this, the earliest is forgotten. Its shells can still be used by their ids.
constexpr std::size_t max_departed_clients = 64;

}  // namespace

DepartedClients::~DepartedClients() {
  for (const auto& client : clients_) forget(*client, nullptr);
}

void DepartedClients::forget(ClientScope& client, const ClientScope* heir) {
  table_.change_borrower(client, heir);
  // A reply that the loop still holds keeps the client, but no shell may outlive its host.
  client.current.reset();
}

void DepartedClients::add(std::shared_ptr<ClientScope> client) {
  if (!client->current) return forget(*client, nullptr);
  clients_.push_front(std::move(client));
  if (clients_.size() <= max_departed_clients) return;
  forget(*clients_.back(), nullptr);
  clients_.pop_back();
}

void DepartedClients::hand_over_to(ClientScope& heir) {
  if (heir.had_current || clients_.empty()) return;
  auto chosen = std::ranges::find(clients_, heir.folders(), &ClientScope::folders);
  if (chosen == clients_.end() && heir.config.sandbox) return;
  if (chosen == clients_.end()) chosen = clients_.begin();
  heir.current = (*chosen)->current;
  heir.had_current = true;
  forget(**chosen, &heir);
  clients_.erase(chosen);
}

}  // namespace shell_registry

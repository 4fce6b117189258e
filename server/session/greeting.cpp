#include "server/session/greeting.hpp"

#include <filesystem>
#include <system_error>

#include "base/strings.hpp"

namespace server::session {
namespace {

/// The session, the directory and `rejoining`. Then come -NAME=VALUE for each setting, and $NAME=VALUE for
/// each variable.
constexpr std::size_t fixed_fields = 3;

}  // namespace

Greeting Greeting::of_this_process(const std::string& session, const Options& options) {
  std::error_code deleted;
  const auto directory = std::filesystem::current_path(deleted);
  if (deleted && options.workspace.empty()) throw std::system_error(deleted, "finding the current directory");
  return {session, directory, false, options.settings, base::environment()};
}

Greeting Greeting::decode(const ipc::Message& message) {
  Greeting greeting{std::string(message.field(0)), std::string(message.field(1)), !message.field(2).empty()};
  for (std::size_t index = fixed_fields; index < message.fields.size(); ++index) {
    std::string_view value = message.field(index);
    const std::string_view key = base::take_until(value, '=');
    if (key.starts_with('-')) greeting.settings.emplace(key.substr(1), value);
    if (key.starts_with('$')) greeting.environment.emplace(key.substr(1), value);
  }
  return greeting;
}

ipc::Message Greeting::encode() const {
  ipc::Message message{ipc::Kind::join, {session, directory, rejoining ? "again" : ""}};
  for (const auto& [name, value] : settings)
    message.fields.emplace_back("-").append(name).append("=") += value;
  for (const auto& [name, value] : environment)
    message.fields.emplace_back("$").append(name).append("=") += value;
  return message;
}

}  // namespace server::session

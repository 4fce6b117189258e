#include "server/session/greeting.hpp"

#include <cstdint>
#include <iterator>
#include <string_view>
#include <system_error>
#include <type_traits>

#include <unistd.h>

#include "base/posix/system.hpp"
#include "base/strings.hpp"

namespace server::session {
namespace {

/// Calls `visit` with the key of each value that crosses the link, and the value. Each field of the message
/// is KEY=TEXT; a list has one for each item, and unknown keys are skipped.
template <class AnyGreeting, class Visit>
void each_value(AnyGreeting& greeting, const Visit& visit) {
  visit("session", greeting.session);
  visit("safety", greeting.safety);
  visit("shared", greeting.shared);
  visit("sandboxed-workspace", greeting.sandboxed_workspace);
  visit("variable", greeting.environment);
  visit("directory", greeting.directory);
  visit("relayed", greeting.relayed);
  visit("rejoining", greeting.rejoining);

  visit("workspace", greeting.options.workspace);
  visit("brief", greeting.options.brief);
  visit("linger", greeting.options.linger);
  auto& config = greeting.options.registry;
  visit("shell", config.shell);
  visit("no-rc", config.no_rc);
  visit("timeout", config.timeout);
  visit("interactive-timeout", config.interactive_timeout);
  visit("on-timeout", config.on_timeout);
  visit("max-wait", config.max_wait);
  visit("startup-timeout", config.startup_timeout);
  visit("max-output-chars", config.max_output_chars);
  visit("brief-output", config.brief_output);
}

using GreetingVariables = decltype(Greeting::environment);

template <class T>
std::vector<std::string> texts_of(const T& value) {
  if constexpr (std::is_convertible_v<T, std::string>) {
    return {value};
  } else if constexpr (std::is_same_v<T, shell_registry::Duration>) {
    return texts_of(value.count());
  } else if constexpr (std::is_scalar_v<T>) {
    return {std::to_string(static_cast<std::int64_t>(value))};
  } else if constexpr (std::is_same_v<T, GreetingVariables>) {
    std::vector<std::string> entries;
    entries.reserve(value.size());
    for (const auto& [name, text] : value) entries.push_back(std::string(name).append("=").append(text));
    return entries;
  } else {
    return {value.begin(), value.end()};
  }
}

template <class T>
void store_text(std::string_view text, T& value) {
  if constexpr (std::is_convertible_v<T, std::string>) {
    value = text;
  } else if constexpr (std::is_same_v<T, shell_registry::Duration> || std::is_scalar_v<T>) {
    value = static_cast<T>(base::parse_number<std::int64_t>(text).value_or(0));
  } else if constexpr (std::is_same_v<T, GreetingVariables>) {
    const std::string_view name = base::take_until(text, '=');
    value.emplace(name, text);
  } else {
    value.insert(value.end(), std::string(text));
  }
}

}  // namespace

Greeting Greeting::make(const std::string& name, const Options& given) {
  Greeting greeting{
      .session = name, .safety = safety_options(given), .shared = shared_options(given), .options = given};
  if (const auto& sandbox = given.registry.sandbox) {
    greeting.sandboxed_workspace.assign(
        std::next(sandbox->writable.begin(), static_cast<std::ptrdiff_t>(count_allow_write(given))),
        sandbox->writable.end());
  }
  for (char** entry = base::environment_entries(); *entry != nullptr; ++entry) {
    if (std::string_view(*entry).find('=') != std::string_view::npos)
      store_text(*entry, greeting.environment);
  }
  std::error_code deleted;
  greeting.directory = std::filesystem::current_path(deleted);
  if (deleted && given.workspace.empty()) throw std::system_error(deleted, "finding the current directory");
  // sshd sets the first for every command, and the second only for one that a person types into.
  greeting.relayed =
      greeting.environment.contains("SSH_CONNECTION") && !greeting.environment.contains("SSH_TTY");
  return greeting;
}

Greeting Greeting::decode(const Message& message, const Options& session_options) {
  Greeting greeting{.options = session_options};
  greeting.options.workspace.clear();
  for (std::string_view text : message.fields) {
    const std::string_view key = base::take_until(text, '=');
    each_value(greeting, [&](std::string_view name, auto& value) {
      if (name == key) store_text(text, value);
    });
  }
  if (auto& sandbox = greeting.options.registry.sandbox) {
    sandbox->writable.resize(count_allow_write(session_options));
    sandbox->writable.insert(sandbox->writable.end(), greeting.sandboxed_workspace.begin(),
                             greeting.sandboxed_workspace.end());
  }
  return greeting;
}

Message Greeting::encode() const {
  Message message{Kind::join};
  each_value(*this, [&](std::string_view key, const auto& value) {
    for (const std::string& text : texts_of(value))
      message.fields.push_back(std::string(key).append("=").append(text));
  });
  return message;
}

}  // namespace server::session

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/setup/config_file.hpp"

namespace server::setup {

/// The server as a client's entry starts it.
struct Server {
  Entry entry;
  Value other_fields;
};

/// Makes this server the agent's only shell in one client. The functions throw std::runtime_error, and those
/// that change something return sentences about that for a person.
class Replacement {
 public:
  virtual ~Replacement() = default;

  /// What the user gives up, as sentences.
  [[nodiscard]] virtual Words costs() const = 0;
  /// Throws, naming the file and the cause, if this would switch off a guard of the user's or could not work.
  virtual void check(const Server& server) const = 0;

  /// Whether `install` has begun, and `remove` has not followed.
  [[nodiscard]] virtual bool is_installed() const = 0;
  /// Whether the client's settings now lead the agent's commands here.
  [[nodiscard]] virtual bool is_in_force() const = 0;
  /// What `refresh` would mend, as a phrase.
  [[nodiscard]] virtual std::optional<std::string> why_stale(const Server& server) const = 0;
  /// The file that holds the entry, if the replacement starts the server itself, as a plugin does.
  [[nodiscard]] virtual std::optional<Place> own_place() const { return std::nullopt; }

  /// Call this after the entry has been written.
  [[nodiscard]] virtual Words install(const Server& server) const = 0;
  /// Brings an installed replacement up to date. This approves nothing, and switches off nothing that the
  /// user has switched on again.
  [[nodiscard]] virtual Words refresh(const Server& server) const = 0;
  /// Undoes all of `install`, or as much as was done.
  [[nodiscard]] virtual Words remove() const = 0;
};

std::shared_ptr<const Replacement> replacement_in_claude_code(const std::filesystem::path& folder);
std::shared_ptr<const Replacement> replacement_in_codex(const Place& config);
std::shared_ptr<const Replacement> replacement_in_gemini(const std::filesystem::path& folder);
/// The first of the user's files wins over the others.
std::shared_ptr<const Replacement> replacement_in_opencode(const std::vector<std::filesystem::path>& files);

}  // namespace server::setup

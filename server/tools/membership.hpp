#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace server {

/// A client's place in a session. The background process that the client knew may have died, and another
/// taken its place.
class Membership {
 public:
  /// Called before each reply. After the background process has died, it returns a note on that, once.
  virtual std::optional<std::string> before_reply() = 0;
  /// Whether the client may remember this id or name from the dead process. It could now be another shell's.
  [[nodiscard]] virtual bool may_be_stale(std::string_view id_or_name) const = 0;
  /// The client has asked for a new shell of this name.
  virtual void on_named(const std::string& name) = 0;
  virtual void on_listed() = 0;

 protected:
  ~Membership() = default;
};

}  // namespace server

#pragma once

// What the page is sent. page/frames.d.ts has the same shapes as types.

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "server/mirror/mirror.hpp"
#include "server/tools/redaction.hpp"

namespace server::view {

/// Makes frames that hold only the rows which have changed since the one before.
class Frames {
 public:
  explicit Frames(const Redaction& redaction) : redaction_(redaction) {}

  [[nodiscard]] mcp::Json tab(const shell_registry::ShellInfo& shell, bool is_shown) const;
  /// Makes a frame of `state`, the mirror's screen if there is one, and a new revision. Null if a page that
  /// has the revision `since` would learn nothing new.
  mcp::Json next(mcp::Json state, Mirror* mirror, int since);
  /// Frees the memory. The next frame is whole.
  void forget();

 private:
  const Redaction& redaction_;
  int revision_ = 0;
  /// These two are what the frame of `revision_` showed.
  mcp::Json state_;
  shell_registry::Picture picture_;
};

mcp::Json scrollback_page(const shell_registry::Scrollback& scrollback, const Redaction& redaction);

}  // namespace server::view

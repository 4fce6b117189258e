#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/log.hpp"
#include "shell_registry/registry.hpp"

namespace server::attach {

/// Where a person's `list` and `attach` reach a server. It must outlive the registry that it serves.
class AttachPoint {
 public:
  using WorkspaceOf = std::function<std::vector<std::filesystem::path>(std::string_view shell_id)>;

  virtual ~AttachPoint() = default;

  virtual void serve(shell_registry::Registry& registry, WorkspaceOf workspace_of) = 0;
  /// Says that this process is a session. It then listens at once, so that it is listed even without shells.
  virtual void serve_session(std::string name, std::function<std::ptrdiff_t()> count_clients) = 0;
};

/// Null on Windows.
std::unique_ptr<AttachPoint> make_attach_point(boost::asio::io_context& io, Log& log);

}  // namespace server::attach

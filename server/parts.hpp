#pragma once

// What a server is made of. Without --session it has one of each; a session has a ClientService for each
// of its clients.

#include <filesystem>
#include <memory>

#include <boost/asio/io_context.hpp>

#include "protocol/service.hpp"
#include "server/attach/attach_point.hpp"
#include "server/dialog/dialogs.hpp"
#include "server/log.hpp"
#include "server/options/options.hpp"
#include "server/record/recorder.hpp"
#include "server/render/renderer.hpp"
#include "server/safety/rules.hpp"
#include "server/tools/conversations.hpp"
#include "server/tools/membership.hpp"
#include "server/tools/redaction.hpp"
#include "server/view/live_view.hpp"
#include "server/workspace/workspace.hpp"
#include "shell_registry/registry.hpp"

namespace server {

/// The shells, and all that watches them.
struct WatchedShells {
  /// Throws if this system can't provide the sandbox that the options ask for.
  WatchedShells(boost::asio::io_context& io, const Options& options, Log& server_log);
  /// Call this before a shell is opened. Throws if --record can't be used.
  void watch(const Options& options, attach::AttachPoint::WorkspaceOf workspace_of);

  Log& log;
  std::unique_ptr<shell_registry::Observer> recorder;
  /// May be null.
  std::unique_ptr<attach::AttachPoint> attach_point;
  shell_registry::Registry registry;
};

/// One client's tools, and what they work with.
struct ClientService {
  /// `environment` is the client's, and so is `directory`, if that is not the current one.
  /// Throws if the workspace is refused.
  ClientService(boost::asio::io_context& io, shell_registry::Registry& registry, const Options& options,
                Log& log, const base::Environment& environment, const std::filesystem::path& directory = {},
                Membership* membership = nullptr);

  Workspace workspace;
  std::unique_ptr<Renderer> renderer;
  Rules rules;
  Redaction redaction;
  Conversations conversations;
  Dialogs dialogs;
  view::LiveView view;
  mcp::Service service;
};

}  // namespace server

#pragma once

#include "server/options.hpp"
#include "server/workspace/workspace.hpp"
#include "shell_registry/registry.hpp"

namespace server {

/// What the tools work with.
struct Context {
  shell_registry::Registry& registry;
  Workspace& workspace;
  Confirm confirm;
};

}  // namespace server

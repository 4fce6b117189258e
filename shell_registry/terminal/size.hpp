#pragma once

namespace shell_registry {

struct Size {
  int cols = 200;
  int rows = 50;
};

}  // namespace shell_registry

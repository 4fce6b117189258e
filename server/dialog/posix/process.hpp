#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.hpp"
#include "base/posix/descriptor.hpp"
#include "server/dialog/program.hpp"

namespace server::dialog {

/// A dialog's program while it runs. It has no terminal, and ends with this object or with this process.
class Process {
 public:
  static constexpr std::size_t max_output_bytes = 16 << 10;

  /// Throws std::system_error.
  Process(const Launch& launch, const base::Environment& environment);
  Process(const Process&) = delete;
  ~Process();

  /// Nothing while it runs. It does not block.
  std::optional<Exit> poll();

 private:
  base::Descriptor output_pipe_;
  base::Descriptor wrapper_socket_;
  int pid_;
  std::string output_;
};

}  // namespace server::dialog

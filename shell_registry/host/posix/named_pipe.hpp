#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "shell_registry/host/output_pipe.hpp"
#include "shell_registry/host/posix/select_watch.hpp"
#include "shell_registry/host/posix/watched_descriptor.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// A FIFO in a private folder, made when it is first wanted.
class NamedPipe final : public OutputPipe {
 public:
  /// `on_change` gets the descriptor whenever `open` has changed it, and -1 for none.
  NamedPipe(AsioLoop& loop, PrivateFiles& files, const Confinement& confinement, std::string folder,
            std::function<void(int)> on_change)
      : loop_(loop),
        files_(files),
        confinement_(confinement),
        folder_(std::move(folder)),
        on_change_(std::move(on_change)) {}

  std::optional<std::string> open() override;
  bool take_turn() override { return std::exchange(woke_, false); }
  std::string_view read() override;

 private:
  [[nodiscard]] bool is_ours(const std::string& path) const;
  void await_output();

  AsioLoop& loop_;
  PrivateFiles& files_;
  const Confinement& confinement_;
  std::string folder_;
  std::function<void(int)> on_change_;
  std::optional<WatchedDescriptor> fifo_;
  /// Only where the loop can't wait for `fifo_` itself.
  std::optional<SelectWatch> watch_;
  std::string buffer_;
  bool woke_ = false;
};

}  // namespace shell_registry

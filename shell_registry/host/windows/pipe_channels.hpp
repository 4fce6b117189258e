#pragma once

// A shell's two pipes besides its console.

#include <optional>
#include <string>

#include "shell_registry/host/local/file_control_channel.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/windows/pipe.hpp"

namespace shell_registry {

/// The shell opens it by its name.
class PipeControlChannel final : public FileControlChannel {
 public:
  /// Throws std::system_error.
  PipeControlChannel(AsioLoop& loop, const Launch& launch, PrivateFiles& files)
      : FileControlChannel(launch, files), pipe_(std::in_place, loop, Pipe::Direction::out) {}

  [[nodiscard]] const std::string& name() const { return pipe_->name(); }
  void send(std::string_view line) override { pipe_->write(line); }
  void close() override { pipe_.reset(); }

 private:
  std::optional<Pipe> pipe_;
};

/// The shell is given a handle to it, whose number is the "path". Its children inherit that.
class InheritedPipe final : public OutputPipe {
 public:
  InheritedPipe(AsioLoop& loop, const ProcessTree& tree) : loop_(loop), tree_(tree) {}

  std::optional<std::string> open() override;
  bool take_turn() override { return std::exchange(has_news_, false); }
  std::string_view read() override { return pipe_ ? pipe_->read() : std::string_view(); }

 private:
  AsioLoop& loop_;
  const ProcessTree& tree_;
  std::optional<Pipe> pipe_;
  std::optional<std::string> handle_in_shell_;
  bool has_news_ = false;
};

}  // namespace shell_registry

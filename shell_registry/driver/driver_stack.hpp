#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/driver/shell_driver.hpp"
#include "shell_registry/host/far/far_machine.hpp"

namespace shell_registry {

/// The driver of a shell process, and those of the shells that its commands have led to, each within the
/// last. What one's command prints is the next one's terminal, and only the innermost's events come out.
class DriverStack {
 public:
  static constexpr std::size_t max_depth = 16;

  /// Throws std::system_error.
  DriverStack(Machine& machine, const EventLoop& loop, ShellSpec spec, TextPool& pool)
      : loop_(loop), pool_(pool), outermost_(machine, loop, std::move(spec), pool) {}

  DriverStack(const DriverStack&) = delete;
  ~DriverStack() { end({}); }

  /// Probes the innermost shell's running command. `Entered` or `NotEntered` follows, unless the command
  /// ends.
  void enter();
  [[nodiscard]] bool probing() const { return !inner_.empty() && !inner_.back()->started; }
  /// How many inner shells take commands.
  [[nodiscard]] std::size_t depth() const { return inner_.size() - (probing() ? 1 : 0); }

  /// The only one with a terminal to read.
  [[nodiscard]] ShellDriver& outermost() { return outermost_; }
  [[nodiscard]] const ShellDriver& outermost() const { return outermost_; }
  /// The one that gets the next command.
  [[nodiscard]] ShellDriver& innermost() { return driver_at(depth()); }
  [[nodiscard]] const ShellDriver& innermost() const {
    return depth() == 0 ? outermost_ : *inner_[depth() - 1]->driver;
  }
  /// The shell to which the spec's `via` has led, even once it has ended. Null until then.
  [[nodiscard]] const ShellDriver* far_home() const { return far_home_ ? &*far_home_->driver : nullptr; }

  /// As in ShellDriver.
  Time advance(Time now);
  void end(const std::function<void()>& done);
  std::vector<DriverEvent> take_events();

 private:
  struct Inner {
    Inner(ShellProcess& outer, const ShellSpec& spec, Time now)
        : machine(outer, spec.size, now, spec.startup_timeout) {}

    FarMachine machine;
    /// From when the link is installed.
    std::optional<ShellDriver> driver;
    bool started = false;
  };

  [[nodiscard]] ShellDriver& driver_at(std::size_t depth) {
    return depth == 0 ? outermost_ : *inner_[depth - 1]->driver;
  }
  [[nodiscard]] const Via* via_for(std::size_t depth) const;
  [[nodiscard]] Outcome<ShellSpec> inner_spec(std::size_t depth) const;
  void collect(std::size_t depth);
  void pump(std::size_t depth);
  bool on_start(std::size_t depth, const DriverEvent& event);
  void give_up(std::size_t depth, Error error);
  void unwind(std::size_t depth, int exit_code);

  const EventLoop& loop_;
  TextPool& pool_;
  ShellDriver outermost_;
  std::vector<std::shared_ptr<Inner>> inner_;
  std::shared_ptr<Inner> far_home_;
  std::vector<DriverEvent> events_;
};

}  // namespace shell_registry

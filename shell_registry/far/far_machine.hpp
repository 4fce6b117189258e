#pragma once

#include "shell_registry/driver/startup.hpp"
#include "shell_registry/far/far_link.hpp"

namespace shell_registry {

/// Wherever a running command such as `ssh host` has led. It has one shell, which is already there, and which
/// `spawn` takes over once the link is installed. Nothing here touches a local file or process.
class FarMachine final : public Machine {
 public:
  /// Probes the program that runs in `outer`, which must outlive this.
  FarMachine(ShellProcess& outer, const EventLoop& loop, Size size, FarLink::Limits limits)
      : outer_(outer.tree()), link_(outer.tty(), loop, size, limits) {}

  [[nodiscard]] FarLink& link() { return link_; }
  /// The spec of the shell that has answered, to which a command of the shell `outer` has led.
  [[nodiscard]] Outcome<ShellSpec> spec_within(const ShellSpec& outer) const;

  [[nodiscard]] Variables environment() const override { return {{"HOME", link_.facts().home}}; }
  [[nodiscard]] std::string current_directory() const override { return link_.facts().directory; }
  [[nodiscard]] bool has_locale(const std::string& /*name*/) const override { return false; }
  [[nodiscard]] SystemTools system_tools() const override { return link_.facts().tools; }
  [[nodiscard]] std::optional<ShellProgram> find_shell(const std::string& /*name*/,
                                                       const Variables& /*environment*/,
                                                       const std::string& /*directory*/) const override {
    return std::nullopt;
  }
  /// Goes by the names alone. Whether the directory exists is found out when the shell tries to enter it.
  [[nodiscard]] Outcome<std::string> resolve_directory(const std::string& asked,
                                                       const std::string& base) const override;
  /// A sandbox confines the launcher, and not the shell that it leads to.
  [[nodiscard]] Outcome<Folders> writable_folders(const Sandbox& /*sandbox*/,
                                                  const Folders& /*workspace*/) const override {
    return Folders();
  }

  std::unique_ptr<ShellProcess> spawn(const Launch& launch) override;
  void end(std::unique_ptr<ShellProcess> shell, Duration time_to_exit, std::function<void()> done) override;

 private:
  ProcessTree& outer_;
  FarLink link_;
};

}  // namespace shell_registry

#pragma once

#include <memory>
#include <optional>
#include <set>

#include "shell_registry/sandbox/linux/checkout.hpp"
#include "shell_registry/sandbox/linux/covers.hpp"
#include "shell_registry/sandbox/linux/isolated_process.hpp"
#include "shell_registry/sandbox/linux/sandbox_network.hpp"
#include "shell_registry/sandbox/linux/workspace_watch.hpp"
#include "shell_registry/sandbox/view.hpp"

namespace shell_registry {

class IsolatedSandbox;

/// What all of a server's isolated shells share.
struct IsolatedCommons {
  /// Throws std::system_error.
  IsolatedCommons(AsioLoop& event_loop, const Paths& writable);
  IsolatedCommons(const IsolatedCommons&) = delete;

  AsioLoop& loop;
  SharedNamespaces namespaces;
  /// Killing the init process ends all isolated shells. The next shell then gets a new one.
  std::shared_ptr<const NamespaceInit> init = std::make_shared<NamespaceInit>(namespaces);
  OpenSocket open_inside = [this](int family) { return init->open_socket(family); };
  SandboxPorts ports{loop, open_inside};
  ShellProxy::Granted granted = std::make_shared<std::set<network::Target>>();
  std::set<IsolatedSandbox*> shells;
};

/// What is done around each command of an isolated shell: its covers are brought up to date with the
/// workspace, and its proxy forgets which hosts it has asked about and reported.
class IsolatedSandbox final : public IsolatedProcess {
 public:
  /// `request` lacks the watch's files, and `covers` are those that `view_of` gives with its present ones.
  /// `commons` and `watch` must outlive this. Throws std::system_error.
  IsolatedSandbox(IsolatedCommons& commons, WorkspaceWatch& watch, Plan plan, ViewRequest request,
                  std::set<Cover> covers, const Launch& launch);
  ~IsolatedSandbox() override;

  /// The view that `request` gives with the watch's files.
  static View view_of(ViewRequest request, const WorkspaceWatch::Files& files);

  [[nodiscard]] bool renew() override;
  [[nodiscard]] Variables variables() const override { return variables_; }
  void begin_command(std::string_view text) override;
  void end_command() override;
  std::vector<Note> take_notes() override;
  std::vector<HostQuestion> take_questions() override;

 private:
  void plan_covers();
  void update_covers();
  void renew_shells(const IsolatedSandbox* except = nullptr);
  void open_ports();

  IsolatedCommons& commons_;
  WorkspaceWatch& watch_;
  ViewRequest request_;
  Isolation isolation_;
  Covers covers_;
  /// The watch's files at the time when `planned_` was made.
  WorkspaceWatch::Files planned_for_;
  std::set<Cover> planned_;
  std::optional<ShellProxy> proxy_;
  Variables variables_;
  bool runs_command_ = false;
  std::optional<Checkout> checkout_;
  /// The planned covers or the checkout have changed since the last `Covers::want`.
  bool covers_are_due_ = true;
  std::vector<Note> notes_;
};

}  // namespace shell_registry

#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include "shell_registry/host/host.hpp"
#include "shell_registry/host/linux/processes.hpp"
#include "shell_registry/host/posix/pty_device.hpp"
#include "shell_registry/host/posix/session_killer.hpp"

namespace shell_registry {

/// The Linux Pty, on Asio.
class LocalShell final : public Pty, public std::enable_shared_from_this<LocalShell> {
 public:
  class Owner {
   public:
    virtual void on_event() = 0;
    /// The session is empty. The owner lets go of the Pty, and reaps its leader.
    virtual void on_ended(int session) = 0;

    /// When any shell was last given a command or input.
    Host::Time last_addressed;

   protected:
    ~Owner() = default;
  };

  /// Throws std::system_error.
  LocalShell(boost::asio::io_context& io, const Launch& launch, Listener& listener, Owner& owner);
  void start();

  [[nodiscard]] int pid() const override { return pid_; }
  [[nodiscard]] const std::string& device() const override { return device_.path(); }
  [[nodiscard]] std::string directory(const std::string& claimed) const override;
  void control(std::string_view text) override;
  std::size_t type(std::string_view bytes) override;
  void drain() override;
  [[nodiscard]] TerminalModes modes() const override { return device_.modes(); }
  [[nodiscard]] std::size_t unread_input() const override { return device_.unread_input(); }
  void reset() override { device_.reset(); }
  [[nodiscard]] Activity inspect() const override;
  void begin_command() override;
  void interrupt_foreground() override;
  void alert_shell() override;
  Survivors signal_command(Force force) override;
  void kill_shell() override;
  void finish_startup() override { started_ = epochs_.now(); }
  [[nodiscard]] bool has_jobs() const override;
  void end(std::function<void()> done) override;

 private:
  using Stream = boost::asio::posix::basic_stream_descriptor<boost::asio::io_context::executor_type>;

  /// Calls `then` when the stream is ready, unless this Pty has gone or is ending.
  void when_ready(Stream& stream, Stream::wait_type wait, void (LocalShell::*then)());
  void read_output(std::size_t limit);
  void await_output();
  void on_readable();
  void on_addressed();
  void on_exited();
  void flush_control();
  void sweep(SessionKiller remaining, std::function<void()> done);
  [[nodiscard]] int foreground_group() const;
  [[nodiscard]] std::vector<Process> members() const;

  Listener* listener_;
  Owner& owner_;
  PtyDevice device_;
  Stream master_;
  Stream control_;
  Stream process_;
  boost::asio::steady_timer timer_;
  int master_fd_ = -1;
  int pid_ = 0;
  std::string unsent_;
  Host::Time addressed_;
  EpochClock epochs_;
  Epoch started_;
  Epoch command_began_;
  std::set<int> interrupted_groups_;
  std::set<int> terminated_;
};

}  // namespace shell_registry

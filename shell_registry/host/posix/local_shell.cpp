#include "shell_registry/host/posix/local_shell.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/linux/inspector.hpp"
#include "shell_registry/host/posix/spawn.hpp"

namespace shell_registry {
namespace {

/// What one shell may deliver before the others have their turn.
constexpr std::size_t turn_bytes = std::size_t{16} << 10;
/// More than the kernel holds for one terminal.
constexpr std::size_t backlog_bytes = std::size_t{128} << 10;

/// For this long after a shell is addressed, the others are read a little at a time, with rests. A program
/// that floods its terminal then blocks, instead of competing with the new command for the processors.
constexpr std::chrono::milliseconds priority_window{5};
constexpr std::chrono::milliseconds rest{2};

template <class Stream>
void adopt(Stream& stream, base::Descriptor descriptor) {
  boost::system::error_code error;
  if (stream.assign(descriptor.get(), error)) throw std::system_error(error, "watching a shell");
  descriptor.release();
}

}  // namespace

LocalShell::LocalShell(boost::asio::io_context& io, const Launch& launch, Listener& listener, Owner& owner)
    : listener_(&listener),
      owner_(owner),
      device_(launch.cols, launch.rows),
      master_(io),
      control_(io),
      process_(io),
      timer_(io) {
  adopt(master_, device_.take_master());
  master_fd_ = master_.native_handle();
  auto [our_end, shell_end] = open_control_channel(launch);
  adopt(control_, std::move(our_end));

  pid_ = spawn_on_terminal(launch, device_.slave(), shell_end.get());
  try {
    base::Descriptor process = open_process(pid_);
    base::checked(process.get(), "watching a shell");
    adopt(process_, std::move(process));
  } catch (const std::system_error&) {
    discard_child(pid_);
    throw;
  }
}

void LocalShell::start() {
  await_output();
  when_ready(process_, Stream::wait_read, &LocalShell::on_exited);
}

void LocalShell::when_ready(Stream& stream, Stream::wait_type wait, void (LocalShell::*then)()) {
  stream.async_wait(wait, [weak = weak_from_this(), then](const boost::system::error_code& error) {
    if (const auto self = weak.lock(); self && self->listener_ && !error) (*self.*then)();
  });
}

void LocalShell::read_output(std::size_t limit) {
  std::array<char, turn_bytes> buffer;
  for (std::size_t total = 0; total < limit;) {
    const ssize_t size = ::read(master_fd_, buffer.data(), buffer.size());
    if (size <= 0) return;
    listener_->on_bytes({buffer.data(), static_cast<std::size_t>(size)});
    total += size;
  }
}

void LocalShell::drain() {
  read_output(backlog_bytes);
}

void LocalShell::on_readable() {
  const Host::Time recently = Host::Time::clock::now() - priority_window;
  if (owner_.last_addressed > recently && addressed_ <= recently) {
    read_output(1);
    timer_.expires_after(rest);
    timer_.async_wait([weak = weak_from_this()](const boost::system::error_code& /*cancelled*/) {
      if (const auto self = weak.lock(); self && self->listener_) self->await_output();
    });
  } else {
    read_output(turn_bytes);
    await_output();
  }
  owner_.on_event();
}

void LocalShell::await_output() {
  when_ready(master_, Stream::wait_read, &LocalShell::on_readable);
}

void LocalShell::on_addressed() {
  owner_.last_addressed = addressed_ = Host::Time::clock::now();
}

void LocalShell::on_exited() {
  // WNOWAIT: while the zombie stays, no stranger can get its pid, which is also the session's id.
  siginfo_t exit{};
  const bool known = ::waitid(P_PID, pid_, &exit, WEXITED | WNOHANG | WNOWAIT) == 0;
  // Asio can pass on an event that was meant for a descriptor which has just been closed.
  if (known && exit.si_pid == 0) return when_ready(process_, Stream::wait_read, &LocalShell::on_exited);
  drain();
  listener_->on_exit(exit.si_code == CLD_EXITED ? exit.si_status : 128 + exit.si_status);
  owner_.on_event();
}

std::string LocalShell::directory(const std::string& claimed) const {
  const std::string link = "/proc/" + std::to_string(pid_) + "/cwd";
  std::error_code error;
  if (claimed.starts_with('/') && std::filesystem::equivalent(claimed, link, error)) return claimed;
  const auto actual = std::filesystem::read_symlink(link, error);
  return std::filesystem::exists(actual, error) ? actual.string() : claimed;
}

void LocalShell::control(std::string_view text) {
  on_addressed();
  const bool waiting = !unsent_.empty();
  unsent_ += text;
  if (!waiting) flush_control();
}

void LocalShell::flush_control() {
  const ssize_t sent = write_control_channel(control_.native_handle(), unsent_);
  if (sent < 0 && errno != EAGAIN) unsent_.clear();
  if (sent > 0) unsent_.erase(0, sent);
  if (!unsent_.empty()) when_ready(control_, Stream::wait_write, &LocalShell::flush_control);
}

std::size_t LocalShell::type(std::string_view bytes) {
  on_addressed();
  return std::max<ssize_t>(::write(master_fd_, bytes.data(), bytes.size()), 0);
}

int LocalShell::foreground_group() const {
  return ::tcgetpgrp(master_fd_);
}

std::vector<Process> LocalShell::members() const {
  return session_members({&pid_, 1});
}

Activity LocalShell::inspect() const {
  const int group = foreground_group();
  auto foreground = members();
  std::erase_if(foreground, [&](const Process& process) { return process.group != group; });
  return inspect_processes(foreground, device_.number());
}

void LocalShell::begin_command() {
  command_began_ = epochs_.now();
  interrupted_groups_.clear();
  terminated_.clear();
}

void LocalShell::interrupt_foreground() {
  // Sent by the terminal, so it reaches sudo's children too, whatever the terminal's modes.
  if (interrupted_groups_.insert(foreground_group()).second) ::ioctl(master_fd_, TIOCSIG, SIGINT);
}

void LocalShell::alert_shell() {
  ::kill(pid_, SIGURG);
  ::kill(pid_, SIGCONT);
}

Survivors LocalShell::signal_command(Force force) {
  auto processes = members();
  const auto started = started_between(processes, pid_, command_began_, epochs_.now());
  const int foreground = foreground_group();
  Survivors survivors;
  std::set<std::string> beyond_reach;
  for (const Process& process : processes) {
    const bool brought_to_front = process.group == foreground && foreground != pid_;
    if (!brought_to_front && std::ranges::count(started, process.pid, &Process::pid) == 0) continue;
    ++survivors.count;
    // Killing sudo would leave its command running, and out of sight.
    auto stuck = force == Force::kill ? offspring_beyond_reach(process) : std::vector<Process>();
    if (stuck.empty() && !send_signal(process, force == Force::kill ? SIGKILL : 0)) stuck = {process};
    for (const Process& each : stuck)
      beyond_reach.insert(each.name + " (pid " + std::to_string(each.pid) + ")");
    if (force == Force::terminate && terminated_.insert(process.pid).second) {
      send_signal(process, SIGTERM);
      send_signal(process, SIGCONT);
    }
  }
  survivors.beyond_reach.assign(beyond_reach.begin(), beyond_reach.end());
  return survivors;
}

void LocalShell::kill_shell() {
  ::kill(pid_, SIGKILL);
}

bool LocalShell::has_jobs() const {
  return !started_between(members(), pid_, started_, epochs_.now()).empty();
}

void LocalShell::end(std::function<void()> done) {
  listener_ = nullptr;
  // Closing first hangs the terminal up, and frees descriptors for the sweep when none are left.
  boost::system::error_code ignored;
  for (Stream* stream : {&master_, &control_, &process_}) ignored = stream->close(ignored);
  device_.close();
  sweep(SessionKiller({pid_}), std::move(done));
}

void LocalShell::sweep(SessionKiller remaining, std::function<void()> done) {
  const auto pause = remaining.step();
  timer_.expires_after(pause.value_or(std::chrono::milliseconds(0)));
  timer_.async_wait([weak = weak_from_this(), finished = !pause, remaining = std::move(remaining),
                     done = std::move(done)](const boost::system::error_code& /*cancelled*/) {
    const auto self = weak.lock();
    if (!self) return;
    if (!finished) return self->sweep(remaining, done);
    self->owner_.on_ended(self->pid_);
    if (done) done();
    self->owner_.on_event();
  });
}

}  // namespace shell_registry

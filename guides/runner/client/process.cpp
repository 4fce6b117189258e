#include "guides/runner/client/process.hpp"

#include <csignal>
#include <mutex>

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/system.hpp"

namespace guide {
namespace {

std::vector<char*> exec_list(std::vector<std::string>& words) {
  std::vector<char*> list;
  list.reserve(words.size() + 1);
  for (auto& word : words) list.push_back(word.data());
  list.push_back(nullptr);
  return list;
}

/// Turns SIGPIPE into EPIPE. A handler, unlike SIG_IGN, is not passed on to other programs.
void survive_closed_pipes() {
  static std::once_flag once;
  std::call_once(once, [] { std::signal(SIGPIPE, [](int) {}); });
}

/// Runs in the forked child, where only async-signal-safe calls are allowed.
bool prepare_child(const Launch& launch, int input, int output, int errors) {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (setsid() < 0 || dup2(input, 0) < 0 || dup2(output, 1) < 0 || dup2(errors, 2) < 0) return false;
  // CTest, for one, leaves a descriptor open in the programs that it runs.
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  if (launch.before_exec) launch.before_exec();
  if (const auto& user = launch.user)
    if (setgroups(0, nullptr) != 0 || setgid(user->gid) != 0 || setuid(user->uid) != 0) return false;
  return launch.directory.empty() || chdir(launch.directory.c_str()) == 0;
}

}  // namespace

Process::Process(const Launch& launch) : errors_(memfd_create("stderr", MFD_CLOEXEC), "cannot keep stderr") {
  survive_closed_pipes();
  std::vector<std::string> words = launch.command, variables;
  if (words.at(0).find('/') != std::string::npos) words[0] = std::filesystem::absolute(words[0]);
  for (const auto& [name, value] : launch.environment) variables.emplace_back(name).append("=").append(value);
  const auto argv = exec_list(words), envp = exec_list(variables);

  const auto make_pipe = [] { return base::open_pipe(base::Blocking::yes, "cannot make a pipe"); };
  auto [input_reader, input_writer] = make_pipe();
  auto [output_reader, output_writer] = make_pipe();
  auto [failure_reader, failure_writer] = make_pipe();
  fcntl(errors_.get(), F_SETFL, O_APPEND);
  pid_ = fork();
  if (pid_ < 0) throw base::system_failure("cannot start " + words[0]);
  if (pid_ == 0) {
    if (prepare_child(launch, input_reader.get(), output_writer.get(), errors_.get()))
      execvpe(argv[0], argv.data(), envp.data());
    const int cause = errno;
    _exit(::write(failure_writer.get(), &cause, sizeof cause) < 0 ? 126 : 127);
  }

  failure_writer.close();
  if (int cause = 0; read(failure_reader.get(), &cause, sizeof cause) > 0) {
    waitpid(pid_, nullptr, 0);
    throw std::system_error(cause, std::generic_category(), "cannot start " + words[0]);
  }
  input_ = std::move(input_writer);
  output_ = std::move(output_reader);
  fcntl(input_.get(), F_SETFL, O_NONBLOCK);
}

void Process::exchange(int timeout_ms, bool writing) {
  pollfd watched[] = {{output_.get(), POLLIN, 0}, {writing ? input_.get() : -1, POLLOUT, 0}};
  if (poll(watched, 2, timeout_ms) <= 0 || watched[0].revents == 0) return;

  unread_.erase(0, std::exchange(consumed_, 0));
  if (unread_.size() > max_unread_bytes) throw std::length_error("over 512 MiB of unread output");
  char chunk[65536];
  const auto count = read(output_.get(), chunk, sizeof chunk);
  if (count > 0)
    unread_.append(chunk, count);
  else
    output_.close();
}

void Process::write(std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const auto count = ::write(input_.get(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
      continue;
    }
    if (errno != EAGAIN) throw Disconnected("the program's stdin is closed");
    if (deadline.passed()) throw deadline.missed("the program to read its stdin");
    exchange(deadline.slice_ms(), true);
  }
}

std::optional<std::string_view> Process::read_line(Deadline deadline) {
  for (size_t searched = 0, polls = 0;; ++polls) {
    const auto rest = std::string_view(unread_).substr(consumed_);
    if (const auto end = rest.find('\n', searched); end != std::string_view::npos) {
      consumed_ += end + 1;
      return rest.substr(0, end);
    }
    searched = rest.size();
    if (output_ended() || (polls > 0 && deadline.passed())) return std::nullopt;
    exchange(deadline.slice_ms());
  }
}

std::string Process::read_to_end(Deadline deadline) {
  while (!output_ended()) {
    if (deadline.passed()) throw deadline.missed("the end of the program's output");
    exchange(deadline.slice_ms());
  }
  return unread_.substr(std::exchange(consumed_, unread_.size()));
}

void Process::signal(int number) const {
  if (!status_) kill(pid_, number);
}

void Process::signal_group(int number) const {
  if (!status_) kill(-pid_, number);
}

std::optional<int> Process::status() {
  if (int raw = 0; !status_ && waitpid(pid_, &raw, WNOHANG) == pid_)
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  return status_;
}

int Process::wait(Deadline deadline) {
  while (!status()) {
    if (deadline.passed()) throw deadline.missed("the program to exit");
    exchange(std::min(deadline.slice_ms(), output_ended() ? 1 : 20));
  }
  return *status_;
}

int Process::stop() noexcept {
  close_input();
  // This does not use `wait`, which throws after `abort_waits`.
  for (const int number : {SIGTERM, SIGKILL}) {
    signal(number);
    for (const Deadline grace = Seconds(10); !status() && !grace.passed();) usleep(1000);
  }
  return status_.value_or(128 + SIGKILL);
}

Finished run_program(const Launch& launch, std::string_view input, Deadline deadline) {
  Process process(launch);
  process.write(input, deadline);
  process.close_input();
  auto output = process.read_to_end(deadline);
  const int status = process.wait(deadline);
  return {status, std::move(output), process.errors()};
}

}  // namespace guide

#include "shell_registry/host/windows/job_tree.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// A unit of work keeps a processor busy for a few milliseconds. A command that takes longer over one is at
/// rest.
constexpr std::uint64_t cycles_a_unit = 10'000'000;
constexpr std::chrono::milliseconds longest_unit{100};

}  // namespace

int JobTree::pid() const {
  const auto& report = tty_.keeper().report();
  return static_cast<int>(report ? report->shell_pid : tty_.keeper().process().pid);
}

void JobTree::refresh() {
  if (!tty_.keeper().report()) return;
  if (!shell_) shell_ = Member::open(pid(), job_);
  std::vector<Member> appeared;
  for (const DWORD member : job_.pids()) {
    if (std::cmp_equal(member, pid()) || member == tty_.keeper().process().pid || find(member) != nullptr)
      continue;
    if (auto process = Member::open(member, job_)) appeared.push_back(std::move(*process));
  }
  // Parents first, and while those that have ended are still known.
  std::ranges::sort(appeared, {}, &Member::started);
  for (Member& process : appeared) admit(std::move(process));
  std::erase_if(entries_, [](const Entry& entry) { return entry.process.exit_code().has_value(); });
}

void JobTree::admit(Member process) {
  const Entry* parent = find(process.parent_pid());
  if (parent != nullptr && parent->process.started() > process.started()) parent = nullptr;
  const DWORD root = parent != nullptr ? parent->root : process.pid();
  entries_.push_back(
      {std::move(process), parent != nullptr ? parent->command : command_, root, tty_.keeper().asked()});
}

const JobTree::Entry* JobTree::find(DWORD pid) const {
  const auto found = std::ranges::find(entries_, pid, [](const Entry& entry) { return entry.process.pid(); });
  return found != entries_.end() ? &*found : nullptr;
}

std::vector<JobTree::Entry*> JobTree::of_command() {
  refresh();
  std::vector<Entry*> found;
  for (Entry& entry : entries_) {
    if (entry.command == command_) found.push_back(&entry);
  }
  return found;
}

Activity JobTree::inspect() {
  std::uint64_t cycles = 0;
  bool sleeps = false;
  for (const Entry* entry : of_command()) {
    cycles += entry->process.cycles();
    // It is Windows' `sleep`, but it sets the console up for keys, and says "press a key to continue".
    sleeps |= base::lower_case(entry->process.program()) == "timeout";
  }
  if (shell_) cycles += shell_->cycles();
  const std::uint64_t work = cycles / cycles_a_unit;
  const std::uint64_t earlier = std::min(std::exchange(work_, work), work);
  // .NET's own threads work for a moment now and then, which between two distant looks must not count.
  const Time now = Clock::now();
  const bool is_working = longest_unit * (work - earlier) > now - std::exchange(inspected_, now);
  // Windows has no supported way to ask what a thread waits for.
  return {.input = sleeps ? Activity::Input::none : Activity::Input::unknown,
          .running = is_working,
          .ticking = sleeps,
          .work = work,
          .estimate = Activity::Estimate::no_hint};
}

void JobTree::finish_startup() {
  for (Entry* entry : of_command()) entry->command = startup;
}

bool JobTree::has_jobs() {
  refresh();
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.command != startup; });
}

void JobTree::begin_command() {
  refresh();
  ++command_;
}

std::vector<Job> JobTree::jobs_left() {
  std::vector<Job> jobs;
  for (Entry* entry : of_command()) {
    // The command's own cmd.exe, or a launcher, may have ended since it started this one.
    const Entry* parent = find(entry->process.parent_pid());
    entry->root = parent != nullptr && parent < entry ? parent->root : entry->process.pid();
    const int first = static_cast<int>(entry->process.pid());
    if (entry->root == entry->process.pid()) jobs.push_back({first, entry->process.program(), first});
  }
  return jobs;
}

bool JobTree::still_runs(const Job& job) {
  refresh();
  return std::ranges::count(entries_, static_cast<DWORD>(job.pid), &Entry::root) > 0;
}

ExitCodeSource JobTree::follow(const Job& job) {
  const Entry* entry = find(job.pid);
  if (entry == nullptr) return {};
  return [process = entry->process] { return process.exit_code(); };
}

/// Ctrl-C reaches every process on the console, and a second one makes many give up saving. So it is repeated
/// only once those that had the first have gone.
void JobTree::interrupt(int attempt) {
  const auto processes = of_command();
  const bool is_awaited = std::ranges::any_of(
      processes, [&](const Entry* entry) { return entry->is_interrupted && is_on_console(*entry); });
  if (!is_awaited) {
    for (Entry* entry : processes) entry->is_interrupted = true;
    tty_.interrupt();
  }
  // Don't end a read with the first attempt. If it ended before its program had acted on Ctrl-C, the command
  // would go on. Nor end one for a program that takes single keys, to which those keys could mean anything.
  const bool program_reads_lines = attempt == 1 && tty_.modes().value_or(TerminalModes{}).canonical;
  if (processes.empty() ? attempt > 0 : program_reads_lines) tty_.end_read();
}

bool JobTree::is_on_console(const Entry& entry) const {
  const auto& report = tty_.keeper().look();
  return !report || report->attached_count == 0 || tty_.keeper().answered() <= entry.earlier_reports ||
         std::ranges::count(std::span(report->attached).first(report->attached_count), entry.process.pid()) >
             0;
}

bool JobTree::has_process_on_console() {
  refresh();
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return is_on_console(entry); });
}

/// Windows has nothing between Ctrl-C and killing. So `terminate` kills only those that Ctrl-C can't reach,
/// and the others have the whole grace.
Survivors JobTree::stop(Force force) {
  Survivors survivors{.missed_interrupt = true};
  for (const Entry* entry : of_command()) {
    const bool is_reached = is_on_console(*entry);
    if (force == Force::kill || (force == Force::terminate && !is_reached)) entry->process.kill();
    survivors.missed_interrupt &= !is_reached;
    ++survivors.count;
  }
  return survivors;
}

void JobTree::kill_shell() {
  refresh();
  if (shell_) shell_->kill();
}

void JobTree::stop_job(int job, Force /*force*/) {
  refresh();
  for (const Entry& entry : entries_) {
    if (std::cmp_equal(entry.root, job)) entry.process.kill();
  }
}

std::uint64_t JobTree::shell_memory() {
  return shell_ ? shell_->memory() : 0;
}

ShellMemoryUse JobTree::measure_memory(std::uint64_t /*limit*/, bool has_command) {
  refresh();
  ShellMemoryUse use;
  std::map<const MemoryUse*, std::uint64_t> largest;
  const auto add = [&](MemoryUse& sum, const Member& process) {
    const std::uint64_t bytes = process.memory();
    sum.bytes += bytes;
    if (bytes <= largest[&sum]) return;
    largest[&sum] = bytes;
    sum.largest = process.label();
  };
  if (shell_) add(use.command, *shell_);
  for (const Entry& entry : entries_) {
    if (entry.command == startup) continue;
    add(has_command && entry.command == command_ ? use.command : use.jobs[static_cast<int>(entry.root)],
        entry.process);
  }
  return use;
}

}  // namespace shell_registry

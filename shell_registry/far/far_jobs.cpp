#include "shell_registry/far/far_jobs.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_name_bytes = 32;

}  // namespace

void FarJobs::on_line_begun(std::string_view fields) {
  const int pid = base::take_number<int>(fields, ';').value_or(0);
  if (!command_began_) command_began_ = Birth{base::take_number<std::uint64_t>(fields, ';').value_or(0), pid};
  arriving_.clear();
}

void FarJobs::on_process(std::string_view fields) {
  const int pid = base::take_number<int>(fields, ';').value_or(0);
  Process process{.parent = base::take_number<int>(fields, ';').value_or(0)};
  const Birth birth{base::take_number<std::uint64_t>(fields, ';').value_or(0), pid};
  const std::string_view traits = base::take_until(fields, ';');
  process.reads_pipe = base::is_one_of('p', traits);
  process.lasting = base::is_one_of('n', traits);
  process.name = base::clip(fields, max_name_bytes);
  // To `kill`, 0 and negative numbers mean whole groups.
  if (pid > 1 && arriving_.size() <= max_processes) arriving_.emplace(birth, std::move(process));
}

void FarJobs::on_list_end(std::string_view fields) {
  Table fresh = std::exchange(arriving_, {});
  if (fields.empty() || fresh.size() > max_processes) return;
  attribute(fresh);
  processes_ = std::move(fresh);
}

void FarJobs::attribute(Table& fresh) const {
  std::map<int, const Process*> by_pid;
  int pipeline = 0;
  for (auto& [birth, process] : fresh) {
    const auto known = processes_.find(birth);
    const auto parent = by_pid.find(process.parent);
    if (known != processes_.end()) {
      process.job = known->second.job;
      process.of_command = known->second.of_command;
      process.terminated = known->second.terminated;
    } else if (parent != by_pid.end()) {
      process.job = parent->second->job;
      process.of_command = parent->second->of_command;
    } else if (jobs_began_ && birth > *jobs_began_) {
      process.of_command = command_began_ && birth > *command_began_;
      process.job = process.of_command && process.reads_pipe && pipeline != 0 ? pipeline : birth.pid;
    }
    if (process.of_command && process.job == birth.pid) pipeline = birth.pid;
    by_pid[birth.pid] = &process;
  }
}

void FarJobs::finish_startup() {
  jobs_began_ = command_began_.value_or(Birth{});
}

void FarJobs::begin_command() {
  command_began_.reset();
  for (Process& process : processes_ | std::views::values) process.of_command = false;
}

bool FarJobs::has_jobs() const {
  return std::ranges::any_of(processes_, [](const auto& entry) { return entry.second.job != 0; });
}

bool FarJobs::still_runs(const Job& job) const {
  return std::ranges::count(processes_ | std::views::values, job.pid, &Process::job) > 0;
}

std::vector<Job> FarJobs::jobs_of_command() const {
  std::vector<Job> jobs;
  for (const Process& process : processes_ | std::views::values) {
    if (process.of_command && jobs.size() < max_pids_in_line &&
        std::ranges::count(jobs, process.job, &Job::pid) == 0)
      jobs.push_back({process.job, process.name});
  }
  return jobs;
}

std::vector<Job> FarJobs::lasting() const {
  std::vector<Job> jobs;
  for (const auto& [birth, process] : processes_) {
    if (process.lasting && process.job != 0) jobs.push_back({birth.pid, process.name});
  }
  return jobs;
}

bool FarJobs::has_substitution() const {
  return std::ranges::any_of(processes_, [](const auto& entry) {
    const auto& [birth, process] = entry;
    return process.of_command && process.reads_pipe && process.job == birth.pid;
  });
}

std::size_t FarJobs::processes_of_command() const {
  return std::ranges::count(processes_ | std::views::values, true, &Process::of_command);
}

std::vector<int> FarJobs::take_targets(ProcessTree::Force force) {
  std::vector<int> pids;
  if (force == ProcessTree::Force::none) return pids;
  for (auto& [birth, process] : processes_) {
    if (!process.of_command || pids.size() == max_pids_in_line) continue;
    if (!std::exchange(process.terminated, true) || force == ProcessTree::Force::kill)
      pids.push_back(birth.pid);
  }
  return pids;
}

std::vector<int> FarJobs::watched() const {
  std::map<int, int> first_of_job;
  for (const auto& [birth, process] : processes_) {
    if (process.job != 0) first_of_job.emplace(process.job, birth.pid);
  }
  std::vector<int> pids;
  for (const int pid :
       first_of_job | std::views::values | std::views::reverse | std::views::take(max_pids_in_line))
    pids.push_back(pid);
  return pids;
}

}  // namespace shell_registry

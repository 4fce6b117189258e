#include "tests/support/harness/leftovers.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "guides/runner/client/wait.hpp"

namespace leftovers {
namespace {

namespace fs = std::filesystem;

/// Empty if the process has gone.
std::string proc_text(pid_t pid, const std::string& file) {
  std::ostringstream text;
  text << std::ifstream("/proc/" + std::to_string(pid) + "/" + file).rdbuf();
  return text.str();
}

std::vector<Process> every_process() {
  std::vector<Process> all;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const pid_t pid = std::atoi(entry.path().filename().c_str());
    const std::string stat = pid > 0 ? proc_text(pid, "stat") : "";
    const auto open = stat.find('(');
    const auto close = stat.rfind(')');
    if (close == std::string::npos) continue;
    all.push_back({pid, std::stoi(stat.substr(close + 4)), stat.substr(open + 1, close - open - 1),
                   proc_text(pid, "environ")});
  }
  return all;
}

std::vector<std::string> sorted(std::vector<std::string> words) {
  std::ranges::sort(words);
  return words;
}

/// Identifies the process's current sleep: the text differs from one sleep to the
/// next. Empty while it is awake.
std::string current_sleep(pid_t pid) {
  const std::string status = proc_text(pid, "status");
  if (status.find("State:\tS") == std::string::npos) return "";
  return status.substr(status.find("voluntary_ctxt_switches"));
}

std::vector<std::string> open_now(pid_t pid) {
  std::vector<std::string> targets;
  for (const auto& entry : fs::directory_iterator("/proc/" + std::to_string(pid) + "/fd")) {
    std::error_code closed;
    const std::string target = fs::read_symlink(entry, closed);
    if (!closed) targets.push_back(target.starts_with("anon") ? target : target.substr(0, target.find(":[")));
  }
  return targets;
}

}  // namespace

std::vector<Process> children(pid_t parent) {
  auto found = every_process();
  std::erase_if(found, [&](const Process& process) { return process.parent != parent; });
  return found;
}

std::vector<Process> processes(const guide::Scratch& scratch) {
  const std::string home = "HOME=" + scratch.home.string() + '\0';
  auto found = every_process();
  std::erase_if(found,
                [&](const Process& process) { return process.environment.find(home) == std::string::npos; });
  return found;
}

std::vector<std::string> process_names(const guide::Scratch& scratch) {
  std::vector<std::string> names;
  for (const Process& process : processes(scratch)) names.push_back(process.name);
  return sorted(std::move(names));
}

pid_t guardian_of(pid_t server) {
  for (const Process& child : children(server))
    if (child.name == "shell-guardian") return child.pid;
  return 0;
}

std::vector<std::string> descriptors(pid_t pid) {
  std::vector<std::string> targets;
  guide::eventually("the process sleeps", [&] {
    const std::string before = current_sleep(pid);
    targets = open_now(pid);
    return !before.empty() && current_sleep(pid) == before;
  });
  return sorted(std::move(targets));
}

std::vector<std::string> files(const fs::path& folder) {
  std::vector<std::string> paths;
  std::error_code vanished;
  for (fs::recursive_directory_iterator entry(folder, vanished), end; entry != end; entry.increment(vanished))
    paths.push_back(entry->path());
  return sorted(std::move(paths));
}

long kilobytes(pid_t pid, const std::string& field) {
  const std::string status = proc_text(pid, "status");
  return std::stol(status.substr(status.find(field + ":")).substr(field.size() + 1));
}

}  // namespace leftovers

#include "shell_registry/host/linux/proc.hpp"

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include <dirent.h>
#include <unistd.h>

namespace shell_registry {

bool has_own_proc() {
  static const bool has = [] {
    std::error_code missing;
    return std::filesystem::read_symlink("/proc/self", missing) == std::to_string(::getpid());
  }();
  return has;
}

std::string proc_path(int pid, const std::string& entry) {
  return "/proc/" + std::to_string(pid) + "/" + entry;
}

std::vector<int> numbered_entries(const std::string& folder) {
  std::vector<int> numbers;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(::opendir(folder.c_str()), ::closedir);
  while (const dirent* entry = entries ? ::readdir(entries.get()) : nullptr) {
    if (const int number = std::atoi(entry->d_name); number > 0) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace shell_registry

#include "shell_registry/host/linux/proc.hpp"

#include <filesystem>
#include <system_error>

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

}  // namespace shell_registry

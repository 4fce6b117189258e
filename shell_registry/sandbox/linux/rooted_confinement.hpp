#pragma once

#include <optional>
#include <string>

#include <sys/stat.h>

#include "base/linux/file_identity.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// Confines a shell that has mounts of its own. We look in through a descriptor of its root directory.
class RootedConfinement : public Confinement {
 public:
  [[nodiscard]] std::string root_path() const final { return "/proc/self/fd/" + std::to_string(root()); }
  [[nodiscard]] bool shows(const std::filesystem::path& path) const final {
    return find_file(path).has_value();
  }
  [[nodiscard]] std::optional<struct stat> find_file(const std::string& path) const final {
    struct stat file{};
    const base::Descriptor found = base::open_in_root(root(), path.c_str());
    return found && ::fstat(found.get(), &file) == 0 ? std::optional(file) : std::nullopt;
  }

 private:
  [[nodiscard]] virtual int root() const = 0;
};

}  // namespace shell_registry

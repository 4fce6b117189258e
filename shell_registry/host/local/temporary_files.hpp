#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>

#include "shell_registry/host/local/asio_loop.hpp"
#include "shell_registry/host/private_files.hpp"

namespace shell_registry {

/// Folders under one root in the temporary folder.
class TemporaryFiles final : public PrivateFiles {
 public:
  enum class Kind { file, root };
  /// Has the path removed when this process ends, however it does.
  using Guard = std::function<void(const std::filesystem::path&, Kind)>;

  TemporaryFiles(AsioLoop& loop, Guard guard) : loop_(loop), guard_(std::move(guard)) {}

  std::filesystem::path folder(const std::filesystem::path& name) override;
  void remove_folder(const std::string& name, std::function<void()> done) override;
  void remove_at_exit(const std::filesystem::path& path) override { guard_(path, Kind::file); }

 private:
  AsioLoop& loop_;
  Guard guard_;
  std::filesystem::path root_;
  int removals_ = 0;
};

}  // namespace shell_registry

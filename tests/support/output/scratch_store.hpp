#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "shell_registry/output/store.hpp"

namespace shell_registry {

/// An OutputStore in a folder of its own, which is made when a file is first needed.
class ScratchStore {
 public:
  explicit ScratchStore(std::uint64_t max_bytes = 64 << 20, Size size = {.cols = 40, .rows = 6});
  ~ScratchStore();

  /// The next command's output, with `bytes` written to it.
  std::shared_ptr<Output> begin(std::string_view bytes = {});
  /// The same, finished.
  std::shared_ptr<Output> ran(std::string_view bytes);
  [[nodiscard]] std::uint64_t disk_use() const;

  std::filesystem::path folder;
  OutputStore store;

 private:
  int commands_ = 0;
};

Pattern pattern(std::string_view source);
Excerpt read_all(Output& output, Selection selection);
bool seen_by(Output::Watch& watch);
/// The numbers from `first` to `last`, one a line.
std::string numbers(int first, int last);
std::string contents(const std::filesystem::path& file);

}  // namespace shell_registry

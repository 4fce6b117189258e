#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "shell_registry/output/output.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

struct Disk;

/// The output of one shell's latest commands, within a budget of disk space. Removes its files when it goes.
class OutputStore {
 public:
  static constexpr std::size_t max_commands = 100;

  /// Gives the private folder for the files, making it again if it was deleted. Throws std::system_error.
  using Folder = std::function<std::filesystem::path()>;

  OutputStore(Folder folder, std::uint64_t max_bytes, Size size);
  OutputStore(const OutputStore&) = delete;
  OutputStore& operator=(const OutputStore&) = delete;
  ~OutputStore();

  /// An Output that is held elsewhere stays usable after the store has dropped it.
  std::shared_ptr<Output> begin(int command_id, Rendering rendering = Rendering::terminal);
  /// For a command that prints nothing, and that the store does not keep.
  [[nodiscard]] std::shared_ptr<Output> blank() const;
  /// Null if it was dropped or never began.
  [[nodiscard]] std::shared_ptr<Output> find(int command_id) const;
  /// The oldest command still kept; 0 before the first.
  [[nodiscard]] int oldest() const;
  /// How many commands the budget has pushed out since this was last asked.
  std::size_t take_dropped();
  /// No more commands will come: moves all but negligible output from memory to disk.
  void move_to_disk();
  /// What the files take, in whole blocks.
  [[nodiscard]] std::uint64_t disk_bytes() const;

 private:
  /// Drops the oldest command that has files, with those before it. False if none before `command_id` has.
  bool drop_before(int command_id);
  /// Moves the older outputs to disk, until those in memory take no more than `allowance`.
  void limit_memory(std::size_t allowance);

  std::shared_ptr<Disk> disk_;
  Size size_;
  std::map<int, std::shared_ptr<Output>> outputs_;
  std::size_t dropped_ = 0;
};

}  // namespace shell_registry

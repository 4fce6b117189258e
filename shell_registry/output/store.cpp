#include "shell_registry/output/store.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "shell_registry/output/spooled_transcript.hpp"

namespace shell_registry {
namespace {

/// How much memory the output of ended commands may take together. Older output goes to disk.
constexpr std::size_t memory_allowance = 32 << 10;
/// An output that takes less is not worth a file.
constexpr std::size_t negligible_memory = 1 << 10;

}  // namespace

OutputStore::OutputStore(Folder folder, std::uint64_t max_bytes, Size size)
    : disk_(std::make_shared<Disk>(
          Disk{.folder = std::move(folder),
               .drop_before = [this](int command_id) { return drop_before(command_id); },
               .limit = max_bytes})),
      size_(size) {}

OutputStore::~OutputStore() {
  for (const auto& [command_id, output] : outputs_) output->source_->spool().discard();
  // An Output that outlives the store must not make files in its folder.
  disk_->folder = []() -> std::filesystem::path {
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
  };
  disk_->drop_before = [](int /*command_id*/) { return false; };
}

std::shared_ptr<Output> OutputStore::begin(int command_id, Rendering rendering) {
  if (outputs_.size() == max_commands) outputs_.erase(outputs_.begin());
  limit_memory(memory_allowance);
  return outputs_[command_id] = std::make_shared<Output>(
             std::make_unique<SpooledTranscript>(disk_, command_id, size_, rendering));
}

std::shared_ptr<Output> OutputStore::blank() const {
  return std::make_shared<Output>(std::make_unique<SpooledTranscript>(disk_, 0, size_, Rendering::terminal));
}

std::shared_ptr<Output> OutputStore::find(int command_id) const {
  const auto found = outputs_.find(command_id);
  return found == outputs_.end() ? nullptr : found->second;
}

int OutputStore::oldest() const {
  return outputs_.empty() ? 0 : outputs_.begin()->first;
}

std::size_t OutputStore::take_dropped() {
  return std::exchange(dropped_, 0);
}

void OutputStore::move_to_disk() {
  limit_memory(0);
}

std::uint64_t OutputStore::disk_bytes() const {
  return disk_->used;
}

bool OutputStore::drop_before(int command_id) {
  const auto older = std::ranges::subrange(outputs_.begin(), outputs_.lower_bound(command_id));
  const auto victim = std::ranges::find_if(
      older, [](const auto& entry) { return entry.second->source_->spool().has_files(); });
  if (victim == older.end()) return false;
  victim->second->source_->spool().discard();
  const std::size_t before = outputs_.size();
  outputs_.erase(outputs_.begin(), std::next(victim));
  dropped_ += before - outputs_.size();
  return true;
}

void OutputStore::limit_memory(std::size_t allowance) {
  std::size_t memory = 0;
  // Newest first. Moving an output to disk may drop older ones, which the loop then never reaches.
  for (auto entry = outputs_.end(); entry != outputs_.begin();) {
    SpooledTranscript& source = *(--entry)->second->source_;
    source.retire();
    const std::size_t taken = source.spool().memory();
    if (taken < negligible_memory) continue;
    if (memory + taken > allowance) {
      source.spool().move_to_disk();
    } else {
      memory += taken;
    }
  }
}

}  // namespace shell_registry

#include "shell_registry/output/disk.hpp"

#include <algorithm>

namespace shell_registry {

using base::File;

std::uint64_t Disk::make_room(int command_id, std::uint64_t bytes) const {
  while (used + bytes > limit) {
    if (!drop_before(command_id)) return used + bytes - limit;
  }
  return 0;
}

void SpoolFile::write(std::uint64_t offset, std::string_view bytes) {
  if (path_.empty())
    path_ = File::create(disk_->folder(), "output-" + std::to_string(command_id_) + "-", ".txt");
  const File file = open(File::Access::write);
  try {
    file.write(offset, bytes);
  } catch (const std::system_error&) {
    account(file.length());
    throw;
  }
  account(std::max(length_, offset + bytes.size()));
}

File SpoolFile::open(File::Access access) const {
  return {path_, access, length_};
}

void SpoolFile::shorten(std::uint64_t length) {
  if (length >= length_) return;
  if (disturbed() || File::shorten(path_, length)) account(length);
}

void SpoolFile::remove() {
  if (!path_.empty()) File::remove(path_);
  path_.clear();
  account(0);
}

bool SpoolFile::disturbed() const {
  return !path_.empty() && File::length_of(path_) != length_;
}

std::uint64_t SpoolFile::growth(std::uint64_t length) const {
  return Disk::cost(std::max(length, length_)) - Disk::cost(length_);
}

void SpoolFile::account(std::uint64_t length) {
  disk_->used += Disk::cost(length) - Disk::cost(length_);
  length_ = length;
}

}  // namespace shell_registry

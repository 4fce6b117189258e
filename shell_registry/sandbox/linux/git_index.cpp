#include "shell_registry/sandbox/linux/git_index.hpp"

#include <algorithm>

#include <fcntl.h>

#include "base/file.hpp"
#include "base/hex.hpp"
#include "base/linux/file_identity.hpp"
#include "shell_registry/sandbox/git_layout.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

/// Enough for a million files.
constexpr std::uint64_t max_index_bytes = 128 << 20;
/// How long after it has begun a merge is taken to be still writing files.
constexpr std::chrono::minutes longest_merge{1};

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8U | byte;
  return number;
}

/// In version 4, each name starts with how much to take off the end of the one before.
std::size_t take_varint(std::string_view& bytes) {
  std::size_t number = 0;
  while (!bytes.empty()) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number = number << 7U | (byte & 0x7FU);
    if (byte < 0x80) break;
    ++number;
  }
  return number;
}

}  // namespace

GitIndex::GitIndex(const fs::path& place) {
  for (fs::path tree = place; tree.has_relative_path();) {
    const auto git = git_folder_of(tree = tree.parent_path());
    if (!git) continue;
    git_ = *git;
    common_ = common_folder_of(git_);
    const bool has_sha256 = std::ranges::any_of(
        parse_git_config(read_git_file(common_ / "config")),
        [](const GitSetting& setting) { return setting.key == "objectformat" && setting.value == "sha256"; });
    parse(base::File::contents_of(git_ / "index", max_index_bytes).value_or(""), has_sha256 ? 32 : 20, tree,
          place);
    return;
  }
}

void GitIndex::parse(std::string_view index, std::size_t hash_bytes, const fs::path& tree,
                     const fs::path& place) {
  constexpr std::size_t header_bytes = 12;
  constexpr std::size_t status_bytes = 40;
  constexpr unsigned has_more_flags = 0x4000;
  if (index.size() < header_bytes || !index.starts_with("DIRC")) return;
  const bool shares_prefixes = big_endian(index.substr(4, 4)) == 4;
  const std::string wanted = place.lexically_relative(tree);
  const std::size_t flags_at = status_bytes + hash_bytes;

  std::string name;
  std::string_view rest = index.substr(header_bytes);
  for (auto count = big_endian(index.substr(8, 4)); count > 0 && rest.size() > flags_at + 4; --count) {
    const std::string_view entry = rest;
    const std::size_t name_at =
        flags_at + ((big_endian(entry.substr(flags_at, 2)) & has_more_flags) != 0 ? 4 : 2);
    rest.remove_prefix(name_at);
    name.resize(shares_prefixes ? name.size() - std::min(take_varint(rest), name.size()) : 0);
    const std::string_view part = rest.substr(0, rest.find('\0'));
    name += part;
    const std::size_t padding = shares_prefixes ? 1 : 8 - (name_at + part.size()) % 8;
    rest.remove_prefix(std::min(part.size() + padding, rest.size()));

    if (!name.starts_with(wanted) || (name.size() > wanted.size() && name[wanted.size()] != '/')) continue;
    const auto field = [&](std::size_t number) { return big_endian(entry.substr(4 * number, 4)); };
    entries_[tree / name] = {std::chrono::seconds(field(0)) + std::chrono::nanoseconds(field(1)), field(5),
                             base::hex_encoded(entry.substr(status_bytes, hash_bytes))};
  }
}

bool GitIndex::is_locked() const {
  return !git_.empty() && base::identify_file(AT_FDCWD, (git_ / "index.lock").c_str());
}

bool GitIndex::has_checked_out(const fs::path& file) const {
  const auto found = entries_.find(file);
  const auto identity = base::identify_file(AT_FDCWD, file.c_str());
  if (found == entries_.end() || !identity) return false;
  const Entry& entry = found->second;
  const auto written = base::times_of_file(file.c_str()).changed;
  if (entry.changed != written || entry.inode != static_cast<std::uint32_t>(identity->inode)) return false;

  // `git add` makes a loose object after the file, and only touches one that is there. If there is none, the
  // object is in a pack.
  const fs::path object = common_ / "objects" / entry.object.substr(0, 2) / entry.object.substr(2);
  if (const auto stored = base::times_of_file(object.c_str()).made; stored != written)
    return stored < written;
  // File times go in steps of milliseconds. A merge stores what it has merged and then writes it within one.
  return base::times_of_file((git_ / "ORIG_HEAD").c_str()).changed + longest_merge >= written;
}

}  // namespace shell_registry

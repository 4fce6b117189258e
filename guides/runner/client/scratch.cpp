#include "guides/runner/client/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"

namespace guide {
namespace {

namespace fs = std::filesystem;

fs::path make_scratch_root() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "guide-XXXXXX";
  if (!mkdtemp(name.data())) throw base::system_failure("cannot create " + name);
  return name;
}

void unlock_folders(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(fs::symlink_status(path, ignored))) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (fs::directory_iterator entry(path, ignored), end; entry != end; entry.increment(ignored))
    unlock_folders(entry->path());
}

}  // namespace

Scratch::Scratch() : root(make_scratch_root()) {
  for (const auto& folder : {home, work, tmp}) {
    fs::create_directory(folder);
    fs::permissions(folder, fs::perms::owner_all);
  }
  environment = {
      {"HOME", home}, {"TMPDIR", tmp}, {"PATH", "/usr/local/bin:/usr/bin:/bin"}, {"SHELL", "/bin/bash"}};
  // No test or guide is to reach the network.
  environment.insert({{"POWERSHELL_TELEMETRY_OPTOUT", "1"}, {"POWERSHELL_UPDATECHECK", "Off"}});
  for (const char* name : {"ASAN_OPTIONS", "ASAN_SYMBOLIZER_PATH", "LSAN_OPTIONS", "UBSAN_OPTIONS"})
    if (const char* value = std::getenv(name)) environment[name] = value;
}

Scratch::~Scratch() {
  // The removal fails if a test has made a folder read-only, or if a process that is just ending still writes
  // there.
  constexpr int attempts = 20;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    std::error_code error;
    fs::remove_all(root, error);
    if (!error) return;
    unlock_folders(root);
    usleep(attempt * 1000);
  }
}

Launch Scratch::launch(std::vector<std::string> command) const {
  return {.command = std::move(command), .directory = work, .environment = environment};
}

void Scratch::give_to(User user) const {
  const auto give = [&](const fs::path& path) {
    if (lchown(path.c_str(), user.uid, user.gid) != 0)
      throw base::system_failure("cannot chown " + path.string());
  };
  for (const auto& entry : fs::recursive_directory_iterator(root)) give(entry.path());
  give(root);
}

std::string read_file(const fs::path& file) {
  const base::Descriptor source(open(file.c_str(), O_RDONLY | O_CLOEXEC), "cannot read " + file.string());
  auto text = source.contents();
  if (!text) throw base::system_failure("cannot read " + file.string());
  return std::move(*text);
}

void write_file(const fs::path& file, std::string_view content) {
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  std::ofstream sink(file, std::ios::binary);
  if (!(sink << content).flush()) throw base::system_failure("cannot write " + file.string());
}

}  // namespace guide

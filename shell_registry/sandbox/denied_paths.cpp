#include "shell_registry/sandbox/denied_paths.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fnmatch.h>

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

constexpr const char* any_depth = "**";

bool fits(const std::string& pattern, const std::string& name) {
  return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool fits(const std::vector<std::string>& patterns, const fs::path& path) {
  const std::vector<std::string> names(path.begin(), path.end());
  // Element N says whether the patterns so far can match the first N names.
  std::vector<bool> covers(names.size() + 1);
  covers[0] = true;
  for (const std::string& pattern : patterns) {
    if (pattern == any_depth) {
      std::fill(std::ranges::find(covers, true), covers.end(), true);
      continue;
    }
    for (std::size_t count = names.size(); count > 0; --count)
      covers[count] = covers[count - 1] && fits(pattern, names[count - 1]);
    covers[0] = false;
  }
  return covers.back();
}

}  // namespace

DeniedPaths::DeniedPaths(const Paths& patterns, const Paths& workspace) {
  for (const fs::path& pattern : patterns) {
    for (const fs::path& folder : pattern.is_absolute() ? Paths{"/"} : workspace) {
      as_paths_.push_back(folder / pattern);
      add(pattern, folder);
    }
  }
}

void DeniedPaths::add(const fs::path& pattern, fs::path root) {
  std::vector<std::string> names;
  for (const fs::path& name : pattern.relative_path()) {
    if (!name.empty()) names.push_back(name);
  }
  if (pattern.is_relative() && names.size() == 1 && names[0] != "." && names[0] != "..")
    names.insert(names.begin(), any_depth);
  // `folder/**` hides the folder itself, which also covers the files that are made there later.
  while (!names.empty() && names.back() == any_depth) names.pop_back();
  const auto wild = std::ranges::find_if(
      names, [](const std::string& name) { return name.find_first_of("*?[") != std::string::npos; });
  for (auto name = names.begin(); name != wild; ++name) root /= *name;
  names.erase(names.begin(), wild);
  if (names.empty()) return as_paths_.push_back(root);

  const bool is_deep = std::ranges::count(names, any_depth) > 0;
  const FolderSearch::Limits limits{
      .depth = is_deep ? std::numeric_limits<std::size_t>::max() : names.size() - 1,
      .folders = max_folders,
      .entries = max_entries};
  FolderSearch search(limits, [last = names.back()](const std::string& name) { return fits(last, name); });
  patterns_.push_back({pattern, resolve_links(root).target, std::move(names), std::move(search)});
}

DeniedPaths::Found DeniedPaths::find() {
  Found found{as_paths_};
  for (Pattern& pattern : patterns_) {
    std::size_t matches = 0;
    const auto gaps = pattern.search.run({pattern.root}, [&](const fs::path& folder, const auto& names) {
      for (const std::string& name : names) {
        const fs::path path = folder / name;
        if (fits(pattern.names, path.lexically_relative(pattern.root)) && ++matches <= max_matches)
          found.paths.push_back(path);
      }
      return true;
    });
    // Hide the folders that could not be listed, since a command could unlock one and read it before the next
    // search.
    found.paths.insert(found.paths.end(), gaps.locked.begin(), gaps.locked.end());
    if (gaps.has_too_many || matches > max_matches) found.cut_short = pattern.text;
  }
  return found;
}

}  // namespace shell_registry

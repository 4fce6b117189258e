#include "server/setup/replace/guards.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace server::setup {

FileError lost_guard(const std::filesystem::path& file, const std::string& guard, const std::string& remedy) {
  return {file, guard + " would not hold for our commands, so --replace is refused. " + remedy};
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view ending) {
  constexpr std::size_t max_files = 10'000;
  std::vector<std::filesystem::path> files;
  about_file(folder, [&] {
    if (!is_directory(folder)) return;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().string().ends_with(ending)) files.push_back(entry.path());
      if (files.size() > max_files)
        throw std::runtime_error("it has over " + base::counted(max_files, "file"));
    }
  });
  std::ranges::sort(files);
  return files;
}

void refuse_hooks_on(const std::string& tool, const Value& hooks, const std::filesystem::path& file) {
  for (const Value& hook : hooks) {
    for (const auto& matcher : strings_in(value_at(hook, {"matcher"}))) {
      // A matcher is a regular expression. One that is meant for this tool will have the tool's name in it.
      if (base::lower_case(matcher).find(tool) != std::string::npos)
        throw lost_guard(file, "its hook for " + matcher);
    }
  }
}

}  // namespace server::setup

#include "guides/runner/format/collection.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "guides/runner/format/guide.hpp"
#include "guides/runner/format/input_files.hpp"

namespace guide {
namespace {

namespace fs = std::filesystem;

/// Leaves out hidden entries and guides' asset folders.
std::vector<fs::path> markdown_under(const fs::path& folder) {
  std::set<fs::path> entries;
  for (const auto& entry : fs::directory_iterator(folder))
    if (!entry.path().filename().string().starts_with('.')) entries.insert(entry.path());

  std::vector<fs::path> files;
  for (const auto& entry : std::set(entries)) {
    if (base::lower_case(entry.extension().native()) != ".md" || fs::is_directory(entry)) continue;
    files.push_back(entry);
    entries.erase(fs::path(entry).replace_extension());
  }
  for (const auto& entry : entries)
    if (fs::is_directory(fs::symlink_status(entry)))
      std::ranges::move(markdown_under(entry), std::back_inserter(files));
  return files;
}

void name_guides_apart(std::vector<Scenario>& scenarios) {
  std::map<std::string, std::set<fs::path>> files_by_name;
  for (const auto& scenario : scenarios) files_by_name[scenario.guide].insert(scenario.file);
  for (auto& scenario : scenarios)
    if (files_by_name[scenario.guide].size() > 1)
      scenario.guide = fs::path(scenario.file).replace_extension();
}

bool has_id(const Scenario& scenario, const std::string& id) {
  return (scenario.id + ".").starts_with(std::string(base::trim(id)) + ".");
}

bool has_tag(const Scenario& scenario, const std::string& tag) {
  return std::ranges::count(scenario.tags, base::lower_case(base::trim(tag))) > 0;
}

}  // namespace

std::vector<Scenario> load_guides(const std::vector<fs::path>& paths) {
  std::vector<Scenario> scenarios;
  std::vector<std::string> mistakes;
  std::set<fs::path> seen;
  for (const auto& path : paths) {
    const bool is_folder = fs::is_directory(path);
    for (const auto& file : is_folder ? markdown_under(path) : std::vector{path}) {
      if (!seen.insert(fs::weakly_canonical(file)).second) continue;
      try {
        auto found = read_guide(file);
        if (found.empty() && !is_folder)
          throw Malformed(file, 1, "there is no '### Scenario 1: TITLE' heading");
        std::ranges::move(found, std::back_inserter(scenarios));
      } catch (const std::runtime_error& error) {
        mistakes.emplace_back(error.what());
      }
    }
  }
  if (!mistakes.empty()) throw Mistake(base::join(mistakes, "\n"));
  name_guides_apart(scenarios);
  return scenarios;
}

std::vector<Scenario> select(std::vector<Scenario> scenarios, const Selection& selection) {
  std::vector<bool> dropped(scenarios.size());
  const auto narrow = [&](const std::vector<std::string>& entries, const auto& matches, const char* kind) {
    for (const auto& entry : entries)
      if (std::ranges::none_of(scenarios, [&](const auto& scenario) { return matches(scenario, entry); }))
        throw Mistake(std::string("no scenario has the ") + kind + " '" + entry + "'");
    for (size_t i = 0; i < scenarios.size() && !entries.empty(); ++i)
      if (std::ranges::none_of(entries, [&](const auto& entry) { return matches(scenarios[i], entry); }))
        dropped[i] = true;
  };
  narrow(selection.ids, has_id, "id");
  narrow(selection.tags, has_tag, "tag");

  std::vector<Scenario> selected;
  for (size_t i = 0; i < scenarios.size(); ++i)
    if (!dropped[i]) selected.push_back(std::move(scenarios[i]));
  if (selected.empty())
    throw Mistake(scenarios.empty() ? "no scenario was found"
                                    : "no scenario has both such an id and such a tag");
  return selected;
}

}  // namespace guide

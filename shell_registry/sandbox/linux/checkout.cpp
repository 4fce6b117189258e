#include "shell_registry/sandbox/linux/checkout.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/sandbox/linux/git_index.hpp"

namespace shell_registry {

namespace fs = std::filesystem;

bool Checkout::is_named_in(std::string_view command) {
  constexpr std::string_view writing_commands =
      "am bisect checkout cherry-pick merge pull rebase reset restore revert stash submodule switch";
  const auto is_in_word = [](char byte) { return base::is_name_part(byte) || byte == '-'; };
  bool has_git = false;
  for (const auto* start = command.begin(); start != command.end();) {
    const auto* end = std::find_if_not(start, command.end(), is_in_word);
    const std::string_view word(start, end);
    if (has_git && !word.empty() && base::among(word, writing_commands)) return true;
    has_git |= word == "git" || word == "gh";
    start = std::find_if(end, command.end(), is_in_word);
  }
  return false;
}

Checkout::Checkout(const std::set<Cover>& covers) {
  for (const Cover& cover : covers) {
    if (cover.kind != Cover::Kind::read_only || std::ranges::count(cover.place, ".git") > 0) continue;
    const GitIndex index(cover.place);
    const auto files = index.empty() ? std::nullopt : files_at(cover.place);
    if (!files) continue;
    decltype(files_) saved;
    for (const fs::path& path : *files) {
      if (auto file = save_file(path)) saved.emplace(path, Before{std::move(*file), index.tracks(path)});
    }
    // If a file could not be saved, it could not be put back, so its cover stays on.
    if (saved.size() != files->size()) continue;
    places_.push_back(cover.place);
    files_.merge(saved);
  }
}

std::vector<Note> Checkout::undo_other_changes() const {
  std::vector<Note> notes;
  for (const fs::path& place : places_) {
    const GitIndex index(place);
    std::set<fs::path> moved;
    for (const fs::path& path : files_at(place).value_or(Paths{place})) {
      const auto before = files_.find(path);
      if ((before != files_.end() && save_file(path) == before->second.file) || index.has_checked_out(path))
        continue;
      notes.emplace_back(move_aside(path));
      moved.insert(path);
    }
    for (const auto& [path, before] : files_) {
      const bool git_removed_it = before.was_tracked && !index.tracks(path) && !moved.contains(path);
      if (lies_in(path, place) && !git_removed_it && put_back(path, before.file))
        notes.emplace_back(note::PutBack{path});
    }
  }
  return notes;
}

}  // namespace shell_registry

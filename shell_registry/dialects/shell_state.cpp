#include "shell_registry/dialects/shell_state.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

constexpr std::array<SharedText ShellState::*, ShellState::part_count> state_parts{
    &ShellState::variables, &ShellState::options, &ShellState::names,      &ShellState::functions,
    &ShellState::origins,   &ShellState::aliases, &ShellState::attachments};

constexpr std::size_t max_update_bytes = std::size_t{16} << 10;

/// libstdc++ 12's `stable_sort` uses a function that it has deprecated, which clang refuses.
std::vector<Declaration> stably_sorted(const std::vector<Declaration>& all) {
  std::vector<std::pair<std::string_view, std::size_t>> places;
  places.reserve(all.size());
  for (const Declaration& each : all) places.emplace_back(each.first, places.size());
  std::ranges::sort(places);
  std::vector<Declaration> sorted;
  sorted.reserve(all.size());
  for (const auto& [name, place] : places) sorted.push_back(all[place]);
  return sorted;
}

}  // namespace

SharedText TextPool::share(std::string_view text) {
  std::erase_if(texts_, [](const auto& kept) { return kept.expired(); });
  for (const auto& kept : texts_) {
    if (SharedText same = kept.lock(); *same == text) return same;
  }
  SharedText fresh = std::make_shared<const std::string>(text);
  texts_.emplace_back(fresh);
  return fresh;
}

SharedText ShellState::nothing() {
  static const SharedText empty = std::make_shared<const std::string>();
  return empty;
}

std::optional<ShellState> ShellState::parse(std::string_view saved, TextPool& pool,
                                            const std::optional<ShellState>& earlier) {
  ShellState state = earlier.value_or(ShellState());
  if (saved.starts_with('+')) {
    const std::string_view update = base::take_until(saved, '\0').substr(1);
    if (saved != "=" || !earlier) return std::nullopt;
    state.variables = std::make_shared<const std::string>(*state.variables + std::string(update));
    state.room_for_updates -= std::min(state.room_for_updates, update.size());
    return state;
  }
  state.room_for_updates = max_update_bytes;
  for (const auto part : state_parts) {
    if (part == &ShellState::names && saved == "=" && earlier) return state;
    if (saved.find('\0') == std::string_view::npos) return std::nullopt;
    state.*part = pool.share(base::take_until(saved, '\0'));
  }
  return saved.empty() ? std::optional(std::move(state)) : std::nullopt;
}

bool ShellState::defines(std::string_view name) const {
  const std::string ending = std::string(name) + '\n';
  for (auto at = names->find(ending); at != std::string::npos; at = names->find(ending, at + 1)) {
    if (at == 0 || (*names)[at - 1] == ' ' || (*names)[at - 1] == '\n') return true;
  }
  return false;
}

bool ShellState::traps_signals() const {
  std::string_view lines = *attachments;
  if (base::take_until(lines, '\n') != "#traps") return false;
  while (!lines.empty() && !lines.starts_with("#limits\n")) {
    const std::string_view line = base::take_until(lines, '\n');
    const bool is_function = line.starts_with("TRAP");
    if ((!is_function && !line.starts_with("trap -- ")) || line.find("__sr") != std::string_view::npos)
      continue;
    const std::string_view event =
        (is_function ? line.substr(0, line.find(' ')) : line).substr(is_function ? 4 : line.rfind(' ') + 1);
    const bool does_nothing = line.starts_with("trap -- '' ") || line.starts_with("trap -- '#' ");
    if (!does_nothing && !base::among(event, "DEBUG ERR EXIT ZERR")) return true;
  }
  return false;
}

std::size_t ShellState::bytes() const {
  std::size_t sum = 0;
  for (const auto part : state_parts) sum += (this->*part)->size();
  return sum;
}

std::vector<const std::string*> ShellState::parts() const {
  std::vector<const std::string*> texts;
  texts.reserve(part_count);
  for (const auto part : state_parts) texts.push_back((this->*part).get());
  return texts;
}

Declarations::Declarations(std::vector<Declaration> all) : sorted_(std::move(all)) {
  if (!std::ranges::is_sorted(sorted_, {}, &Declaration::first)) sorted_ = stably_sorted(sorted_);
  const auto same_name = [](const Declaration& one, const Declaration& other) {
    return one.first == other.first;
  };
  sorted_.erase(sorted_.begin(), std::unique(sorted_.rbegin(), sorted_.rend(), same_name).base());
}

std::optional<std::string_view> Declarations::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(sorted_, name, {}, &Declaration::first);
  return found != sorted_.end() && found->first == name ? std::optional(found->second) : std::nullopt;
}

Declaration take_named_line(std::string_view& lines) {
  std::string_view line = base::take_until(lines, '\n');
  const std::string_view name = base::take_until(line, ' ');
  return {name, line};
}

Declarations lines_by_name(std::string_view lines) {
  std::vector<Declaration> found;
  while (!lines.empty()) found.push_back(take_named_line(lines));
  return Declarations(std::move(found));
}

}  // namespace shell_registry

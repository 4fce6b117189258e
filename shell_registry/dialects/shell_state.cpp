#include "shell_registry/dialects/shell_state.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

std::set<std::string_view> last_words(std::string_view lines) {
  std::set<std::string_view> words;
  while (!lines.empty()) {
    const std::string_view line = base::take_until(lines, '\n');
    if (!line.empty()) words.insert(line.substr(line.rfind(' ') + 1));
  }
  return words;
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

std::optional<ShellState> ShellState::parse(std::string_view saved, TextPool& pool) {
  ShellState state;
  for (SharedText* part :
       {&state.variables, &state.names, &state.functions, &state.options, &state.aliases}) {
    if (saved.find('\0') == std::string_view::npos) return std::nullopt;
    *part = pool.share(base::take_until(saved, '\0'));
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

std::vector<std::string_view> ShellState::names_beyond(const ShellState& other) const {
  std::vector<std::string_view> beyond;
  std::ranges::set_difference(last_words(*names), last_words(*other.names), std::back_inserter(beyond));
  return beyond;
}

std::vector<const std::string*> ShellState::parts() const {
  return {variables.get(), names.get(), functions.get(), options.get(), aliases.get()};
}

}  // namespace shell_registry

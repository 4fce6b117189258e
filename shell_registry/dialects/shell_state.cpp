#include "shell_registry/dialects/shell_state.hpp"

#include <array>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

constexpr std::array<SharedText ShellState::*, ShellState::part_count> state_parts{
    &ShellState::variables, &ShellState::options, &ShellState::names,      &ShellState::functions,
    &ShellState::origins,   &ShellState::aliases, &ShellState::attachments};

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

std::vector<const std::string*> ShellState::parts() const {
  std::vector<const std::string*> texts;
  texts.reserve(part_count);
  for (const auto part : state_parts) texts.push_back((this->*part).get());
  return texts;
}

Declarations lines_by_name(std::string_view lines) {
  Declarations found;
  while (!lines.empty()) {
    std::string_view line = base::take_until(lines, '\n');
    const std::string_view name = base::take_until(line, ' ');
    found[name] = line;
  }
  return found;
}

}  // namespace shell_registry

#include "shell_registry/far/far_states.hpp"

#include "shell_registry/dialects/shell_state.hpp"

namespace shell_registry {
namespace {

/// No command has as many checkpoints.
constexpr std::size_t max_far_states = 100;

}  // namespace

void FarStates::begin(int checkpoint) {
  // The command has ended, so what is left of its checkpoints was cut short.
  if (checkpoint == no_checkpoint) *this = {};
  take(checkpoint);
  latest_ = checkpoint;
  if (texts_.size() < max_far_states) texts_[checkpoint];
}

void FarStates::add(const std::optional<std::string>& part) {
  const auto text = texts_.find(latest_);
  if (text == texts_.end()) return;
  if (!part || bytes_ + part->size() > ShellState::max_bytes) return static_cast<void>(take(latest_));
  text->second += *part;
  bytes_ += part->size();
}

std::optional<std::string> FarStates::take(int checkpoint) {
  auto found = texts_.extract(checkpoint);
  if (!found) return std::nullopt;
  bytes_ -= found.mapped().size();
  return std::move(found.mapped());
}

}  // namespace shell_registry

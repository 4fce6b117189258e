#include "server/view/watch.hpp"

#include <algorithm>
#include <utility>

#include "server/mirror/captions.hpp"

namespace server::view {
namespace {

/// A shell that prints more between two frames has filled its screen several times over.
constexpr std::size_t max_waiting_bytes = 64 << 10;
constexpr std::size_t max_unechoed_bytes = 16 << 10;

}  // namespace

Watch::Watch(shell_registry::Registry& registry, std::function<void()> on_change)
    : registry_(registry), on_change_(std::move(on_change)) {
  registry_.watch(*this);
}

Watch::~Watch() {
  registry_.unwatch(*this);
}

Mirror* Watch::look_at(const std::string& shell_id, const std::vector<shell_registry::ShellInfo>& shells) {
  if (shell_id != shown_shell_) {
    shown_shell_ = shell_id;
    unechoed_.clear();
    std::erase_if(tracks_, [](const auto& track) { return track.second.closed; });
  }
  const auto known = tracks_.find(shell_id);
  if (known != tracks_.end() && replay(known->second)) return &*known->second.mirror;

  const auto snapshot = Snapshot::take(registry_, shells, shell_id);
  if (!snapshot) return known != tracks_.end() && known->second.mirror ? &*known->second.mirror : nullptr;
  tracks_.erase(shell_id);
  return &tracks_[shell_id].mirror.emplace(*snapshot);
}

bool Watch::replay(Track& track) {
  if (track.behind) return false;
  Mirror& mirror = track.mirror ? *track.mirror : track.mirror.emplace(track.opening);
  track.bytes = 0;
  for (const auto& [kind, text] : std::exchange(track.events, {})) {
    if (kind == Event::Kind::command) mirror.begin_command(text);
    if (kind == Event::Kind::finished) mirror.end_command(text);
    if (kind != Event::Kind::output) continue;
    // Take a snapshot instead of emulating costly output. A few bytes that clear the screen again and again
    // would hold up the loop.
    track.behind = mirror.terminal().affordable(text) < text.size() || mirror.feed(text);
    if (track.behind) break;
  }
  return !track.behind;
}

void Watch::expect_echo(std::string_view bytes) {
  unechoed_ += bytes;
  unechoed_.erase(0, unechoed_.size() - std::min(unechoed_.size(), max_unechoed_bytes));
}

void Watch::add(std::string_view shell_id, Event::Kind kind, std::string_view text) {
  if (kind != Event::Kind::output || shell_id == shown_shell_) on_change_();
  const auto found = tracks_.find(shell_id);
  if (found == tracks_.end() || found->second.behind) return;
  Track& track = found->second;
  const bool continues =
      kind == Event::Kind::output && !track.events.empty() && track.events.back().kind == kind;
  track.bytes += text.size() + (continues ? 0 : sizeof(Event));
  track.behind = track.bytes > max_waiting_bytes;
  if (track.behind) {
    track.events = std::vector<Event>();
  } else if (continues) {
    track.events.back().text += text;
  } else {
    track.events.push_back({kind, std::string(text)});
  }
}

void Watch::on_opened(const shell_registry::ShellInfo& shell) {
  tracks_.erase(shell.id);
  tracks_[shell.id].opening = {.size = shell.size};
  on_change_();
}

void Watch::on_command(std::string_view shell_id, std::string_view command) {
  latest_shell_ = shell_id;
  add(shell_id, Event::Kind::command, shown_command(command));
}

void Watch::on_output(std::string_view shell_id, std::string_view bytes) {
  add(shell_id, Event::Kind::output, bytes);
}

void Watch::on_echo(std::string_view shell_id, std::string_view mask, std::string_view echo) {
  const std::size_t typed_at = shell_id == shown_shell_ ? unechoed_.find(echo) : std::string::npos;
  if (typed_at != std::string::npos) unechoed_.erase(0, typed_at + echo.size());
  on_output(shell_id, typed_at != std::string::npos ? echo : mask);
}

void Watch::on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) {
  if (shell_id == shown_shell_) unechoed_.clear();
  add(shell_id, Event::Kind::finished, ending_caption(status, exit_code));
}

void Watch::on_closed(std::string_view shell_id) {
  if (const auto found = tracks_.find(shell_id); found != tracks_.end()) {
    found->second.closed = true;
    if (shell_id != shown_shell_) tracks_.erase(found);
  }
  on_change_();
}

}  // namespace server::view

#include "server/view/live_view.hpp"

#include <algorithm>
#include <utility>

#include "base/random.hpp"
#include "base/this_system.hpp"
#include "server/render/advice.hpp"

namespace server::view {
namespace {

using namespace std::chrono_literals;
using shell_registry::Clock;
using shell_registry::ShellInfo;

constexpr std::size_t max_pages = 1000;
/// Well under the minute after which the MCP SDKs give up on a call.
constexpr auto max_poll_time = 20s;
/// A page that has not come back for its next frame by then is hidden or gone.
constexpr auto time_to_come_back = 5s;

constexpr auto frame_gap = 100ms;
/// Frames come faster just after a key, so that its echo does not wait for the usual gap.
constexpr auto typing_frame_gap = 15ms;
constexpr auto typing_time = 300ms;
/// No event tells that a command has begun to wait for input, or that an idle shell has died.
constexpr auto running_look_gap = 250ms;
constexpr auto idle_look_gap = 1s;

}  // namespace

LiveView::LiveView(boost::asio::io_context& io, shell_registry::Registry& shells, const Redaction& secrets,
                   Dialogs& asking)
    : registry(shells), redaction(secrets), dialogs(asking), frames_(secrets), timer_(io, [this] {
        look();
      }) {}

std::string LiveView::open_page(std::optional<std::string> shell_id) {
  if (pages_.size() == max_pages) pages_.pop_front();
  std::string token = pages_.emplace_back(Page{base::random_digits(), std::move(shell_id)}).token;
  answer({{"ended", "replaced"}});
  return token;
}

bool LiveView::knows(const std::string& token) const {
  return std::ranges::count(pages_, token, &Page::token) > 0;
}

void LiveView::poll(const Poll& request, const mcp::ToolCall& call) {
  const auto page = std::ranges::find(pages_, request.token, &Page::token);
  if (page == pages_.end() || has_ended_) return call.reply("", {{"ended", "gone"}});
  if (page + 1 != pages_.end() && !request.resume) return call.reply("", {{"ended", "replaced"}});
  std::rotate(page, page + 1, pages_.end());
  if (request.shell_id) pages_.back().chosen_shell = request.shell_id;

  const auto replaced = std::exchange(poll_, OpenPoll{call, request.since});
  watch();
  on_change();
  if (replaced) replaced->call.reply("", {{"ended", "replaced"}});
}

void LiveView::end() {
  has_ended_ = true;
  answer({{"ended", "gone"}});
}

Watch& LiveView::watch() {
  timer_.ring_by(Clock::now() + time_to_come_back);
  return watch_ ? *watch_ : watch_.emplace(registry, [this] { on_change(); });
}

Mirror* LiveView::mirror_for_typing(const std::string& shell_id, const std::vector<ShellInfo>& shells) {
  return watch().look_at(shell_id, shells);
}

void LiveView::on_typed(std::string_view bytes) {
  watch().expect_echo(bytes);
  typed_ = Clock::now();
}

void LiveView::on_change() {
  if (poll_) timer_.ring_by(looked_ + (looked_ < typed_ + typing_time ? typing_frame_gap : frame_gap));
}

void LiveView::look() {
  const auto now = Clock::now();
  if (poll_ && poll_->call.cancellation().stop_requested()) poll_.reset();
  if (!poll_) {
    if (now < looked_ + time_to_come_back) return timer_.ring_by(looked_ + time_to_come_back);
    watch_.reset();
    return frames_.forget();
  }
  looked_ = now;
  const auto shells = registry.peek();
  const bool any_runs =
      std::ranges::any_of(shells, [](const ShellInfo& shell) { return shell.command_id != 0; });
  timer_.ring_by(now + (any_runs ? running_look_gap : idle_look_gap));
  if (mcp::Json frame = next_frame(shells); !frame.is_null()) return answer(std::move(frame));
  if (now >= poll_->call.arrived() + max_poll_time) answer({{"unchanged", true}});
}

mcp::Json LiveView::next_frame(const std::vector<ShellInfo>& shells) {
  // Show the shell that the person has chosen, or else the one in which a command last began. A shell that is
  // closed while it is shown stays there, but a new page starts with the shell that was last used.
  if (const auto& chosen = pages_.back().chosen_shell) {
    shown_shell_ = *chosen;
  } else if (std::ranges::count(shells, watch_->latest_shell(), &ShellInfo::id) > 0) {
    shown_shell_ = watch_->latest_shell();
  } else if (poll_->since == 0 || shown_shell_.empty()) {
    shown_shell_ = shells.empty() ? "" : std::ranges::min_element(shells, {}, &ShellInfo::idle)->id;
  }

  mcp::Json state{{"shellId", shown_shell_}, {"shells", mcp::Json::array()}};
  for (const ShellInfo& shell : shells) {
    state["shells"].push_back(frames_.tab(shell, shell.id == shown_shell_));
    if (shell.id != shown_shell_ || !shell.hides_input) continue;
    if (dialogs.available()) state["dialog"] = dialogs.is_open(shell.id) ? "open" : "closed";
    if (!base::on_windows) state["attach"] = attach_command(shell.id);
  }
  Mirror* mirror = shown_shell_.empty() ? nullptr : watch_->look_at(shown_shell_, shells);
  return frames_.next(std::move(state), mirror, poll_->since);
}

void LiveView::answer(mcp::Json&& frame) {
  if (const auto open = std::exchange(poll_, std::nullopt)) open->call.reply("", std::move(frame));
}

}  // namespace server::view

#include "shell_registry/shell/prompt_search.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

/// A line that has stood unchanged this long may be a prompt, and is not just the start of a longer line.
constexpr Duration prompt_settle_time = std::chrono::milliseconds(20);
/// How long a command that is said to be at a prompt may take to get there.
constexpr Duration prompt_wait = std::chrono::seconds(3);

}  // namespace

PromptSearch::Progress PromptSearch::look(Console& console, const Tty& tty, Time now,
                                          Duration silence_limit) const {
  using enum error::NotEntered::Cause;
  const Time settled = console.wait_began() + prompt_settle_time;
  const auto& wait = console.wait();
  const bool hidden = console.hides_input(tty) || (wait && wait->secret);
  const bool draws = console.terminal().full_screen();
  const bool at_prompt = (wait || now >= settled) && console.at_shell_prompt(tty);
  if (!hidden && console.pending_input(tty) == 0 && (at_prompt || (vouched_for && wait && !draws)))
    return Found{};

  Time limit = began + prompt_wait;
  if (vouched_for) {
    if (hidden || draws || now >= limit)
      return error::NotEntered{hidden ? hidden_input : draws ? full_screen : busy};
  } else {
    limit = meets_question(console, tty) ? Time::max() : console.wait_began() + silence_limit;
    if (now >= limit)
      return error::NotEntered{
          .cause = launcher_silent, .waited = silence_limit, .screen = console.terminal().text()};
  }
  return now < settled ? std::min(settled, limit) : limit;
}

bool PromptSearch::meets_question(Console& console, const Tty& tty) const {
  if (!console.wait() || vouched_for || console.at_shell_prompt(tty)) return false;
  // A launcher that relays a terminal always seems to listen to it, even while far start-up files load.
  return console.wait()->certain || console.terminal().cursor_after_text();
}

}  // namespace shell_registry

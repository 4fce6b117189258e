// The live view: how soon it shows a key, and what it costs a flood.

#include <algorithm>

#include "bench/log.hpp"
#include "bench/rows.hpp"
#include "guides/runner/client/page.hpp"

namespace bench {
namespace {

using guide::Client;
using guide::Page;

constexpr Seconds most_key_time{0.1};
constexpr double most_view_cost = 1.2;

/// From sending a key to the frame that shows it, with a call for that frame open as in the page.
Row key_row(const Setup& setup, const std::string& measure, const std::string& command) {
  Client server(setup.scratch.launch({setup.server}),
                {.capabilities = guide::apps_capabilities(), .remember = false});
  server.run(command);
  Page page(server);
  page.poll();
  std::string typed;
  const Trial trial = [&] {
    const int open = page.begin_poll();
    typed += static_cast<char>('a' + typed.size() % 26);
    const Stopwatch watch;
    page.press({"Type:" + typed.substr(typed.size() - 1)});
    page.take(server.finish(open));
    page.sees(typed);
    return watch.elapsed();
  };
  const Samples samples = interleave({trial}, {.rounds = 150}).front();
  const Seconds slowest = std::ranges::max(samples.times);
  return {measure + ": median, slowest",
          {time_text(samples.median()) + ", " + time_text(slowest)},
          "≤ " + time_text(most_key_time),
          verdict(slowest <= most_key_time)};
}

/// `page` is null for a server without a view.
Trial flood_under_view(Client& server, Page* page, const std::string& command, const std::string& text) {
  return [&server, page, command, &text] {
    int poll = page != nullptr ? page->begin_poll() : 0;
    const Stopwatch watch;
    const int call = server.begin("execute_shell_command", {{"command", command}, {"timeoutSeconds", 45}});
    for (;;) {
      const Json message = server.next_message(Seconds(60)).value();
      if (message.at("id") == poll) {
        page->take(message.at("result").at("structuredContent"));
        poll = page->begin_poll();
      } else if (message.at("id") == call) {
        const Seconds time = watch.elapsed();
        const Json& result = message.at("result").at("structuredContent");
        expect_text(guide::read_file(result.at("outputFile").get<std::string>()), text);
        if (page == nullptr) return time;
        // The next poll takes the place of the one that is open.
        const std::string_view lines(text.data(), text.size() - 1);
        page->poll({{"since", 0}});
        page->sees(std::string(lines.substr(lines.rfind('\n') + 1)));
        server.reply(poll);
        return time;
      }
    }
  };
}

}  // namespace

Rows measure_view(const Setup& setup) {
  const guide::ClientOptions options{.capabilities = guide::apps_capabilities(), .remember = false};
  Client watched(setup.scratch.launch({setup.server}), options);
  Client alone(setup.scratch.launch({setup.server}), options);
  Page page(watched);
  const auto flood_row = [&](const std::string& measure, const std::string& command,
                             const std::string& text) {
    const auto samples = interleave(
        {flood_under_view(watched, &page, command, text), flood_under_view(alone, nullptr, command, text)},
        {.rounds = 15});
    return against(measure + ", with a view open", samples.front().median(), samples.back().median(),
                   "the same without", most_view_cost);
  };
  const LogFile log = write_log(setup.scratch, 25, Style::coloured);
  return {key_row(setup, "A key in the view, until a frame shows it, in `cat`", "cat"),
          key_row(setup, "The same in vim", "vim -u NONE -i NONE -n -c startinsert"),
          flood_row("`cat` of that log", "cat " + log.name, log_lines(1, log.lines)),
          flood_row("`seq 1000000`", "seq 1000000", seq_lines(1'000'000))};
}

}  // namespace bench

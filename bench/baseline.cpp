// Two builds take turns at the same work, since a shared machine's speed drifts from run to run.

#include <functional>
#include <string>

#include "bench/log.hpp"
#include "bench/rows.hpp"

namespace bench {

Rows measure_against_baseline(const Setup& setup) {
  if (!setup.baseline) return {};
  const guide::Launch launches[] = {setup.scratch.launch({setup.server}),
                                    setup.scratch.launch({*setup.baseline})};
  Ours servers[] = {Ours(launches[0]), Ours(launches[1])};

  Rows rows;
  const auto add_row = [&](const std::string& work, Schedule schedule,
                           const std::function<Trial(int)>& trial) {
    const auto samples = interleave({trial(0), trial(1)}, schedule);
    rows.push_back(against(work + ", beside the baseline", samples.front().median(), samples.back().median(),
                           "the baseline", 1.2));
  };
  add_row("`echo hi`", quick_calls, [&](int build) { return echo_through(servers[build]); });
  Ours in_zsh[] = {Ours(setup.scratch.launch({setup.server, "--shell", "zsh"})),
                   Ours(setup.scratch.launch({*setup.baseline, "--shell", "zsh"}))};
  add_row("`echo hi` in zsh", quick_calls, [&](int build) { return echo_through(in_zsh[build]); });
  add_row("Launch, one command and exit", {.rounds = 15},
          [&](int build) { return answers([&, build] { return Ours(launches[build]).echo(); }, "hi\n"); });

  const LogFile log = write_log(setup.scratch, 25, Style::coloured);
  const auto cat_with = [&](const Json& arguments) {
    return [&, arguments](int build) {
      const auto lines = [&, arguments, build] {
        return servers[build].complete("cat " + log.name, arguments).at("totalLines").dump();
      };
      return answers(lines, std::to_string(log.lines));
    };
  };
  add_row("`cat`", {.rounds = 15}, cat_with(Json()));
  add_row("`cat` with `tty: false`", {.rounds = 15}, cat_with({{"tty", false}}));
  return rows;
}

}  // namespace bench

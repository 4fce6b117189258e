// What --session costs, against the same server without it.

#include <cstdint>
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "bench/rows.hpp"

namespace bench {
namespace {

/// A session with one client, which is stopped in the end.
struct BenchSession {
  explicit BenchSession(const Setup& chosen) : setup(chosen), client(launch()) {}
  BenchSession(const BenchSession&) = delete;
  ~BenchSession() {
    try {
      guide::run_program(setup.scratch.launch({setup.server, "stop", "bench"}));
    } catch (const std::exception& failure) {
      std::cerr << "bench: the session is left to end by itself: " << failure.what() << '\n';
    }
  }

  [[nodiscard]] guide::Launch launch() const {
    return setup.scratch.launch({setup.server, "--session", "bench", "--linger", "0"});
  }

  const Setup& setup;
  Ours client;
};

Trial launch_to_listing(guide::Launch launch) {
  return [launch = std::move(launch)] {
    const Stopwatch watch;
    const Ours server(launch);
    return watch.elapsed();
  };
}

/// A row whose first samples are with a session, and whose second are without.
Row against_plain(std::string measure, const std::vector<Samples>& samples, double limit) {
  return against(std::move(measure), samples[0].median(), samples[1].median(), "the same without one", limit);
}

}  // namespace

Rows measure_session(const Setup& setup) {
  BenchSession session(setup);
  Ours plain(setup);
  const auto echoes = interleave({echo_through(session.client), echo_through(plain)}, quick_calls);
  const auto joins = interleave(
      {launch_to_listing(session.launch()), launch_to_listing(setup.scratch.launch({setup.server}))},
      {.rounds = 30});
  return {against_plain("`echo hi` in a session", echoes, 1.3),
          against_plain("Joining a session, to the `tools/list` reply", joins, 2)};
}

Rows measure_idle_session(const Setup& setup) {
  const std::string measure = "Wake-ups in 12 s of a session with a client and an idle shell";
  BenchSession session(setup);
  const pid_t background = std::stoi(session.client.run("printf $PPID").at("output").get<std::string>());
  const auto switches = [&] {
    return context_switches(background) + context_switches(session.client.process().pid());
  };
  guide::pause_for(Seconds(0.2));  // It is still on its way to sleep when its reply arrives.
  const auto before = switches();
  guide::pause_for(Seconds(12));
  const auto wake_ups = switches() - before;
  return {{measure, {std::to_string(wake_ups)}, "none", verdict(wake_ups == 0)}};
}

}  // namespace bench

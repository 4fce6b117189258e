// Calls that should be over at once.

#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "bench/bare_pty.hpp"
#include "bench/rows.hpp"

namespace bench {
namespace {

constexpr Schedule launches{.rounds = 15};

/// The trial that types a line. It is empty if the contender is missing. The newline before `answer` tells
/// that from the echo of the line.
template <class Terminal>
Trial typed_into(Terminal* terminal, const std::string& line, const std::string& answer) {
  if (!terminal) return {};
  return answers([=] { return terminal->type(line); }, "\r\n" + answer + "\r\n");
}

template <class Started>
Trial launch_of(const Setup& setup) {
  return [&setup] {
    const Stopwatch watch;
    const Started server(setup);
    return watch.elapsed();
  };
}

template <class Stateless>
Trial first_echo_of(const Setup& setup, Seconds pause = {}) {
  return [&setup, pause] {
    Stateless server(setup);
    std::this_thread::sleep_for(pause);
    return echo_through(server)();
  };
}

}  // namespace

Rows measure_echo(const Setup& setup) {
  Ours server(setup);
  BarePty pty(setup.scratch);
  Commands peer(setup);
  const auto pty_peer = open_terminalcp(setup);
  const auto samples = interleave({echo_through(server), typed_into(&pty, "echo hi", "hi"),
                                   echo_through(peer), typed_into(pty_peer.get(), "echo hi", "hi")},
                                  quick_calls);
  return {compare("`echo hi`, request to reply", medians(samples),
                  samples[ours].median() / samples[commands].median(), 0.12, "mcp-server-commands")};
}

Rows measure_zsh(const Setup& setup) {
  Ours server(setup.scratch.launch({setup.server, "--shell", "zsh"}));
  Commands peer(setup);
  const auto samples = interleave({echo_through(server), Trial(), echo_through(peer)}, quick_calls);
  return {compare("`echo hi` in zsh", medians(samples), samples[ours].median() / samples[commands].median(),
                  0.19, "mcp-server-commands")};
}

Rows measure_launch(const Setup& setup) {
  const auto samples = interleave({launch_of<Ours>(setup), Trial(), launch_of<Commands>(setup),
                                   setup.terminalcp ? launch_of<Terminalcp>(setup) : Trial()},
                                  launches);
  return {compare("Launch to the `tools/list` reply", medians(samples),
                  samples[ours].median() / samples[commands].median(), 0.1, "mcp-server-commands")};
}

Rows measure_first_command(const Setup& setup) {
  const Trial on_bare_pty = [&] {
    const Stopwatch watch;
    BarePty pty(setup.scratch);
    typed_into(&pty, "echo hi", "hi")();
    return watch.elapsed();
  };
  const Trial on_terminalcp = [&] {
    Terminalcp peer(setup);
    const Stopwatch watch;
    peer.open();
    typed_into(&peer, "echo hi", "hi")();
    return watch.elapsed();
  };
  const auto samples = interleave({first_echo_of<Ours>(setup), on_bare_pty, first_echo_of<Commands>(setup),
                                   setup.terminalcp ? on_terminalcp : Trial()},
                                  launches);
  Rows rows{{"The first `echo hi`, straight after the tools were listed", medians(samples)}};

  // No model makes its first call sooner than this.
  constexpr Seconds pause{1};
  const Setup slow{.server = setup.server};
  guide::write_file(slow.scratch.home / ".bashrc", "sleep 0.8\n");
  for (const auto& [measure, home] : {std::pair("The same a second later", &setup),
                                      std::pair("The same under an rc file of 0.8 s", &slow)}) {
    const auto later = interleave(
        {first_echo_of<Ours>(*home, pause), Trial(), first_echo_of<Commands>(setup, pause)}, {.rounds = 7});
    rows.push_back(compare(measure, medians(later), later[ours].median() / later[commands].median(), 0.5,
                           "mcp-server-commands"));
  }
  return rows;
}

Rows measure_crowd(const Setup& setup) {
  const auto opening = [&](int count) -> Trial {
    return [&setup, count] {
      Ours server(setup.scratch.launch({setup.server, "--max-shells", std::to_string(count)}));
      const Stopwatch watch;
      std::vector<int> calls(count);
      for (int& call : calls) call = server.begin("create_shell");
      for (const int call : calls) expect_text(server.finish(call).at("status").get<std::string>(), "idle");
      return watch.elapsed();
    };
  };
  const auto samples = interleave({opening(200), opening(20)}, {.rounds = 3});
  return {against("Opening 200 shells at once", samples[0].median(), samples[1].median(), "20", 12)};
}

Rows measure_repl(const Setup& setup) {
  const std::string python = "python3 -q";
  Ours server(setup);
  server.run(python);
  BarePty pty(setup.scratch);
  pty.type(python);
  Commands peer(setup);
  const auto pty_peer = open_terminalcp(setup);
  if (pty_peer) pty_peer->type(python);

  const Trial turn = answers(
      [&] {
        const Json result = server.send("6 * 7");
        return result.at("output").get<std::string>() + result.at("status").get<std::string>();
      },
      "42\n>>> waiting-for-input");
  const auto samples = interleave(
      {turn, typed_into(&pty, "6 * 7", "42"), echo_through(peer), typed_into(pty_peer.get(), "6 * 7", "42")},
      {.rounds = 20, .batch = 10});
  auto figures = medians(samples);
  const std::string baseline =
      "mcp-server-commands' `echo hi` (" + std::exchange(figures[commands], "") + ")";
  return {compare("One turn in the Python REPL", figures, samples[ours].median() / samples[commands].median(),
                  10, baseline)};
}

Rows measure_flood(const Setup& setup) {
  Ours server(setup);
  const Json neighbour = {{"shellId", server.call("create_shell").at("shellId")}};
  const Trial echo = echo_through(server);
  const auto sample = [&](Samples& samples) {
    const auto batch = interleave({echo}, {.rounds = 10, .batch = 20}).front().times;
    samples.times.insert(samples.times.end(), batch.begin(), batch.end());
  };

  Samples quiet, flooded;
  for (int round = 0; round < 15; ++round) {
    sample(quiet);
    Json flood = neighbour;
    flood["waitFor"] = "^y$";
    expect_text(server.run("yes", flood).at("status").get<std::string>(), "running");
    sample(flooded);
    expect_text(server.call("interrupt_shell", neighbour).at("status").get<std::string>(), "interrupted");
  }
  return {against("`echo hi` while another shell runs `yes`, p99", flooded.percentile(99),
                  quiet.percentile(99), "the quiet p99", 10)};
}

}  // namespace bench

// Taking in a lot of output, and reading it again.

#include <algorithm>

#include "bench/bare_pty.hpp"
#include "bench/log.hpp"
#include "bench/rows.hpp"

namespace bench {
namespace {

constexpr std::uint64_t large_megabytes = 200;

struct Printing {
  std::string command;
  /// How much it writes, colours and all.
  std::uint64_t bytes;
  /// What a reader sees of that.
  std::string text;
  bool on_terminal = true;
};

Row measure_drain(const Setup& setup, std::string measure, const Printing& job, double limit) {
  const std::string last_line = job.text.substr(job.text.rfind('\n', job.text.size() - 2));
  const auto lines = static_cast<std::uint64_t>(std::ranges::count(job.text, '\n'));
  Ours server(setup);
  BarePty pty(setup.scratch);
  const auto pty_peer = job.on_terminal ? open_terminalcp(setup) : nullptr;
  const Json arguments = job.on_terminal ? Json() : Json{{"tty", false}};

  const Trial on_ours = [&] {
    const Stopwatch watch;
    const Json result = server.complete(job.command, arguments);
    const Seconds time = watch.elapsed();
    expect_ending(result.at("output").get<std::string>(), last_line);
    expect_text(guide::read_file(result.at("outputFile").get<std::string>()), job.text);
    return time;
  };
  const Trial on_bare_pty = [&] {
    const Stopwatch watch;
    pty.type(job.command);
    const Seconds time = watch.elapsed();
    // The terminal echoes the command, and puts \r before each \n.
    const auto wanted = job.command.size() + 2 + job.bytes + lines + prompt.size();
    expect_text(std::to_string(pty.bytes_read()), std::to_string(wanted));
    return time;
  };
  // terminalcp's screen is 80 columns wide, so only the end of a line is sure to be in one piece.
  const Trial on_terminalcp =
      answers([&] { return pty_peer->complete(job.command); }, last_line.substr(last_line.size() - 2));

  auto samples = interleave({on_ours, on_bare_pty, Trial(), Trial()}, {.rounds = 9});
  // terminalcp runs only once: no target depends on it, and more runs would take most of the benchmark's
  // time.
  if (pty_peer) samples[terminalcp].times = {on_terminalcp()};
  return compare(std::move(measure), medians(samples), samples[ours].median() / samples[bare].median(), limit,
                 "the bare PTY");
}

/// A log that a command has printed.
struct Spooled {
  Spooled(const Setup& setup, Ours& server, std::uint64_t megabytes)
      : log(write_log(setup.scratch, megabytes, Style::plain)), result(server.complete("cat " + log.name)) {}

  LogFile log;
  Json result;
};

/// The trial that reads `spooled` again with these arguments.
Trial reading(Ours& server, const Spooled& spooled, Json arguments, std::string wanted) {
  arguments["commandId"] = spooled.result.at("commandId");
  return answers([&server, arguments] { return server.read(arguments).at("output").get<std::string>(); },
                 std::move(wanted));
}

}  // namespace

Rows measure_cat(const Setup& setup) {
  const LogFile log = write_log(setup.scratch, 25, Style::coloured);
  return {measure_drain(setup, "`cat` of a 25 MB coloured log",
                        {"cat " + log.name, log.bytes, log_lines(1, log.lines)}, 1.1)};
}

Rows measure_pipe(const Setup& setup) {
  const std::string measure = "`cat` of that log with `tty: false`";
  const LogFile log = write_log(setup.scratch, 25, Style::coloured);
  return {measure_drain(setup, measure, {"cat " + log.name, log.bytes, log_lines(1, log.lines), false}, 0.3)};
}

Rows measure_seq(const Setup& setup) {
  const std::string text = seq_lines(1'000'000);
  return {measure_drain(setup, "`seq 1000000`", {"seq 1000000", text.size(), text}, 1.25)};
}

Rows measure_page(const Setup& setup) {
  constexpr std::uint64_t page_lines = 100;
  constexpr std::uint64_t places = 9;
  Ours server(setup);
  const Spooled small(setup, server, 2), large(setup, server, large_megabytes);

  std::vector<Trial> trials;
  for (const Spooled* spooled : {&small, &large}) {
    for (std::uint64_t place = 0; place < places; ++place) {
      const auto first = 1 + (spooled->log.lines - page_lines) * place / (places - 1);
      trials.push_back(reading(server, *spooled, {{"fromLine", first}, {"maxLines", page_lines}},
                               log_lines(first, page_lines)));
    }
  }
  const auto samples = interleave(trials, {.rounds = 50});
  const auto slowest = [&](std::ptrdiff_t from) {
    const auto begin = samples.begin() + from;
    return std::ranges::max_element(begin, begin + places, {}, &Samples::median)->median();
  };
  return {against("A page of 200 MB of output, the slowest of nine", slowest(places), slowest(0),
                  "the same in 2 MB", 2)};
}

Rows measure_search(const Setup& setup) {
  Ours server(setup);
  const Spooled large(setup, server, large_megabytes);

  Rows rows;
  for (const std::string pattern : {"connection refused", "ERROR.*request [0-9]+5000+"}) {
    const auto grep = [&] {
      return guide::run_program(setup.scratch.launch({"grep", "-nE", pattern, large.log.name})).output;
    };
    const std::string found = grep();
    expect_ending(found, "connection refused\n");
    const auto samples =
        interleave({reading(server, large, {{"grep", pattern}}, found), answers(grep, found)}, {.rounds = 9});
    rows.push_back(against("Searching 200 MB for `" + pattern + "`", samples.front().median(),
                           samples.back().median(), "`grep -nE`", 3));
  }
  return rows;
}

}  // namespace bench

// What redaction costs, beside the same server with --no-redact.

#include "bench/log.hpp"
#include "bench/rows.hpp"

namespace bench {
namespace {

constexpr double most_cost = 1.1;

/// Sixteen secrets that start with each hexadecimal digit, so that a log's numbers often look like one.
guide::Launch with_secrets(const Setup& setup) {
  guide::Launch launch = setup.scratch.launch({setup.server});
  constexpr std::string_view digits = "0123456789abcdef";
  for (std::size_t first = 0; first < digits.size(); ++first) {
    std::string& value = launch.environment["TOKEN_" + std::to_string(first)];
    for (std::size_t place = 0; place < 32; ++place)
      value += digits[(first + place * place * 7) % digits.size()];
  }
  return launch;
}

Trial flood_through(Ours& server, const std::string& command, bool tty, const std::string& text) {
  return [&server, command, tty, &text] {
    const Stopwatch watch;
    const Json result = server.complete(command, {{"tty", tty}});
    const Seconds time = watch.elapsed();
    expect_text(guide::read_file(result.at("outputFile").get<std::string>()), text);
    return time;
  };
}

}  // namespace

Rows measure_redaction(const Setup& setup) {
  guide::Launch launch = with_secrets(setup);
  Ours redacting(launch);
  launch.command.emplace_back("--no-redact");
  Ours plain(launch);
  expect_text(redacting.complete("echo $TOKEN_1").at("output").get<std::string>(), "[redacted TOKEN_1]\n");

  const auto row = [&](const std::string& measure, const auto& trial_of, Schedule schedule) {
    const auto samples = interleave({trial_of(redacting), trial_of(plain)}, schedule);
    return against(measure + ", with 16 secrets", samples.front().median(), samples.back().median(),
                   "the same with `--no-redact`", most_cost);
  };
  const auto flood_row = [&](const std::string& measure, const std::string& command, bool tty,
                             const std::string& text) {
    return row(
        measure, [&](Ours& server) { return flood_through(server, command, tty, text); },
        Schedule{.rounds = 15});
  };
  const LogFile log = write_log(setup.scratch, 25, Style::coloured);
  const std::string lines = log_lines(1, log.lines);
  const std::string numbers = seq_lines(1'000'000);
  return {row("`echo hi`", echo_through<Ours>, quick_calls),
          flood_row("`cat` of that log", "cat " + log.name, true, lines),
          flood_row("`cat` of that log with `tty: false`", "cat " + log.name, false, lines),
          flood_row("`seq 1000000`", "seq 1000000", true, numbers)};
}

}  // namespace bench

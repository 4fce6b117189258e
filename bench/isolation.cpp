// What --isolate costs.

#include <string>
#include <vector>

#include "bench/rows.hpp"

namespace bench {
namespace {

constexpr const char* download_server = R"(
import socket
body = bytes(100_000_000)
server = socket.create_server(("127.0.0.2", 0))
print("port", server.getsockname()[1], "is open")
while True:
    with server.accept()[0] as client:
        client.recv(65536)
        client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(body))
        client.sendall(body)
)";

}  // namespace

Rows measure_isolation(const Setup& setup) {
  const std::string measure = "The first `echo hi` under `--isolate`, in a repository of 20,000 files";
  // A workspace of its own, so large that the search for files to protect reaches its limits.
  const guide::Scratch scratch;
  for (int file = 0; file < 20'000; ++file)
    guide::write_file(
        scratch.work / std::to_string(file / 1'000) / std::to_string(file / 20) / std::to_string(file), "");
  expect_text(guide::run_program(scratch.launch({"git", "init", "-q"})).errors, "");
  for (const char* file : {".ssh/id", ".aws/credentials", ".netrc"})
    guide::write_file(scratch.home / file, "");

  const auto first_echo_with = [&](std::vector<std::string> command) -> Trial {
    return [launch = scratch.launch(std::move(command))] {
      Ours server(launch);
      return echo_through(server)();
    };
  };
  const auto samples = interleave(
      {first_echo_with({setup.server, "--isolate"}), first_echo_with({setup.server})}, {.rounds = 15});
  const Seconds plain = samples[1].median();
  const Seconds added = samples[0].median() - plain;
  constexpr Seconds most_added{0.05};
  Ours isolated(scratch.launch({setup.server, "--isolate"}));
  const Seconds later = interleave({echo_through(isolated)}, quick_calls)[0].median();
  return {{measure,
           {time_text(samples[0].median())},
           "adds at most " + time_text(most_added) + " to no sandbox (" + time_text(plain) + ")",
           verdict(added <= most_added) + ": " + time_text(added)},
          {"Each later one", {time_text(later)}}};
}

Rows measure_proxy(const Setup& setup) {
  const guide::Scratch scratch;
  guide::write_file(scratch.work / "serve.py", download_server);
  Ours plain(scratch.launch({setup.server}));
  const std::string said =
      plain.run("python3 serve.py", {{"background", true}, {"waitFor", "is open"}}).at("output");
  const std::string site = "127.0.0.2:" + std::to_string(std::stoi(said.substr(said.find(' '))));
  Ours isolated(scratch.launch({setup.server, "--allow-host", site}));

  const auto download = [&](Ours& server, const std::string& options) -> Trial {
    return [&server, command = "curl -sfo /dev/null -w '%{time_total} %{size_download}' " + options +
                               " http://" + site] {
      const std::string figures = server.complete(command).at("output");
      expect_ending(figures, " 100000000");
      return Seconds(std::stod(figures));
    };
  };
  const auto samples = interleave(
      {download(plain, ""), download(isolated, ""), download(isolated, "--proxytunnel")}, {.rounds = 21});
  const auto row = [&](const std::string& measure, Seconds time) {
    return against(measure, time, samples[0].median(), "a direct one", 2);
  };
  return {row("A download of 100 MB from loopback, through the proxy", samples[1].median()),
          row("The same through a tunnel, as for HTTPS", samples[2].median())};
}

}  // namespace bench

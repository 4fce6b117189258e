#include <cstdlib>

#include <sys/resource.h>

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

using namespace harness;

namespace {

/// The sanitizers' own memory would hide the server's.
void check_peak_memory(Client& server) {
  const std::string status = read_file("/proc/" + std::to_string(server.process().pid()) + "/status");
  const long kilobytes = std::stol(status.substr(status.find("VmHWM:") + 6));
  if (SANITIZED == 0) CHECK(kilobytes < 16 << 10);
}

/// Runs a command to its end, even if that takes longer than one call may wait.
Json run_to_end(Client& server, const std::string& command) {
  Json result = server.run(command, {{"timeoutSeconds", 3600}});
  while (result["status"] == "running") result = server.read({{"timeoutSeconds", 40}});
  return result;
}

}  // namespace

TEST_CASE("memory stays flat under a flood, an endless line included") {
  // FLOOD_MB=1000 is the full size.
  const char* asked = std::getenv("FLOOD_MB");
  const long half = (asked != nullptr ? std::stol(asked) : 24) * 500'000;
  Fixture t;
  auto& server = t.start({"--no-rc", "--max-spool-mb", "4"});
  const std::string limit = " | head -c " + std::to_string(half);
  const Json result = run_to_end(server, "yes \"$(printf '\\033[32m%091d\\033[m')\"" + limit +
                                             "; tr '\\0' x </dev/zero" + limit + "; echo; echo END");
  has(result, {{"exitCode", 0}, {"totalLines", half / 100 + 2}});
  CHECK(result["output"].get<std::string>().ends_with("xxx\nEND\n"));
  says(result["notes"], {"spool"});
  check_peak_memory(server);
}

TEST_CASE("eight shells with full histories and screens fit in memory") {
  Fixture t;
  auto& server = t.start({"--no-rc"}, {.remember = false});
  for (int shell = 0; shell < 8; ++shell) {
    const Json in_shell = {{"shellId", server.call("create_shell")["shellId"]}};
    for (int command = 0; command < 100; ++command) server.run("printf '%09999d\\n'", in_shell);
    has(server.run("printf '\\033[H%0300000d\\n'", in_shell), {{"exitCode", 0}});
  }
  has(server.read({{"commandId", 2}, {"fromLine", 1}}), {{"output", std::string(9999, '0') + "\n"}});
  check_peak_memory(server);
}

TEST_CASE("a quiet shell is served beside a flood") {
  Fixture t;
  auto& server = t.start({"--no-rc", "--max-spool-mb", "2"});
  server.run("yes", {{"background", true}, {"waitFor", "y"}});
  const auto flooded_lines = [&] {
    const Json last_line = server.read({{"shellId", "shell-1"}, {"fromLine", -1}});
    return has(last_line, {{"status", "running"}}).at("totalLines").get<long>();
  };
  const long before = flooded_lines();
  for (int turn = 0; turn < 30; ++turn)
    has(server.run("echo quiet"), {{"shellId", "shell-2"}, {"output", "quiet\n"}});
  CHECK(flooded_lines() > before);
  has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "interrupted"}});
}

TEST_CASE("a disk that takes no more costs only the middle of the output") {
  Fixture t;
  auto launch = t.server({"--no-rc"});
  launch.before_exec = [] {
    const rlimit limit{100'000, 100'000};
    setrlimit(RLIMIT_FSIZE, &limit);
  };
  auto& server = t.connect(launch);
  const Json result = has(server.run("seq 200000"), {{"exitCode", 0}, {"totalLines", 200'000}});
  const std::string output = result["output"];
  CHECK(output.starts_with("1\n2\n"));
  CHECK(output.ends_with("199999\n200000\n"));
  says(result["notes"], {"File too large"});
  has(server.run("echo fine"), {{"output", "fine\n"}});
}

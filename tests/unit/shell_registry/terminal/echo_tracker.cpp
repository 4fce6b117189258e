#include "shell_registry/terminal/echo_tracker.hpp"

#include <string>

#include "tests/support/catch.hpp"

namespace shell_registry {
namespace {

std::string masked(EchoTracker& tracker, std::string_view bytes) {
  std::string shown;
  for (auto echo = tracker.find(bytes); !echo.empty(); echo = tracker.find(bytes)) {
    shown.append(bytes.begin(), echo.begin()).append(echo.size(), '*');
    bytes = {echo.end(), bytes.end()};
  }
  return shown.append(bytes);
}

std::string masked(std::string_view keys, bool certain, std::string_view bytes) {
  EchoTracker tracker;
  tracker.expect(keys, certain);
  return masked(tracker, bytes);
}

}  // namespace

TEST_CASE("An echo is found through corrections, arrows, wraps and colours") {
  const bool certain = GENERATE(true, false);
  CHECK(masked("plum 91\r", certain, "plum 91\r\nplum 91") == "*******\r\nplum 91");
  CHECK(masked("plux\x7f\x7fum\r", certain, "plux\b \b\b \bum\r\n") == "****\b \b\b \b**\r\n");
  CHECK(masked("plum\033[Dcake", certain, "plum^[[Dcake") == "****^[[D****");
  CHECK(masked("marzipan", certain, "\033[1mmar \rzi\033[mpan") == "\033[1m*** \r**\033[m***");
  CHECK(masked("marzipan\r", certain, "more output\r\nmarzipan\r\n") == "more output\r\n********\r\n");
}

TEST_CASE("An echo is found as it comes, even when the typing is ahead of it") {
  EchoTracker tracker;
  std::string shown;
  const std::string word = "marzipan";
  for (std::size_t at = 0; at < word.size() + 3; ++at) {
    if (at < word.size()) tracker.expect(word.substr(at, 1), false);
    if (at >= 3) shown += masked(tracker, word.substr(at - 3, 1));
  }
  CHECK(shown == "********");
  CHECK(tracker.is_complete());
}

TEST_CASE("Output is not taken for the echo of input that has none") {
  CHECK(masked("server91\r", false, "server started\r\n") == "server started\r\n");
  CHECK(masked("y", false, "okay") == "okay");

  EchoTracker tracker;
  tracker.expect("unechoed\r", false);
  CHECK(masked(tracker, "\r\nName: ") == "\r\nName: ");
  tracker.expect("s", false);
  CHECK(masked(tracker, "s") == "*");
  CHECK_FALSE(tracker.is_complete());
}

}  // namespace shell_registry

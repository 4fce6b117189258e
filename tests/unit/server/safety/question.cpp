#include "server/safety/question.hpp"

#include <string>

#include "tests/support/catch.hpp"

namespace server::test {
namespace {

std::string question_about(const std::string& command) {
  return wording(
      {.subject = command, .ask = "Run?", .facts = {"Directory: /a"}, .hazard = find_hazard(command)});
}

}  // namespace

TEST_CASE("A short command comes first, and none of its lines can pass for a fact") {
  CHECK(question_about("ls") == "ls\nRun?\nDirectory: /a");
  CHECK(question_about("ls\r\nDirectory: /b\n") == "ls\\r\n  Directory: /b\nRun?\nDirectory: /a");
  CHECK(wording({.subject = "a", .ask = "Run?", .facts = {"Directory: /a\nb"}, .hazard = {{"why"}}}) ==
        "a\nRun? It looks destructive (why).\nDirectory: /a\\nb");
}

TEST_CASE("A command that may not be seen whole starts with its size and its destructive part") {
  CHECK(question_about("a\nb\nc\nsudo rm -rf d")
            .starts_with("[4 lines, 19 bytes; destructive: rm -rf d]\n  a\n"));
  CHECK(question_about("\n\n\n\ntouch a").starts_with("[5 lines, 11 bytes]\n"));
  const std::string wide = "ls" + std::string(300, ' ') + "; git push -f";
  CHECK(question_about(wide).starts_with("[1 line, 315 bytes; destructive: git push -f]\n  " + wide +
                                         "\nRun?"));
}

}  // namespace server::test

// What a command prints comes back as it was.

#include "tests/e2e/shells/table.hpp"

namespace shells {

FOR_EACH_SHELL("Line ends, NUL and bytes that are not UTF-8 show, with and without a terminal") {
  using namespace std::string_literals;
  ShellFixture shell(row);
  std::string lines;
  // Long enough for several reads, some of which end between a carriage return and its newline.
  for (int line = 0; line < 2000; ++line) lines += std::to_string(line) + (line % 3 == 0 ? "\n" : "\r\n");
  harness::write_file(shell.work / "data", lines + "a\0b caf\xe9\r\n"s);
  for (const bool tty : {true, false})
    has(shell.run("/bin/cat data", {{"tty", tty}}), {{"output", lines + "a\\x00b caf\\xE9\r\n"}});
}

TEST_CASE("A command that ends on the alternate screen returns that screen's text") {
  ShellFixture shell("bash");
  has(shell.run(R"(printf 'before\n\033[?1049h\033[3;3Hold\033[3;3Hnew')"), {{"output", "before\n  new\n"}});
  has(shell.client.read({{"grep", "new"}}), {{"output", "2:  new\n"}});
  has(shell.run("echo next"), {{"output", "next\n"}});
}

}  // namespace shells

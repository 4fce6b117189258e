#include "shell_registry/terminal/relative_moves.hpp"

#include "tests/support/catch.hpp"

using namespace shell_registry;

TEST_CASE("a console's moves to its own rows become relative") {
  const std::size_t piece = GENERATE(1, 3, 1000);
  RelativeMoves moves({80, 24});
  const auto written = [&](std::string_view bytes) {
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += piece) moves.write(bytes.substr(at, piece), text);
    return text;
  };
  CHECK(written("one\r\n\033[1mHigh\033[m\r\nName: ") == "one\r\n\033[1mHigh\033[m\r\nName: ");

  SECTION("the echo of a line stays on its prompt's row") {
    CHECK(written("\033[3;7HLeith\033[3;10H\033[3;12H\r\n") == "Leith\033[2D\033[2C\r\n");
  }
  SECTION("up and down") {
    CHECK(written("\033[1;2H\033[4H\033[99;3H") ==
          "\033[2A\033[2G\n\n\n\033[1G" + std::string(20, '\n') + "\033[3G");
  }
  SECTION("clearing and the alternate screen are left alone") {
    const std::string_view drawing = "\033[H\033[2J\033[?1049h\033[5;5Hx\033[?1049l";
    CHECK(written(drawing) == drawing);
  }
}

#include "shell_registry/terminal/painted_text.hpp"

#include "tests/support/catch.hpp"

using namespace shell_registry;

TEST_CASE("what a console paints becomes text that moves no other cursor") {
  const std::size_t piece = GENERATE(1, 3, 1000);
  const auto text_in = [&](std::string_view bytes) {
    PaintedText painted;
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += piece) painted.write(bytes.substr(at, piece), text);
    return text;
  };
  CHECK(text_in("\033[?25l\033[2J\033[m\033[H\033]0;title\a\033[?25h").empty());
  CHECK(text_in("Password:\033[K\033[1C\r\n港\b\r") == "Password: \r\n港\b");
  CHECK(text_in("\033[4;1Hone\033[4;4H,\033[5;1Htwo\r\n\033[6;1Hthree") == "one,\r\ntwo\r\nthree");
}

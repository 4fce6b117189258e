#include "shell_registry/terminal/terminal.hpp"
#include "tests/support/catch.hpp"

using namespace shell_registry;
using namespace std::string_literals;

namespace {

struct Shown : Terminal {
  explicit Shown(std::string_view bytes) : Terminal({.cols = 30, .rows = 8}), answers(feed(bytes)) {}

  /// "ROW: TEXT" for each highlight.
  std::string selected() {
    std::string all;
    for (const auto& [row, words] : highlights()) all += std::to_string(row) + ": " + words;
    return all;
  }

  std::string answers;
};

const std::string hide_cursor = "\033[?25l";
const std::string alternate = "\033[?1049h\033[H";

}  // namespace

TEST_CASE("queries are answered") {
  CHECK(Shown("a\r\n漢b\033[6nmore\033[?6n").answers == "\033[2;4R\033[?2;8R");
  CHECK(Shown(std::string(1000, '\n') + std::string(30, 'x') + "\033[6n").answers == "\033[8;30R");
  CHECK(Shown("\033[999;999H\033[6n").answers == "\033[8;30R");
  CHECK(Shown("\033[5n\033[c\033[>c").answers == "\033[0n\033[?62;22c\033[>1;10;0c");
  CHECK(Shown("\033[18t").answers == "\033[8;8;30t");
  CHECK(Shown("\033]11;?\a").answers == "\033]11;rgb:0000/0000/0000\033\\");
  CHECK(Shown("\033[?2004h\033[?2004$p\033[?2026$p").answers == "\033[?2004;1$y\033[?2026;0$y");
}

TEST_CASE("answers are bounded, and never answered in turn") {
  std::string queries;
  for (int count = 0; count < 5000; ++count) queries += "\033[c";
  CHECK(Shown(queries).answers.size() < 5000);
  const Shown asked("\033[6n\033[5n\033[c\033[>c\033[>q\033[14t\033[18t\033]10;?\a\033[?1$p");
  CHECK(Shown(asked.answers).answers.empty());
}

TEST_CASE("the screen shows what was drawn") {
  CHECK(Shown("a  \r\n\r\n漢字\r\n\r\n").text() == "a\n\n漢字");
  CHECK(Shown("\033(0lqk\033(Bq").text() == "┌─┐q");
  CHECK(Shown("ab\033[Ecd\033[s\033[FX\033[u-\033[2b").text() == "Xb\ncd---");
  CHECK(Shown("old" + alternate + "new\033[?2026$p\033[>4;2m\033[>1u!").text() == "new!");
  CHECK(Shown("old\033cnew").text() == "new");
}

TEST_CASE("only the last screenful of a flood is shown") {
  std::string flood = "\033[31m";
  for (int line = 1; line <= 20'000; ++line) flood += std::to_string(line) + "\r\n";
  Shown shown(flood + std::string(100'001, 'x'));
  CHECK(shown.cursor_line() == std::string(100'001 % 30, 'x'));
  CHECK(Shown(flood).text() == "19994\n19995\n19996\n19997\n19998\n19999\n20000");
  CHECK_THAT(shown.repaint(), mentions("\033[0;31mxxx"));
}

TEST_CASE("floods that redraw are cut into slices, and logs are not") {
  const auto flood_of = [](const std::string& unit) {
    std::string bytes;
    while (bytes.size() < 4096) bytes += unit;
    return bytes;
  };
  Terminal terminal(max_offered_size);
  for (const char* line :
       {"\n", "text\r\n", "\033[01m\033[Ka.c:1:\033[m\033[K \033]8;;url\033\\note\033(B\033[m\r\n"})
    CHECK(terminal.affordable(flood_of(line)) == flood_of(line).size());
  for (const char* unit : {"\033[H\033[2Jhello", "\033c", "\033[?1049h\033[?1049l", "\033[?1;47h\033[?47;1l",
                           "\033[200S", "\033[200L", "x\033[499b\r"}) {
    const std::size_t length = terminal.affordable(flood_of(unit));
    CHECK((length > 0 && length < 100));
  }
  CHECK(terminal.affordable("\033") == 1);
  CHECK(terminal.feed("\033[2;199r").empty());
  CHECK(terminal.affordable(flood_of("\n")) < 1000);
}

TEST_CASE("the prompt keeps the space before the cursor") {
  CHECK(Shown("hi\r\n>>> ").cursor_line() == ">>> ");
  CHECK(Shown("name: app\b\b\b").cursor_line() == "name: app");
  CHECK(Shown(">>> ").cursor_after_text());
  CHECK_FALSE(Shown("done\r\n  ").cursor_after_text());
  CHECK_FALSE(Shown("50%\r").cursor_after_text());
}

TEST_CASE("programs that draw are told from programs that print") {
  CHECK(Shown(alternate).full_screen());
  CHECK(Shown(hide_cursor + "\033[H\033[2Jtop - 12:00\r\n").full_screen());
  CHECK(Shown("> a\r\n  b\r\n\033[2A  a\r\n> b\r\n").full_screen());
  CHECK(Shown("\033[7ma\033[m\r\nb\r\n").full_screen());

  CHECK_FALSE(Shown("> a\r\n  b\r\n\033[2A  a\r\n> b\r\npicked\r\n").full_screen());
  CHECK_FALSE(Shown("\033[?1h\033=>>> " + hide_cursor + "\r\033[K>>> 1\033[?25h").full_screen());
  CHECK_FALSE(Shown("> 1+1\r\n2\033[1A\033[6G").full_screen());
  CHECK_FALSE(Shown("a\r\nb\r\nc\r\n\033[H\033[2J$ ").full_screen());
  CHECK_FALSE(Shown("\0337\033[999;999H\033[6n\0338> ").full_screen());
  CHECK_FALSE(Shown("a\r\nb\r\nc\r\n" + alternate + "vim\033[?1049l$ ").full_screen());
}

TEST_CASE("an entry that is selected by its looks alone is named") {
  const std::string look = GENERATE("7"s, "44"s, "48;5;238"s, "36"s, "1"s, "38:2::1:2:3"s);
  const std::string screen = GENERATE(""s, alternate);
  Shown menu(screen + hide_cursor + "\033[1m? Fruit\033[m\r\n  apple\r\n  \033[" + look +
             "mpear\033[m\r\n  plum\r\n");
  CHECK(menu.text() == "? Fruit\n  apple\n  pear\n  plum");
  CHECK(menu.selected() == "2: pear");
}

TEST_CASE("two entries are told apart") {
  CHECK(Shown(hide_cursor + "\033[2myes\033[m\r\nno").selected() == "1: no");
  CHECK(Shown(hide_cursor + "\033[32myes\033[m\r\nno").selected() == "0: yes");
  CHECK(Shown(hide_cursor + "Sure? no / \033[4;36myes\033[m").selected() == "0: yes");
}

TEST_CASE("pointers, status lines and syntax colours are not remarked on") {
  CHECK(Shown(hide_cursor + "  a\r\n\033[36m> b\033[m\r\n  c").selected().empty());
  CHECK(Shown(alternate + "a\r\n\033[34mb\033[m\r\nc\033[8H\033[7m(END)\033[m").selected().empty());
}

TEST_CASE("no entry is named in a menu whose entries all have their own colours") {
  for (const char* menu :
       {"│ ● \033[34mTS\r\n\033[m│ ○ \033[2;33mJS\r\n\033[m│ ○ \033[2;31mKit",
        "│ ○ \033[2;34mTS\r\n\033[m│ ○ \033[2;33mJS\r\n\033[m│ ● \033[31mKit",
        "❯ \033[34mTS\r\n  \033[33mJS\r\n  \033[33mJSX\r\n  \033[31mKit\r\n  \033[33mLit",
        "\033[34mTS\r\n\033[33mJS\r\n\033[31mKit", "one\r\n\033[2mdisabled\033[m\r\nthree"}) {
    CHECK(Shown(hide_cursor + menu).selected().empty());
  }
}

TEST_CASE("a dialog's own background is no highlight") {
  CHECK(Shown(alternate +
              "\033[47m Go on?     \r\n            \r\n \033[41m<Yes>\033[47m <No> \r\n            ")
            .selected() == "2: <Yes>");
}

TEST_CASE("restoring leaves a plain terminal on a fresh line") {
  const std::string mess =
      GENERATE(alternate + "vim\033(0\033]0;open", "\033[2;4r\033[?7l\033[4h\033[41m\033[1;"s, "\033[A\xe2"s);
  Shown shown("one\r\ntwo" + hide_cursor + mess);
  shown.restore();
  CHECK_FALSE(shown.full_screen());
  CHECK(shown.feed("lqk\033[6n") == "\033[3;4R");
  CHECK(shown.cursor_line() == "lqk");
  CHECK(shown.repaint().ends_with("lqk\033[3;4H\033[0m"));
}

TEST_CASE("a repaint reproduces both screens, the colours, the cursor and the modes") {
  Shown original("shell\r\n" + alternate +
                 "\033[?1;2004h\033[1;38;2;1;2;3m漢\033[2;7;44m b\033[2;5r\033[3;4H" + hide_cursor);
  Shown copy(original.repaint());
  CHECK(copy.repaint() == original.repaint());
  CHECK_THAT(copy.repaint(), mentions("\033[0;1;38;2;1;2;3m漢"));
  CHECK(copy.feed("\033[6n") == "\033[3;4R");
  CHECK(copy.takes_pastes());
  CHECK_FALSE(Shown("\033[?2004h\033[?2004l").takes_pastes());
  CHECK(copy.encode(*Key::parse("Up")) == "\033OA");
  CHECK(copy.feed("\033[?1049l\033[6n") == "\033[2;1R");
  CHECK(copy.text() == "shell");
}

TEST_CASE("a menu is shown without what earlier commands printed") {
  Shown shown("1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7");
  shown.restore();
  CHECK(shown.feed(hide_cursor + "Name:\r\n\033[7mv\033[mite\r\n").empty());
  CHECK(shown.text() == "Name:\nvite");
  CHECK(shown.alternate_text().empty());
  shown.restore();
  CHECK(shown.text() == "3\n4\n5\n6\n7\nName:\nvite");
}

TEST_CASE("a line-drawing character without width does not shift text that has scrolled") {
  CHECK(Shown("\033(0_" + std::string(3000, 'F') + "-").cursor_line() == "-");
}

#include "shell_registry/terminal/echo_filter.hpp"
#include "shell_registry/terminal/terminal.hpp"
#include "tests/support/catch.hpp"

using namespace shell_registry;
using namespace std::string_literals;

namespace {

std::string sent_by(std::string_view name) {
  const auto key = Key::parse(name);
  return key ? key->normal : "unknown";
}

std::string filtered(std::string_view secret, std::string_view bytes, std::size_t piece) {
  EchoFilter filter;
  filter.hide(secret);
  std::string passed;
  for (std::size_t at = 0; at < bytes.size(); at += piece) passed += filter.filter(bytes.substr(at, piece));
  return passed;
}

}  // namespace

TEST_CASE("keys send what xterm sends") {
  const auto [name, bytes] = GENERATE(table<std::string, std::string>({
      {"Enter", "\r"},
      {"RETURN", "\r"},
      {"tab", "\t"},
      {"Esc", "\033"},
      {"Backspace", "\x7f"},
      {"Space", " "},
      {"Delete", "\033[3~"},
      {"Insert", "\033[2~"},
      {"ArrowUp", "\033[A"},
      {"End", "\033[F"},
      {"Page_Down", "\033[6~"},
      {"f1", "\033OP"},
      {"F5", "\033[15~"},
      {"F12", "\033[24~"},
      {"Ctrl+C", "\x03"},
      {"ctrl-c", "\x03"},
      {"^C", "\x03"},
      {"Ctrl+[", "\033"},
      {"Ctrl+\\", "\x1c"},
      {"Ctrl+_", "\x1f"},
      {"Ctrl+Space", "\0"s},
      {"Alt+B", "\033b"},
      {"Alt+Shift+b", "\033B"},
      {"Alt+-", "\033-"},
      {"Ctrl+Alt+x", "\033\x18"},
      {"Shift+Tab", "\033[Z"},
      {"Ctrl+Left", "\033[1;5D"},
      {"Shift+F5", "\033[15;2~"},
      {"G", "G"},
      {"+", "+"},
      {"é", "é"},
      {"", "unknown"},
      {"Hyper", "unknown"},
      {"F13", "unknown"},
      {"Ctrl+", "unknown"},
      {"Ctrl+1", "unknown"},
      {"Super+x", "unknown"},
  }));
  CAPTURE(name);
  CHECK(sent_by(name) == bytes);
}

TEST_CASE("cursor keys follow the terminal's mode until it is restored") {
  Terminal terminal({});
  const Key up = *Key::parse("Up");
  CHECK(terminal.feed("\033[?25;1h").empty());
  CHECK(terminal.encode(up) == "\033OA");
  terminal.restore();
  CHECK(terminal.encode(up) == "\033[A");
}

TEST_CASE("the echo of hidden input is removed") {
  const std::size_t piece = GENERATE(1, 3, 1000);
  CHECK(filtered("hunter22\r", "hunter22\r\nok\r\n", piece) == "\r\nok\r\n");
  CHECK(filtered("hunter22", "hunter22", piece).empty());
  CHECK(filtered("pä ß\r", "\033[1mpä\033[m ß\r\n", piece) == "\033[1m\033[m\r\n");
  CHECK(filtered("hunter22\r", "hunt \rer22\r\n", piece) == "\r\r\n");
  CHECK(filtered("hunter22\r", "hunt\rter22\r\n", piece) == "\r\r\n");
  CHECK(filtered("abc\r", "\r> a\r> ab\r> abc\r> abc\r\n", piece) == "\r> \r> \r> \r> \r\n");
  CHECK(filtered("one\ntwo\r", "one\r\ntwo\r\nok", piece) == "\r\n\r\nok");
  CHECK(filtered("one\ntwo\r", "one\r\nresult\r\n>>> two\r\nok", piece) == "\r\nresult\r\n>>> \r\nok");
}

TEST_CASE("output that is no echo passes whole") {
  const std::size_t piece = GENERATE(1, 3, 1000);
  const std::string bytes =
      GENERATE("\r\nyes\r\n"s, "yesterday\r\n"s, "yes sir\r\n"s, "you\r\n"s, "said yes\r\n"s, "***\r\n"s);
  CHECK(filtered("yes\r", bytes, piece) == bytes);
}

TEST_CASE("resetting the echo filter gives back what it held") {
  EchoFilter filter;
  filter.hide("yes\r");
  CHECK(filter.filter("y").empty());
  CHECK(filter.reset() == "y");
  CHECK(filter.filter("yes\r\n") == "yes\r\n");
}

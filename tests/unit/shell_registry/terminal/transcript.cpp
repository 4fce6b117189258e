#include "shell_registry/terminal/transcript.hpp"

#include "tests/support/catch.hpp"

using namespace shell_registry;
using namespace std::string_literals;

namespace {

std::string transcribe_split(std::string_view bytes, std::size_t split, Size size) {
  Transcript transcript(size);
  transcript.write(bytes.substr(0, split));
  transcript.write(bytes.substr(split));
  transcript.finish();
  return transcript.settled();
}

/// The transcript, which must be the same wherever the bytes are split.
std::string transcribe(std::string_view bytes, Size size = {.cols = 20, .rows = 5}) {
  std::string whole = transcribe_split(bytes, 0, size);
  for (std::size_t split = 1; split < std::min<std::size_t>(bytes.size(), 200); ++split) {
    if (transcribe_split(bytes, split, size) != whole) FAIL("differs when split at " << split);
  }
  return whole;
}

}  // namespace

TEST_CASE("plain text is exact") {
  const std::string text =
      GENERATE("\n\ttab  \n\n\n"s, "no newline"s, "漢字 e\u0301 🙂 👩‍👩‍👧\n"s, "\uFEFFbom\n"s,
               "a\f\nb\vc\n"s, std::string(19, 'w') + "漢字\n", std::string(20, 'w') + "\nx\n",
               std::string(20, 'w') + "\tx\n", std::string(1000, 'w') + "\n", std::string(100, '\t') + "x\n",
               std::string(300, ' ') + "\n");
  const std::string ending = GENERATE("\r\n"s, "\n"s);
  std::string bytes;
  for (const char byte : text) bytes += byte == '\n' ? ending : std::string{byte};
  CHECK(transcribe(bytes) == text);
}

TEST_CASE("endless combining characters settle") {
  std::string text = "e";
  for (int count = 0; count < 5000; ++count) text += "\u0301";
  Transcript transcript({.cols = 20, .rows = 5});
  transcript.write(text);
  CHECK(transcript.window().size() < 2000);
  CHECK(transcript.settled() + transcript.window() == text);
}

TEST_CASE("bytes that are no text are escaped") {
  CHECK(transcribe("a\0b\a\x0f\x01\x7f\u009bc"s) == R"(a\x00b\x01\x7F\xC2\x9Bc)");
  CHECK(transcribe("a\xff\xfez \uFFFD") == "a\\xFF\\xFEz \uFFFD");
  CHECK(transcribe("\xe2\x82z\xed\xa0\x80\xf4\x90\x80\x80") == R"(\xE2\x82z\xED\xA0\x80\xF4\x90\x80\x80)");
  CHECK(transcribe("\xe9é\xe9\r\n") == "\\xE9é\\xE9\n");
  CHECK(transcribe("cut \xe2\x82") == R"(cut \xE2\x82)");
}

TEST_CASE("a carriage return that is printed before a newline is kept") {
  const std::string text = GENERATE("a\r\n\r\nb\nc\r\r\nd"s, "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n"s,
                                    std::string(20, 'w') + "\r\n" + std::string(50, 'w') + " \r\n");
  std::string bytes;
  for (const char byte : text) bytes += byte == '\n' ? "\r\n"s : std::string{byte};
  CHECK(transcribe(bytes) == text);
  CHECK(transcribe("\033[H\033[2J\033[3J" + bytes) == text);
  CHECK(transcribe("10%\r100%\r\r\n" + bytes) == "100%\n" + text);
}

TEST_CASE("colours don't cost a line its carriage return") {
  // Output of git diff, and of grep with a match that ends before the carriage return or includes it.
  CHECK(transcribe("\033[32m+a\033[m\033[41m\r\033[m\r\n") == "+a\r\n");
  CHECK(transcribe("\033[01;31m\033[Ka\033[m\033[K b\r\r\n") == "a b\r\n");
  CHECK(transcribe("a \033[01;31m\033[Kb\r\033[m\033[K\r\n") == "a b\r\n");
  CHECK(transcribe("\033[32mworking\r\033[m\033[Kok\r\r\n") == "ok\n");
  CHECK(transcribe("\033[32mworking\r\033[m\033[K").empty());
}

TEST_CASE("a program that draws gains no carriage return") {
  // A progress bar, node's and zsh's line editors, and a menu with and without a cursor.
  CHECK(transcribe("\r10%\r100%\r\r\n") == "100%\n");
  CHECK(transcribe("\033[1G\033[0J> \033[3G1\r\r\n") == "> 1\n");
  CHECK(transcribe("% \033[?2004hls\033[?2004l\r\r\n") == "% ls\n");
  CHECK(transcribe("\033[?25la\r\r\nb\r\r\n\033[?25hc\r\r\n") == "a\nb\nc\r\n");
  CHECK(transcribe("a\r\r\nb\r\r\n\033[2A\033[Jc\r\r\nd\r\r\n") == "c\nd\n");
  CHECK(transcribe("a\r\r\nb\r\r\n\033[2Ac\033[2E") == "c\nb\n");
  // After bash's line editor, the command's first line is as it was printed.
  CHECK(transcribe("\033[?2004h$ x\r\n\033[?2004l\r\r\n") == "$ x\n\n");
  CHECK(transcribe("\033[?2004h$ x\r\n\033[?2004l\ra\r\r\n") == "$ x\na\r\n");
}

TEST_CASE("a redrawn line keeps what stays on screen") {
  CHECK(transcribe("10%\r50%\r100%\r\n") == "100%\n");
  CHECK(transcribe("long line\rshort\r\n") == "shortline\n");
  CHECK(transcribe("long line\r\033[Kshort\r\n") == "short\n");
  CHECK(transcribe("long line\033[2K\033[1Gshort") == "short");
  CHECK(transcribe("abcdef\033[3D\033[1K") == "    ef");
  CHECK(transcribe("Working 9%\r          \rDone\r\n") == "Done\n");
  CHECK(transcribe("abc\b \b\r\n") == "ab\n");
  CHECK(transcribe("b\bbo\bol\bld\bd _\bu") == "bold u");
  CHECK(transcribe("abcdef\r\033[2C\033[2P") == "abef");
  CHECK(transcribe("abef\b\b\033[2@cd") == "abcdef");
  CHECK(transcribe("abef\b\b\033[4hcd\033[4lE") == "abcdEf");
  CHECK(transcribe("abcdef\r\033[2X") == "  cdef");
  CHECK(transcribe("a\033[3Cb") == "a   b");
  CHECK(transcribe("-\033[4b") == "-----");
}

TEST_CASE("edits count columns, not bytes") {
  CHECK(transcribe("漢字x\rab") == "ab字x");
  CHECK(transcribe("漢字x\ra") == "a 字x");
  CHECK(transcribe("e\u0301e\u0301\ra") == "ae\u0301");
  CHECK(transcribe("ab\re\u0301") == "e\u0301b");
  CHECK(transcribe("a\tb\rX") == "X\tb");
  CHECK(transcribe("a\tb\rXY") == "XY      b");
  CHECK(transcribe("a\tb\r\033[P") == "       b");
}

TEST_CASE("several lines are redrawn") {
  CHECK(transcribe("a 0\r\nb 0\r\n\033[2A\033[Ka 1\r\n\033[Kb 1\r\n") == "a 1\nb 1\n");
  CHECK(transcribe("a\r\nb\r\nc\033[2K\033[1A\033[2K\033[1A\033[2K\033[Gdone\r\n") == "done\n");
  CHECK(transcribe("ask\r\n a\r\n b\r\n\033[999D\033[3A\033[Jpicked\r\n") == "picked\n");
  CHECK(transcribe("one\r\ntwo\r\n\033[2F\033[2KONE\033[2E") == "ONE\ntwo\n");
  CHECK(transcribe("x\0337 wait\r\nmore\0338\033[J ok") == "x ok");
  CHECK(transcribe("a\r\nc\r\033[Lb") == "a\nb\nc");
  CHECK(transcribe("a\r\nb\r\nc\033[A\033[M") == "a\nc");
  CHECK(transcribe("1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n\033[99AX") == "1\n2\nX\n4\n5\n6\n");
}

TEST_CASE("moving up counts the rows of a line that wrapped") {
  const std::string wide(30, 'w');
  CHECK(transcribe("top\r\n" + wide + "\r\n\033[2A\033[Jnew\r\n") == "top\nnew\n");
  // Readline forces the wrap with a space.
  CHECK(transcribe("> " + std::string(18, 'a') + " \rbb\r\n") == "> " + std::string(18, 'a') + "bb\n");
  // grep ends each colour with an erase.
  CHECK(transcribe(std::string(20, 'a') + "\033[m\033[Kb") == std::string(20, 'a') + "b");
}

TEST_CASE("clearing the screen loses nothing") {
  const std::string clear =
      GENERATE("\033[H\033[2J\033[3J"s, "\033[2J\033[H"s, "\033[1;1H\033[0J"s, "\033c"s);
  CHECK(transcribe("before\r\n" + clear + "after\r\n") == "before\nafter\n");
  CHECK(transcribe(clear + "after") == "after");
}

TEST_CASE("the alternate screen and a status line stay out") {
  CHECK(transcribe("a\r\n\033[?1049h\033[H\033[2Jeditor\r\n\033[?1049lb\r\n") == "a\nb\n");
  CHECK(transcribe("a\r\n\033[?1049hprinted\r\n\033[?1049lb\r\n") == "a\nb\n");
  CHECK(transcribe("a\r\n\0337\033[0;4r\0338\0337\033[5;0fProgress\0338b\r\n") == "a\nb\n");
  CHECK(transcribe("> \0337\033[999;999H\033[6n\0338") == "> ");
}

TEST_CASE("an alternate screen that is left up joins the transcript") {
  Transcript drawn({.cols = 20, .rows = 5});
  drawn.write("a\r\n\033[?1049h\033[2;1Hold\rnew");
  drawn.keep_alternate_screen("\nnew");
  drawn.finish();
  CHECK(drawn.settled() == "a\nnew\n");

  // Printed lines are all kept, and not only the last screenful.
  std::string bytes = "smcup=\033[?1049h";
  std::string text = "smcup=";
  for (int line = GENERATE(9, 50'000); line > 0; --line) {
    bytes += "\t\xe9" + std::to_string(line) + "\r\r\n";
    text += "\t\\xE9" + std::to_string(line) + "\r\n";
  }
  CHECK((transcribe_split(bytes, 9, {.cols = 20, .rows = 5}) == text));
}

TEST_CASE("absolute positions follow the screen's rows once they are known") {
  Transcript transcript({.cols = 20, .rows = 10});
  transcript.write("banner\r\n> ");
  transcript.align(7);
  transcript.write("\033[8;3Hab\033[8;3Habc\r\n");
  CHECK(transcript.window() == "banner\n> abc\n");
}

TEST_CASE("control strings are dropped, and one that is never ended stops") {
  CHECK(transcribe("\033]8;;file:///x\033\\link\033]8;;\a \033P+q544e\033\\\033_Gx\033\\ok") == "link ok");
  CHECK(transcribe("\033]0;title\r\nnext\r\n") == "\nnext\n");
  CHECK(transcribe("\033P" + std::string(Parser::max_string + 3, 'x')) == "xxx");
  CHECK(transcribe("\033[12\r\nnext") == "\nnext");
}

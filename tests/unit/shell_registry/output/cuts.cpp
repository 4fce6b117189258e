#include "shell_registry/output/error_words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/output/scratch_store.hpp"

using namespace shell_registry;

namespace {

std::string times(std::size_t count, std::string_view line) {
  std::string text;
  while (count-- > 0) (text += line) += '\n';
  return text;
}

/// What the finder makes of a line. Each of the eight indents puts it at another place in the search's
/// stride.
Verdict verdict_on(const std::string& line) {
  const bool has_word = find_error_word(line, 0).has_value();
  for (std::size_t indent = 1; indent <= 8; ++indent)
    CHECK(find_error_word(std::string(indent, '\n') + line + std::string(20, '\n'), 0).has_value() ==
          has_word);
  return has_word ? judge_line(line) : Verdict::harmless;
}

}  // namespace

TEST_CASE("the ways in which tools report errors are known") {
  for (const char* line : {"a.c:1:33: error: 'total' undeclared",
                           "a.c:1:10: fatal error: b.h: No such file or directory",
                           "l.c:(.text+0x5): undefined reference to `h'",
                           "ld.lld: error: undefined symbol: h",
                           "make: *** No rule to make target 'x'.  Stop.",
                           "error[E0308]: mismatched types",
                           "test bad ... FAILED",
                           "thread 'bad' panicked at src/lib.rs:1:42:",
                           "t.ts(1,5): error TS2322: Type 'string'",
                           "[ERROR] Plugin",
                           "[INFO] BUILD FAILURE",
                           "npm error Missing script",
                           "npm ERR! code 1",
                           "not ok 2 - adds",
                           "✖ adds (1ms)",
                           "KeyError: 'k'",
                           "Traceback (most recent call last):",
                           "FAIL",
                           "E   AssertionError: 1 != 2",
                           "java.lang.IllegalStateException: closed",
                           "bash: line 1: 77 Segmentation fault",
                           "bash: x: command not found",
                           "12:00:00 ERROR lost",
                           "ERROR: 0 rows were found",
                           "error: 0x80 is reserved",
                           "--- FAIL: TestSum (0.00s)",
                           R"({"level":"error","msg":"lost"})",
                           "errors.c:3:1: error: x"}) {
    INFO(line);
    CHECK(verdict_on(line) == Verdict::certain);
  }
  for (const char* line : {"Failed to connect", "10 errors", "2 failed, 0 errors",
                           "cat: x: No such file or directory", "rm: Permission denied"}) {
    INFO(line);
    CHECK(verdict_on(line) == Verdict::possible);
  }
}

TEST_CASE("lines that only mention errors are not taken for them") {
  for (const char* line :
       {"0 errors, 0 warnings", "Tests run: 9, Failures: 0, Errors: 0, Skipped: 0", "# fail 0",
        "No errors found", "failed=0 skipped=1", "error: null", "cc -Werror -c src/error.c",
        "Compiling thiserror v1.0", "Compiling error-chain v0.12",
        "a.c:1:5: warning: unused variable 'error'", "   12 |   puts(\"error: x\");",
        "ok 1 - handles error input", "✔ throws TypeError: bad", "test_a (T) ... ok",
        "t.py::test_fail PASSED [ 5%]", "[WARNING] error output is deprecated", "npm warn deprecated error@1",
        "return ERROR_SUCCESS;", " *** Welcome *** "}) {
    INFO(line);
    CHECK(verdict_on(line) == Verdict::harmless);
  }
}

TEST_CASE("a cut lists the errors that it omits, however the bytes came") {
  const std::string text =
      numbers(1, 499) + "a.c:1: error: bad\n" + numbers(501, 699) + "FAILED b\n" + numbers(701, 999);
  const std::size_t piece = GENERATE(1, 7, 100'000);
  ScratchStore scratch;
  const auto output = scratch.store.begin(1, GENERATE(Rendering::terminal, Rendering::plain));
  for (std::size_t at = 0; at < text.size(); at += piece) output->write(text.substr(at, piece));
  const Excerpt cut = output->take_unread(260);
  CHECK(cut.text ==
        numbers(1, 25) +
            "[... 3773 bytes omitted, in lines 26 to 982, which have these errors ...]\n"
            "498-498\n499-499\n500:a.c:1: error: bad\n501-501\n502-502\n503-503\n504-504\n505-505\n506-506\n"
            "699-699\n700:FAILED b\n701-701\n702-702\n[... end of the omitted part ...]\n" +
            numbers(983, 999));
  CHECK(cut.extent->omitted_lines == 999 - 25 - 13 - 17);
  CHECK(cut.extent->next_line == 26);
}

TEST_CASE("a brief cut counts bytes, and shows less around the errors that it lists") {
  ScratchStore scratch;
  const auto brief = [&](const std::string& text) {
    return scratch.ran(text)->take_unread(1000, {}, {.counts_bytes = true, .fills_limit = false}).text;
  };
  CHECK(brief(numbers(1, 5000)) == scratch.ran(numbers(1, 5000))->take_unread(1000).text);

  std::string wide;
  for (int line = 0; line < 150; ++line) wide += "語語" + std::to_string(line) + "\n";
  CHECK(scratch.ran(wide)->take_unread(1000).text == wide);
  CHECK_THAT(brief(wide), mentions("bytes omitted"));
  CHECK(brief(wide).size() < 1060);

  const std::string failed = brief(numbers(1, 2000) + "a.c:1: error: bad\n" + numbers(2002, 5000));
  CHECK_THAT(failed, mentions("2001:a.c:1: error: bad\n") && mentions("\n5000\n"));
  CHECK(failed.size() < 750);
}

TEST_CASE("the first error comes first, and a thousand alike don't hide another") {
  std::string text = numbers(1, 5000);
  for (int line = 0; line < 1000; ++line)
    text += "ERROR retry " + std::to_string(line) + "\nstep " + std::to_string(line) + " has 0 errors\n";
  ScratchStore scratch;
  const std::string cut = scratch.ran(text + "fatal: disk full\n" + numbers(1, 5000))->take_unread(1000).text;
  CHECK_THAT(cut, mentions("5001:ERROR retry 0\n") && mentions("7001:fatal: disk full\n") &&
                      mentions("more errors are omitted, from line 50"));
  CHECK_THAT(cut, !mentions(":step"));
  CHECK(cut.size() < 1150);
}

TEST_CASE("an error is listed once, from the window or from text that the spool has lost") {
  ScratchStore scratch(0, {.cols = 80, .rows = 200});
  const auto output = scratch.begin(numbers(1, 50'000) + "error: early\n" + numbers(1, 50'000));
  const Excerpt first = output->take_unread(1000);
  CHECK(first.loss);
  CHECK_THAT(first.text, mentions("\n50001:error: early\n[..."));
  output->write(numbers(1, 90) + "error: late\n" + numbers(1, 90));
  CHECK_THAT(output->take_unread(100).text, mentions("100092:error: late") && !mentions("early"));
  output->write(numbers(1, 1000));
  CHECK_THAT(output->take_unread(100).text, !mentions("error"));
}

TEST_CASE("errors that the head and the tail show change nothing") {
  ScratchStore scratch;
  const auto cut_with = [&](const std::string& word) {
    const std::string line = word + ": x\n";
    return scratch.ran(numbers(100, 190) + line + numbers(1, 5000) + line + numbers(100, 190))
        ->take_unread(1000)
        .text;
  };
  CHECK(cut_with("error").size() == cut_with("notes").size());
}

TEST_CASE("repeats are folded before anything is given up") {
  ScratchStore scratch;
  const Excerpt folded =
      scratch.ran(times(90'000, "retrying") + "connected\n" + times(50, "y") + "end")->take_unread(200);
  CHECK(folded.text ==
        "retrying\n[... the line above, 89999 more times ...]\nconnected\ny\n[... the line above, 49 more "
        "times ...]\nend");
  CHECK(folded.extent->omitted_lines == 90'048);
  CHECK(folded.extent->next_line == 2);
  CHECK(scratch.ran(times(50, "y"))->take_unread(100).text == times(50, "y"));
}

TEST_CASE("the head and the tail of a cut are folded too") {
  ScratchStore scratch;
  const Excerpt cut =
      scratch.ran(times(1000, "a") + numbers(1001, 2000) + "zz\n" + times(1000, "z"))->take_unread(110);
  CHECK(cut.text ==
        "a\n[... the line above, 999 more times ...]\n1001\n1002\n[... 4980 bytes omitted, in lines 1003 to "
        "1998 ...]\n"
        "1999\n2000\nzz\nz\n[... the line above, 999 more times ...]\n");
  CHECK(cut.extent->omitted_lines == 3001 - 7);
}

TEST_CASE("a run that is longer than a search for repeats reaches is still counted in full") {
  ScratchStore scratch;
  const auto output = scratch.store.begin(1, Rendering::plain);
  const std::string line(999, 'x');
  const std::string block = times(1000, line);
  for (int count = 0; count < 35; ++count) output->write(block);
  const Excerpt cut = output->take_unread(20'000);
  CHECK(cut.extent->omitted_lines == 34'998);
  CHECK(cut.text == line + "\n[... the line above, 33553 more times ...]\n" + line +
                        "\n[... the line above, 1445 more times ...]\n");
}

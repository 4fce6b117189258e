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
  const auto has_clue = [](const std::string& text) {
    return find_error_word(text, 0) || find_error_sign(text, 0);
  };
  for (const std::size_t indent : {1, 2, 3, 4, 5, 6, 7, 8, 63, 64, 65})
    CHECK(has_clue(std::string(indent, '\n') + line + std::string(80, '\n')) == has_clue(line));
  return has_clue(line) ? judge_line(line) : Verdict::harmless;
}

/// A cut of `middle` between two long and harmless parts, as of a command that has failed.
std::string cut_around(const std::string& middle, std::size_t piece = 100'000) {
  ScratchStore scratch;
  const auto output = scratch.store.begin(1, Rendering::plain);
  const std::string text = numbers(1, 3000) + middle + numbers(1, 3000);
  for (std::size_t at = 0; at < text.size(); at += piece) output->write(text.substr(at, piece));
  return output->take_unread(2000).text;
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
                           "errors.c:3:1: error: x",
                           "./cart.go:2:25: undefined: total",
                           "#9 0.4 ./cart.go:2:25: undefined: total",
                           "a.py:2:7: F821 Undefined name `total`",
                           "e: file:///shop/Cart.kt:9:5 Unresolved reference: total",
                           "E: Paket libcart-dev kann nicht gefunden werden.",
                           "#9 2.1 E: Unable to locate package libcart-dev",
                           "c.c:3:9: Fehler: »total« ist hier nicht deklariert",
                           "d.c:1:10: erreur fatale: no.h : Aucun fichier",
                           "c.c:3:9: 错误：‘total’未声明",
                           "  4:1  error    'total' is not defined  no-undef",
                           "  ● cart › adds the total"}) {
    INFO(line);
    CHECK(verdict_on(line) == Verdict::certain);
  }
  for (const char* line :
       {"Failed to connect", "10 errors", "2 failed, 0 errors", "cat: x: No such file or directory",
        "rm: Permission denied", "main.tf:12: unknown block", "# error: raised below", "    error: str = ''",
        "  print(\"error: none left\")", "src/a.py:9:    raise ValueError: x"}) {
    INFO(line);
    CHECK(verdict_on(line) == Verdict::possible);
  }
}

TEST_CASE("lines that only mention errors are not taken for them") {
  for (const char* line : {"0 errors, 0 warnings",
                           "Tests run: 9, Failures: 0, Errors: 0, Skipped: 0",
                           "# fail 0",
                           "No errors found",
                           "failed=0 skipped=1",
                           "error: null",
                           "cc -Werror -c src/error.c",
                           "Compiling thiserror v1.0",
                           "Compiling error-chain v0.12",
                           "a.c:1:5: warning: unused variable 'error'",
                           "   12 |   puts(\"error: x\");",
                           "ok 1 - handles error input",
                           "✔ throws TypeError: bad",
                           "test_a (T) ... ok",
                           "t.py::test_fail PASSED [ 5%]",
                           "[WARNING] error output is deprecated",
                           "npm warn deprecated error@1",
                           "return ERROR_SUCCESS;",
                           " *** Welcome *** ",
                           "c.c:2:17: Warnung: Variable »spare« wird nicht verwendet [-Wunused-variable]",
                           "c.c:2:17: 警告：未使用的变量‘spare’",
                           "c.c:3:9: замечание: здесь",
                           "w: file:///shop/Cart.kt:1:5 Variable 'error' is never used",
                           "  1:5  warning  'error' is never used  no-unused-vars",
                           "a.py:3: DeprecationWarning: old",
                           "a.cpp:9:5:   required from here",
                           "src/a.c:12:int total;",
                           "12:00:01 GET http://localhost:8080/",
                           "    at sum (cart.js:1:83)",
                           "  ● Console"}) {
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

TEST_CASE("a brief cut counts bytes, and uses its whole limit") {
  ScratchStore scratch;
  const auto brief = [&](const std::string& text) {
    return scratch.ran(text)->take_unread(1000, {}, {.counts_bytes = true, .folds_warnings = true}).text;
  };
  CHECK(brief(numbers(1, 5000)) == scratch.ran(numbers(1, 5000))->take_unread(1000).text);

  std::string wide;
  for (int line = 0; line < 150; ++line) wide += "語語" + std::to_string(line) + "\n";
  CHECK(scratch.ran(wide)->take_unread(1000).text == wide);
  CHECK_THAT(brief(wide), mentions("bytes omitted"));
  CHECK(brief(wide).size() < 1060);

  const std::string failed = brief(numbers(1, 2000) + "a.c:1: error: bad\n" + numbers(2002, 5000));
  CHECK_THAT(failed, mentions("2001:a.c:1: error: bad\n") && mentions("\n5000\n"));
  CHECK(failed.size() > 950);
}

TEST_CASE("an error is listed with its file and its values, however many lines lie between") {
  const std::size_t piece = GENERATE(1, 50, 100'000);
  const std::string warnings = times(300, "  1:5  warning  'a' is never used  no-unused-vars");
  CHECK_THAT(cut_around("/shop/a.js\n" + warnings + "\n/shop/b.js\n" + warnings +
                            "  4:1  error    'total' is not defined  no-undef\n",
                        piece),
             mentions("-/shop/b.js\n") && mentions("'total'") && !mentions("a.js"));

  const auto failure = [](const std::string& name) {
    return "  ● cart › " + name +
           "\n\n    expect(received).toEqual(expected)\n\n    - Expected  - 1\n    + Received  + 1\n\n" +
           times(12, "        'same',") + "    -   'wanted " + name + "',\n    +   'got " + name + "',\n" +
           times(40, "      at frame");
  };
  const std::string jest = "FAIL src/cart.test.js\n" + failure("first") + failure("second");
  CHECK_THAT(cut_around(jest, piece),
             mentions("cart.test.js") && mentions("wanted second") && mentions("got second"));

  const std::string source = "  |\n2 | print(total)\n  |       ^^^^^\n\n" + numbers(1, 20);
  CHECK_THAT(cut_around("warning: unused variable\n --> a.rs:1:1\n" + source +
                            "F821 Undefined name `total`\n --> a.py:2:7\n" + source,
                        piece),
             mentions(":F821 Undefined name `total`\n") && mentions("- --> a.py:2:7\n") && !mentions("a.rs"));
}

TEST_CASE("after a success, a cut lists diagnostics but no mention of an error") {
  ScratchStore scratch;
  const auto cut = [&](const std::string& line) {
    return scratch.ran(numbers(1, 2000) + line + '\n' + numbers(1, 2000))
        ->take_unread(1000, {}, {}, true)
        .text;
  };
  for (const char* line : {"a.c:1:2: error: bad", "./a.go:1:2: undefined: x",
                           "Traceback (most recent call last):", "--- FAIL: TestSum"})
    CHECK_THAT(cut(line), mentions(line));
  for (const char* line :
       {"# What error should be raised?", "// error: see below", "Failed attempts are retried"})
    CHECK_THAT(cut(line), !mentions("2001"));
}

TEST_CASE("a failed build loses its repeated warnings, if the rest then fits") {
  const auto warned = [](int part) {
    const std::string file = "p" + std::to_string(part) + ".c";
    return file + ": In Funktion »f«:\n" + file +
           ":2:7: Warnung: »spare« wird nicht verwendet [-Wunused-variable]\n" +
           "    2 |   int spare;\n      |       ^~~~~\n" + file + ":1:1: Anmerkung: hier\n";
  };
  const std::string error =
      "p9.c:3:9: Fehler: »total« ist nicht deklariert\n    3 | total;\np9.c:3:9: Anmerkung: nur einmal\n";
  std::string text;
  for (int part = 0; part < 10; ++part) text += "cc\n" + warned(part);
  ScratchStore scratch;
  const CutStyle style{.folds_warnings = true};
  const Excerpt folded = scratch.ran(text + error)->take_unread(600, {}, style);
  CHECK(folded.text == "cc\n" + warned(0) + times(9, "cc") + "p9.c: In Funktion »f«:\n" + error +
                           "[... further warnings omitted: 9 -Wunused-variable ...]\n");
  CHECK(folded.extent->omitted_lines == 44);
  CHECK(folded.extent->next_line == 8);
  CHECK_THAT(scratch.ran(text)->take_unread(600, {}, style).text, mentions("bytes omitted"));
  CHECK_THAT(scratch.ran(text + error + numbers(1, 150))->take_unread(600, {}, style).text,
             mentions("bytes omitted"));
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

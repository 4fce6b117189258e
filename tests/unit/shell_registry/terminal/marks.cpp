#include "shell_registry/terminal/marks.hpp"

#include "tests/support/catch.hpp"

using namespace shell_registry;

namespace {

struct Scanned final : MarkScanner::Listener {
  void on_text(std::string_view bytes) override { seen += bytes; }
  void on_mark(std::string_view payload) override { seen += "<" + std::string(payload) + ">"; }

  std::string seen;
};

std::string scan(std::string_view bytes, std::size_t piece) {
  MarkScanner scanner("n0nce");
  Scanned scanned;
  for (std::size_t at = 0; at < bytes.size(); at += piece) scanner.feed(bytes.substr(at, piece), scanned);
  scanner.flush(scanned);
  return scanned.seen;
}

}  // namespace

TEST_CASE("marks are found in pieces of any size") {
  const std::size_t piece = GENERATE(1, 2, 3, 7, 100'000);
  CHECK(scan("a\033]n0nce;B\ab\033]n0nce;\a", piece) == "a<B>b<>");
  CHECK(scan("\033]0;open\033]n0nce;E\a", piece) == "\033]0;open<E>");
  CHECK(scan("\033]n0\033\033]n0nce;E\a", piece) == "\033]n0\033<E>");
  CHECK(scan("\033]n0nce;cut\033]n0nce;E\a", piece) == "\033]n0nce;cut<E>");
  CHECK(scan("\033]other;E\a\033]n0nc", piece) == "\033]other;E\a\033]n0nc");

  const std::string longest(MarkScanner::max_payload, 'x');
  CHECK(scan("\033]n0nce;" + longest + "\a", piece) == "<" + longest + ">");
  CHECK(scan("\033]n0nce;" + longest + "x\a", piece) == "\033]n0nce;" + longest + "x\a");
}

TEST_CASE("only what may be a mark is held back") {
  MarkScanner scanner("n0nce");
  Scanned scanned;
  scanner.feed("a\033[m b\033]n0", scanned);
  CHECK(scanned.seen == "a\033[m b");
}

#include "tests/support/catch.hpp"
#include "tests/support/output/scratch_store.hpp"

using namespace shell_registry;

namespace {

/// Whether `source` matches when `typed` is sent at `prompt` and `reply` comes a byte at a time.
bool matches_reply(std::string_view source, std::string_view prompt, std::string_view typed,
                   std::string_view reply) {
  ScratchStore scratch;
  const auto output = scratch.begin(prompt);
  output->take_unread(1000);
  output->expect_echo(typed);
  const auto watch = output->watch(pattern(source));
  bool matched = seen_by(*watch);
  for (const char byte : reply) {
    output->write({&byte, 1});
    matched = seen_by(*watch);
  }
  CHECK(seen_by(*output->watch(pattern(source))) == matched);
  return matched;
}

}  // namespace

TEST_CASE("a watch sees what is unread and the unfinished last line") {
  ScratchStore scratch;
  const auto output = scratch.begin("old\r\nlisten");
  output->take_unread(100);
  CHECK_FALSE(seen_by(*output->watch(pattern("old"))));
  CHECK(seen_by(*output->watch(pattern("^listen$"))));
  output->write("ing on 80\r\n" + numbers(1, 50));
  CHECK(seen_by(*output->watch(pattern("^listening on \\d+$"))));
  CHECK_FALSE(seen_by(*output->watch(pattern("^$|80\\s1"))));
}

TEST_CASE("a watch works through a backlog in slices, whoever takes the text") {
  ScratchStore scratch;
  const auto output = scratch.begin();
  const auto watch = output->watch(pattern("^77777$"));
  output->write(numbers(1, 100'000));
  output->take_unread(100);
  CHECK(watch->step() == Output::Watch::State::behind);
  CHECK(seen_by(*watch));
}

TEST_CASE("a watch finds a match in an endless line") {
  ScratchStore scratch;
  const auto output = scratch.begin();
  const auto watch = output->watch(pattern("ready|^y"));
  output->write("x" + std::string(500'000, 'y'));
  CHECK_FALSE(seen_by(*watch));
  output->write("ready" + std::string(500'000, 'y'));
  CHECK(seen_by(*watch));
}

TEST_CASE("a watch sees a line that is drawn over, unless it had been returned") {
  ScratchStore scratch;
  const auto output = scratch.begin("ready\r\n");
  output->take_unread(100);
  const auto watch = output->watch(pattern("^ready$"));
  output->write("\033[A\033[Kbuilding");
  CHECK_FALSE(seen_by(*watch));
  output->write(GENERATE("\r\033[Kready\r\033[Kidle", "\r\033[Kready\ridle!"));
  CHECK(seen_by(*watch));
}

TEST_CASE("a watch never sees the echo of input, nor the prompt that it answered") {
  CHECK_FALSE(matches_reply("done|>>>", ">>> ", "print('done')\r", "print('done')\r\n"));
  CHECK_FALSE(matches_reply("do", "", "done", "done"));
  CHECK_FALSE(matches_reply("Password", "Password: ", "", "\r\n"));
  CHECK_FALSE(matches_reply("two", "", "one\ntwo\r", "one\r\ntwo\r\n"));
  CHECK_FALSE(matches_reply("tw", "> ", "one\ntwo!\r", "one\r\n1\r\n> two!\r\n"));
  CHECK_FALSE(matches_reply("done", "> ", "done\r", "\r\033[K$ do\r\033[K$ done\r\033[K$ done\r\n"));
  CHECK_FALSE(matches_reply("done", "> ", std::string(50, 'x') + "done\033OA\r",
                            std::string(38, 'x') + " \r" + std::string(12, 'x') + "done\r\n"));
}

TEST_CASE("a watch sees the program's own output, even where it repeats the input") {
  CHECK(matches_reply("done", ">>> ", "print('done')\r", "print('done')\r\ndone\r\n"));
  CHECK(matches_reply(">>> ", ">>> ", "1\r", "1\r\n>>> "));
  CHECK(matches_reply("^two$", "", "one\ntwo\r", "one\r\ntwo\r\none\r\ntwo\r\n"));
  CHECK(matches_reply("got it", "Word: ", "it\r", "\r\ngot it\r\n"));
  CHECK(matches_reply("got y", "Sure? ", "y", "ygot y\r\n"));
}

TEST_CASE("a later watch still knows the echo that is to come") {
  ScratchStore scratch;
  const auto output = scratch.begin("> ");
  output->expect_echo("sleep 1\necho done\r");
  output->write("sleep 1\r\n");
  output->take_unread(100);
  const auto watch = output->watch(pattern("done"));
  output->write("> echo done\r\n");
  CHECK_FALSE(seen_by(*watch));
  output->write("done\r\n");
  CHECK(seen_by(*watch));
}

TEST_CASE("a watch sees what is new on the alternate screen") {
  using State = Output::Watch::State;
  ScratchStore scratch;
  const auto output = scratch.begin("\033[?1049h");
  CHECK(output->watch(pattern("^saved"))->step("text\nsaved a") == State::matched);
  output->expect_echo(":echo 'saved'\r", "text\nsaved a");
  const auto watch = output->watch(pattern("saved"));
  CHECK(watch->step("text\nsaved a\n:echo 'saved'") == State::caught_up);
  CHECK(watch->step("text\nsaved a\nsaved") == State::matched);
}

TEST_CASE("a watch with a large pattern takes the window, the screen and overwritten rows in slices") {
  using State = Output::Watch::State;
  std::string rows;
  for (int row = 0; row < 100; ++row) rows += std::to_string(row) + std::string(400, 'x') + '\n';
  const bool present = GENERATE(false, true);
  rows += present ? "ready\n" : "other\n";

  ScratchStore scratch(64 << 20, max_offered_size);
  const auto output = scratch.begin();
  const auto watch = output->watch(pattern("ready|[A-Z].{1000}[!]"));
  std::string screen;
  SECTION("window") {
    output->write(rows);
  }
  SECTION("screen") {
    screen = rows;
  }
  SECTION("overwritten") {
    for (const char byte : rows) output->write(byte == '\n' ? "\r\033[K" : std::string(1, byte));
  }
  int steps = 1;
  while (watch->step(screen) == State::behind) ++steps;
  CHECK(steps >= 10);
  CHECK(watch->step(screen) == (present ? State::matched : State::caught_up));
}

TEST_CASE("a watch says where its match ends") {
  ScratchStore scratch;
  const auto output = scratch.begin("a\r\nready now\r\n" + numbers(1, GENERATE(1, 50)));
  const auto watch = output->watch(pattern("ready"));
  REQUIRE(seen_by(*watch));
  CHECK(watch->matched_end() == 11);
}

TEST_CASE("a watch that starts in a long line does not take that place for the line's start") {
  ScratchStore scratch;
  const auto output = scratch.begin("x" + std::string(20'000, 'y'));
  output->take_unread(100);
  CHECK_FALSE(seen_by(*output->watch(pattern("^y"))));
}

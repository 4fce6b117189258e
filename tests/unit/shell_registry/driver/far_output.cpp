#include <array>
#include <random>

#include "shell_registry/input/prompts.hpp"
#include "tests/support/catch.hpp"
#include "tests/unit/shell_registry/fakes/hostile_far_side.hpp"

namespace shell_registry::testing {

TEST_CASE("Whatever a far side prints, calls are answered and no local shell hears of it") {
  const std::string step = "\1R\a\2B;\3\a\2E;\3;0;;;/far\a\1G\a\4w";
  REQUIRE(play_hostile_far_side("\5" + step + "\4x" + step) == 1);

  const auto pieces = std::to_array<std::string>({step,
                                                  step,
                                                  "\5",
                                                  "\1G\a",
                                                  "\1R\a",
                                                  "\1Q\a",
                                                  "\1Z\a",
                                                  "\1H;i;\a",
                                                  "\1P;1\a",
                                                  "\1D;6661720000000000\a",
                                                  "\1D;x\a",
                                                  "\1S;\a",
                                                  "\1S;1\a",
                                                  "\2B;\3\a",
                                                  "\2E;\3;0;x;ht;../far\a",
                                                  "\2X;\3;1;/far\a",
                                                  "\2A\a",
                                                  "\2S;\a",
                                                  "\2F;\3;;\a",
                                                  "\1",
                                                  "\2",
                                                  "far$ ",
                                                  "\4x",
                                                  "\4p",
                                                  "\4n",
                                                  "\4d",
                                                  "\4s",
                                                  "\4i",
                                                  "\4e",
                                                  "\4c",
                                                  "\4t",
                                                  "\4w"});
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::string script = seed % 8 == 0 ? "" : "\5";
    for (int count = 0; count < 30; ++count) script += pieces.at(random() % pieces.size());
    CHECK_NOTHROW(play_hostile_far_side(script));
  }
}

TEST_CASE("A far side that ends steps without taking their lines is dropped") {
  std::string script = "\5";
  for (int step = 2; step < 100; ++step) {
    const std::string number = std::to_string(step);
    script.append("\4x\2B;").append(number).append("\a\2E;").append(number).append(";0;;;/far\a\4w");
  }
  const int completed = play_hostile_far_side(script);
  CHECK(completed > 0);
  CHECK(completed <= 17);
}

TEST_CASE("A launcher's question or progress is not taken for a shell's prompt") {
  for (const char* prompt : {"me@host:~$ ", "/ # ", "bash-5.2#", "host% ", "$", "box> ", "❯ "}) {
    CAPTURE(prompt);
    CHECK(is_shell_prompt(prompt, false));
  }
  for (const char* other : {"", "Are you sure you want to continue connecting (yes/no/[fingerprint])? ",
                            "Verification code: ", "Pulling 45%", "######", "[=====>", "Your name > ",
                            "Password for db$ ", ">>> "}) {
    CAPTURE(other);
    CHECK_FALSE(is_shell_prompt(other, false));
  }
  CHECK(is_shell_prompt("➜  app git:(main) ", true));
  CHECK(is_shell_prompt("", true));
  CHECK_FALSE(is_shell_prompt("Code: ", true));
  CHECK_FALSE(is_shell_prompt("Update now? [Y/n] ", true));
}

}  // namespace shell_registry::testing

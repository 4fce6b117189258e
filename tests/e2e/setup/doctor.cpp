#include <filesystem>

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"
#include "tests/support/harness/leftovers.hpp"

namespace harness {

TEST_CASE("doctor tries a shell with its start-up files, and leaves nothing behind") {
  const auto [shell, rc] = GENERATE(table<std::string, std::string>(
      {{"bash", ".bashrc"}, {"zsh", ".zshrc"}, {"fish", ".config/fish/config.fish"}}));
  Fixture t;
  t.use_defaults();
  write_file(t.home / rc, "touch ~/loaded; cd /\n");
  // Without this folder, fish starts a job that outlives it to make completions.
  create_directories(t.home / ".local/share/fish/generated_completions");
  const auto done = guide::run_program(t.server({"doctor", "--shell", shell}));
  CHECK(done.status == 0);
  says(done.output, {"ok    shell     " + shell, "ok    start-up", "ok    command", "ok    timeout",
                     "ok    prompt", "ok    cleanup", "  sandbox  ", "  isolate  "});
  CHECK(exists(t.home / "loaded"));
  eventually("nothing to be left",
             [&] { return leftovers::processes(t).empty() && std::filesystem::is_empty(t.tmp); });
}

TEST_CASE("doctor fails if the shell does not work") {
  Fixture t;
  t.environment["SHELL_REGISTRY_SHELL"] = "/bin/false";
  const auto done = guide::run_program(t.server({"doctor"}));
  CHECK(done.status == 1);
  says(done.output, {"FAIL  shell", "/bin/false", "--shell"});
}

TEST_CASE("doctor warns of start-up files that keep the shell from starting") {
  Fixture t;
  write_file(t.home / ".bashrc", "exit\n");
  const auto done = guide::run_program(t.server({"doctor"}));
  CHECK(done.status == 0);
  says(done.output, {"warn  start-up", "ok    command"});
}

TEST_CASE("doctor fails for a missing sandbox only if that was asked for") {
  Fixture t;
  // This PATH has no bubblewrap.
  t.environment["PATH"] = t.work;
  for (const std::string program : {"sleep", "touch", "cat"})
    std::filesystem::create_symlink("/bin/" + program, t.work / program);
  const auto unasked = guide::run_program(t.server({"doctor", "--no-rc"}));
  CHECK(unasked.status == 0);
  says(unasked.output, {"warn  isolate", "leave out --isolate"});
  const auto asked = guide::run_program(t.server({"doctor", "--no-rc", "--isolate"}));
  CHECK(asked.status == 1);
  says(asked.output, {"FAIL  isolate"});
}

}  // namespace harness

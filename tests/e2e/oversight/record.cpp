#include <csignal>
#include <sstream>

#include <sys/resource.h>

#include "server/record/recording.hpp"
#include "tests/e2e/oversight/person.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

/// A parsed recording. Reading it throws unless every line is whole, valid JSON.
struct Cast {
  explicit Cast(const std::filesystem::path& file) : text(read_file(file)) {
    REQUIRE(text.ends_with('\n'));
    std::istringstream lines(text);
    std::string line;
    std::getline(lines, line);
    header = Json::parse(line);
    for (double time = 0; std::getline(lines, line);) {
      const Json event = Json::parse(line);
      if (event.size() != 3 || event[0] < std::exchange(time, event[0])) FAIL("out of order: " << line);
      (event[1] == "i" ? input : output) += event[2].get<std::string>();
    }
  }

  std::string text;
  Json header;
  std::string output;
  std::string input;
};

Cast only_cast(const std::filesystem::path& folder) {
  REQUIRE(files_in(folder).size() == 1);
  return Cast(files_in(folder).front());
}

}  // namespace

TEST_CASE("A recording has the commands, the output and the visible input") {
  Fixture t;
  auto& server = t.start({"--record", "~/new/casts"});
  const Json there = {{"shellId", "shell-1"}};
  server.call("create_shell", {{"name", "work"}, {"cols", 90}, {"rows", 20}});
  server.run("read -r a; read -rs b; read -r c\nprintf %s \"$a\"; false # \x1b[2J", there);
  server.send("plain");
  server.send("unechoed");
  server.send("flagged", {{"secret", true}});

  const auto folder = t.home / "new/casts";
  const Cast cast = only_cast(folder);
  has(cast.header, {{"version", 2}, {"width", 90}, {"height", 20}, {"title", "work"}});
  says(cast.output,
       {"$ read -r a;", "> printf %s \"$a\"; false # \\x1b[2J", "plain\r\n\x1b[2m[exit code 1]"});
  REQUIRE(cast.input == "plain\r");
  REQUIRE_THAT(cast.text, !mentions("unechoed") && !mentions("flagged"));
  using std::filesystem::perms;
  REQUIRE(status(folder).permissions() == perms::owner_all);
  REQUIRE(status(files_in(folder).front()).permissions() == (perms::owner_read | perms::owner_write));
}

TEST_CASE("A recording has no password that was typed at a raw prompt, even if the program echoes it") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"});
  const std::string feedback = GENERATE("'*'", "\"$c\"");
  has(server.run("stty -icanon -echo; printf '[sudo] password for me: '; "
                 "while read -rn 1 c && [[ $c ]]; do printf %s " +
                 feedback + "; done; echo"),
      {{"secret", true}});
  has(server.send("hunt", {{"includeNewline", false}}), {{"secret", true}});
  has(server.send("er22"), {{"exitCode", 0}});
  const Cast cast = only_cast(t.home / "casts");
  CHECK(cast.input.empty());
  CHECK_THAT(cast.output, !mentions("hunt") && !mentions("er22"));
}

TEST_CASE("A recording has far input only if that was echoed") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"});
  server.call("create_shell", {{"via", "script /dev/null -qc 'bash --norc'"}});
  server.run("read -rsp 'Unseal: ' a; read -rp 'Name: ' b; read -rsp 'Again: ' c",
             {{"shellId", "shell-1"}, {"waitFor", "Unseal"}});
  server.send("unechoed", {{"waitFor", "Name"}});
  server.send("plain", {{"waitFor", "Again"}});
  has(server.send("unechoed"), {{"exitCode", 0}});
  const Cast cast = only_cast(t.home / "casts");
  CHECK(cast.input == "plain\r");
  CHECK_THAT(cast.text, !mentions("unechoed"));
}

TEST_CASE("A recording undoes what a command left on the terminal") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"});
  server.run(R"(echo kept; printf '\e[?1049h\e[?25l\e[?1000h\e[3;5rgone\e]0;')");
  server.run("seq 9");
  shell_registry::Terminal player({});
  std::ignore = player.feed(only_cast(t.home / "casts").output);
  REQUIRE_THAT(player.text(), mentions("\nkept\n$ seq 9\n1\n2\n3\n4\n5\n6\n7\n8\n9"));
  REQUIRE(player.view().modes.repaint().empty());
}

TEST_CASE("How reads were split does not change a recording, and no line crosses a page") {
  Fixture t;
  server::Log log(server::LogLevel::off, {});
  std::string bytes;
  std::string expected;
  for (int round = 0; round < 300; ++round) {
    bytes += std::string("é漢😀\"\\\x01\xff\xe6\xbc!\0\r\n", 19) + std::to_string(round);
    expected += std::string("é漢😀\"\\\x01\uFFFD\uFFFD!\0\r\n", 22) + std::to_string(round);
  }
  const std::size_t piece = GENERATE(1, 2, 3, 5, 4096, 100'000);
  server::Recording recording(t.work, {.id = "shell-1"}, 1 << 20, log);
  for (std::size_t at = 0; at < bytes.size(); at += piece) recording.output(bytes.substr(at, piece));

  const Cast cast = only_cast(t.work);
  REQUIRE(cast.output == expected);
  for (std::size_t end = 4096; end < cast.text.size(); end += 4096) REQUIRE(cast.text[end - 1] == '\n');
}

TEST_CASE("A recording takes no name that exists, even as a link") {
  Fixture t;
  const auto make = [&] { const server::CastFile file(t.work, {.id = "shell-1"}); };
  for (int round = 0; round < 3; ++round) {
    make();
    for (const auto& file : files_in(t.work)) {
      remove(file);
      create_symlink(t.home / "target", file);
    }
  }
  REQUIRE(files_in(t.work).size() == 3);
  REQUIRE(files_in(t.home).empty());
}

TEST_CASE("A recording is valid after SIGKILL in a flood") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"});
  server.run("yes 漢字", {{"background", true}});
  eventually("much is recorded", [&] { return file_size(files_in(t.home / "casts").at(0)) > 100'000; });
  server.process().signal_group(SIGKILL);
  server.process().wait();
  REQUIRE_THAT(only_cast(t.home / "casts").output, mentions("漢字\r\n") && !mentions("\uFFFD"));
}

TEST_CASE("A recording that can't grow costs the shell nothing, and marks the gap") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"});
  const auto limit_files = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    REQUIRE(prlimit(server.process().pid(), RLIMIT_FSIZE, &limit, nullptr) == 0);
  };
  server.run("true");
  limit_files(5000);
  says(has(server.run("seq 1000"), {{"exitCode", 0}})["output"], {"999\n1000"});
  says(only_cast(t.home / "casts").output, {"$ seq 1000"});
  says(server.process().errors(), {"recording has a gap", "File too large"});
  limit_files(RLIM_INFINITY);
  server.run("echo again");
  says(only_cast(t.home / "casts").output, {"could not be written", "again\r\n"});
}

TEST_CASE("A flood does not push later commands out of a recording") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts", "--max-spool-mb", "1"});
  server.run("yes $(printf %0150d 0) | head -c 3000000");
  server.run("echo later");
  const Cast cast = only_cast(t.home / "casts");
  says(cast.output, {"not recorded", "later\r\n"});
  REQUIRE(cast.output.size() < 1'100'000);
}

TEST_CASE("A bad folder for recordings stops the server at once, and a deleted one is made again") {
  Fixture t;
  write_file(t.home / "file", "");
  for (const std::string& folder :
       {(t.home / "file").string(), (t.home / "file/in").string(), {"/proc"}, {""}}) {
    const auto finished = guide::run_program(t.server({"--record", folder}));
    REQUIRE(finished.status != 0);
    says(finished.errors, {"--record", folder});
  }
  auto& server = t.start({"--record", t.home / "casts"});
  REQUIRE(remove(t.home / "casts"));
  server.run("echo back");
  says(only_cast(t.home / "casts").output, {"back\r\n"});
}

}  // namespace harness

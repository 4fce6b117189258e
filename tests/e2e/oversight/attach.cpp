#include <csignal>

#include "tests/e2e/oversight/person.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {
namespace {

constexpr std::string_view detach = "\x1d";

void await_idle(Client& server) {
  eventually("the shell is idle", [&] { return server.shells()["shell-1"]["status"] == "idle"; });
}

/// Turns on the alternate screen, the mouse, bracketed paste and application keys, and hides the cursor.
void run_full_screen_program(Client& server) {
  has(server.run(R"(printf '\e[?1049h\e[?1000;1006;2004;1h\e=\e[?25lfull screen'; read -r x)"),
      {{"status", "waiting-for-input"}});
}

}  // namespace

TEST_CASE("The advised command lets a person type a password that is kept nowhere") {
  Fixture t;
  auto& server =
      t.start({"--record", t.home / "casts", "--log-level", "trace", "--log-file", t.home / "log"});
  const Json asked =
      has(server.run("read -rsp 'Password: ' p; echo; echo \"got ${#p}\""), {{"secret", true}});
  says(asked["notes"], {" attach " + first_shell_of(server)});

  Person person(t, {first_shell_of(server)});
  REQUIRE(person.sees("running: read -rsp").starts_with("Password:"));
  person.types("marzipan\r");
  person.sees("got 8");
  await_idle(server);
  says(server.read()["output"], {"got 8"});
  person.types(detach);
  REQUIRE(person.leaves() == 0);

  for (const std::string& kept : {Json(server.received()).dump(), read_file(t.home / "log"),
                                  read_file(files_in(t.home / "casts").at(0)), person.received()})
    REQUIRE_THAT(kept, !mentions("marzipan"));
}

TEST_CASE("The echo of a person's keys is seen by the person alone") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"});
  const bool far = GENERATE(false, true);
  CAPTURE(far);
  server.call("create_shell", far ? Json{{"via", "script /dev/null -qc sh"}} : Json::object());
  server.run(
      "mkfifo go; echo working; cat go; read -r DB_PASSWORD; export DB_PASSWORD; echo \"got "
      "${#DB_PASSWORD}\"",
      {{"shellId", "shell-1"}, {"background", true}, {"waitFor", "working"}});
  Person person(t, {"shell-1"});
  person.sees("working");
  std::string typed;
  for (const char* keys : {"m", "a", "rzi", "pan-91"}) {
    person.types(keys);
    person.sees("working\n" + (typed += keys));
  }
  person.types("\r");
  write_file(t.work / "go", "");
  person.sees("got 11");
  await_idle(server);
  says(server.read({{"screen", true}})["output"], {"***********\ngot 11"});

  const Json there{{"shellId", "shell-1"}};
  has(server.run("echo $DB_PASSWORD", there), {{"output", "[redacted DB_PASSWORD]\n"}});
  says(server.refused("execute_shell_command",
                      {{"shellId", "shell-1"}, {"command", "echo '[redacted DB_PASSWORD]'"}}),
       {"the user has typed"});
  for (const std::string& kept :
       {Json(server.received()).dump(), read_file(files_in(t.home / "casts").at(0))})
    REQUIRE_THAT(kept, !mentions("rzi") && !mentions("pan-91"));
}

TEST_CASE("What a person types at a hidden prompt is redacted when a program prints it") {
  Fixture t;
  auto& server = t.start();
  server.run("read -rsp 'Password: ' p");
  Person person(t, {"shell-1"});
  person.sees("Password:");
  person.types("marzx\x7fipan-91\r");
  await_idle(server);
  has(server.run("echo $p"), {{"output", "[redacted typed input]\n"}});
}

TEST_CASE("A viewer sees the screen as it is, then each command and how it ended") {
  Fixture t;
  auto& server = t.start();
  server.call("create_shell", {{"name", "build: one"}});
  const Json there = {{"shellId", "shell-1"}};
  server.run("echo earlier", there);
  Person person(t, {"build: one"});
  person.sees("earlier");
  server.run("printf 'a%s' b\n(exit 3) # \x1b[2J", there);
  person.sees("earlier\n$ printf 'a%s' b\n> (exit 3) # \\x1b[2J\nab\n[exit code 3]");
  server.call("close_shell", there);
  REQUIRE(person.leaves() == 0);
  person.sees("The shell has been closed.");
}

TEST_CASE("Keys never reach an idle shell or a later command") {
  Fixture t;
  auto& server = t.start();
  server.run("true");
  Person person(t, {"shell-1"});
  person.sees("idle");
  person.types("touch typed\r");
  person.sees("no command is running");
  has(server.run("read -r line"), {{"status", "waiting-for-input"}, {"output", ""}});
  REQUIRE_FALSE(exists(t.work / "typed"));
}

TEST_CASE("A read-only viewer passes nothing on, and another can press Ctrl-C") {
  Fixture t;
  auto& server = t.start();
  server.run("cat");
  Person watcher(t, {"--read-only", "shell-1"});
  Person typist(t, {"shell-1"});
  watcher.sees("(read-only)");
  typist.sees("running: cat");
  watcher.types("no\r\3");
  REQUIRE(watcher.leaves() == 0);
  typist.types("yes\r");
  REQUIRE_THAT(typist.sees("yes\nyes"), !mentions("no\n"));
  typist.types("\3");
  typist.sees("[exit code 130]");
}

TEST_CASE("The terminal is restored on every way out") {
  Fixture t;
  auto& server = t.start();
  run_full_screen_program(server);
  Person person(t, {"shell-1"});
  person.sees("Ctrl-] detaches");
  REQUIRE_THAT(person.received(), mentions("\x1b[?1000h") && mentions("\x1b[?2004h"));
  REQUIRE_FALSE(person.restored());

  SECTION("the detach key") {
    person.types(detach);
    REQUIRE(person.leaves() == 0);
    has(server.read(), {{"status", "waiting-for-input"}});
  }
  SECTION("a signal") {
    const int number = GENERATE(SIGTERM, SIGINT, SIGHUP, SIGUSR1);
    person.process().signal(number);
    REQUIRE(person.leaves() == 128 + number);
  }
  SECTION("the server's death") {
    server.process().signal(SIGKILL);
    REQUIRE(person.leaves() == 0);
    person.sees("The server has ended.");
  }
  SECTION("a stopped server") {
    server.process().signal(SIGSTOP);
    person.types("keys" + std::string(detach));
    CHECK(person.leaves() == 0);
    server.process().signal(SIGCONT);
  }
  SECTION("a suspension") {
    person.process().signal(SIGTSTP);
    eventually("the terminal is restored", [&] { return person.restored(); });
    eventually("the viewer is back", [&] {
      person.process().signal(SIGCONT);
      return !person.restored();
    });
    person.sees("full screen");
  }
}

TEST_CASE("Output can neither query nor instruct the person's terminal") {
  Fixture t;
  auto& server = t.start();
  server.run("true");
  Person person(t, {"shell-1"});
  person.sees("idle");
  write_file(t.work / "noise",
             "\x1b]52;c;cGx1bQ==\a\x1b]0;title\a\x1bP+q544e\x1b\\\x1b[c\x1b[21t\x1b[>1u\5"
             "\xc2\x9d"
             "8;;x\a\x1b[31mred\x1b[m\n");
  server.run("cat noise");
  person.sees("red\n");
  for (const char* sequence : {"\x1b]", "\x1bP", "\x1b[c", "21t", ">1u", "\5", "\xc2\x9d", "\a"})
    REQUIRE_THAT(person.received(), !mentions(sequence));

  // The row that a program is told is the row that the person sees it draw on.
  server.run(R"(stty -echo; printf 'ma%s\e[6n' rk; IFS='[;' read -rd R _ row _; stty echo
                read -r; printf '\e[%s;5Hed\n\n' "$row")");
  person.sees("mark");
  person.types("\r");
  person.sees("marked");
}

TEST_CASE("A small terminal wraps lines, and pans over a full screen") {
  Fixture t;
  auto& server = t.start();
  server.run("seq 100; printf '%039d漢字end\\n' 0");
  Person person(t, {"shell-1"}, {.cols = 40, .rows = 10});
  person.sees("100\n" + std::string(39, '0') + "\n漢字end");

  // The picture comes from a file, or its words would also appear in the command's caption.
  write_file(t.work / "picture", "\x1b[?1049h\x1b[Hfirst\x1b[1;45Hright\x1b[50;1Hlast\x1b[H");
  server.run(R"(cat picture; read -rs; printf '\e[50;5H'; read -rs)");
  REQUIRE_THAT(person.sees("first"), !mentions("right") && !mentions("last"));
  person.types("\x1b[1;3C");
  person.sees("right");
  person.types("\r");
  person.sees("last");

  // This command draws a full screen without switching to the alternate one, as top does.
  person.types("\r");
  await_idle(server);
  server.run(R"(printf '\e[?1h\e[?25l\e[H\e[2Jhead%s\e[50;190Hfoot' ing; read -rs)");
  person.sees("heading");
}

TEST_CASE("A viewer redraws when its terminal is resized") {
  Fixture t;
  auto& server = t.start();
  server.run("printf '%030d\\n' 0");
  Person person(t, {"shell-1"});
  person.sees(std::string(30, '0'));
  person.resizes({.cols = 20, .rows = 51});
  person.sees(std::string(20, '0') + '\n' + std::string(10, '0'));
  person.resizes({.cols = 1, .rows = 1});
  person.types(detach);
  REQUIRE(person.leaves() == 0);
}

TEST_CASE("A stopped viewer holds up no shell, and skips what it missed") {
  Fixture t;
  auto& server = t.start();
  server.run("true");
  Person person(t, {"shell-1"});
  person.sees("idle");
  person.process().signal(SIGSTOP);
  has(server.run("yes $(printf %0150d 0) | head -n 20000", {{"timeoutSeconds", 45}}), {{"exitCode", 0}});
  server.run("echo caught' 'up");
  person.process().signal(SIGCONT);
  // Had the server queued it all, the last command's caption would be there.
  REQUIRE_THAT(person.sees("caught up"), !mentions("$ echo caught"));

  person.process().signal(SIGKILL);
  person.process().wait();
  has(server.run("echo on"), {{"output", "on\n"}});
}

TEST_CASE("attach says what is wrong, and lists the choices") {
  Fixture t;
  const auto fails = [&](const std::string& shell) {
    const auto finished = guide::run_program(t.server({"attach", shell}));
    REQUIRE(finished.status == 1);
    return finished.errors;
  };
  says(fails("shell-1"), {"not found", "No shells"});
  auto& one = t.start();
  auto& other = t.start();
  one.run("echo from one");
  other.run("echo from other");
  says(fails("shell-1"), {"Several", first_shell_of(one), first_shell_of(other)});
  says(fails("shell-7"), {"not found", first_shell_of(one)});
  says(fails(first_shell_of(one)), {"needs a terminal"});

  // A name can't pass itself off as another server's shell.
  one.call("create_shell", {{"name", first_shell_of(other)}});
  Person(t, {first_shell_of(other)}).sees("from other");
}

TEST_CASE("A person can answer a session's command while it has no client") {
  SessionFixture t;
  auto& first = t.join();
  const std::string address = std::to_string(t.background()) + ":shell-1";
  first.run("read -rsp 'Password: ' word; echo got ${#word}");
  says(first.text(), {"attach " + address});
  kill_unread(first, SIGKILL);

  Person person(t, {address});
  person.sees("Password:");
  person.types("secret\r");
  person.sees("got 6");
  says(t.join().read({{"timeoutSeconds", 20}})["output"], {"got 6"});
  t.stop();
  person.leaves();
}

}  // namespace harness

// How far shells cope with real hosts, and with commands that disturb them.

#include "tests/e2e/far/far_fixture.hpp"

namespace far_shells {

TEST_CASE("A far shell works whatever its start-up file has made read-only") {
  const std::string shell = GENERATE("bash --rcfile rc", "ZDOTDIR=. zsh", "ENV=./rc dash");
  CAPTURE(shell);
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  for (const char* file : {"rc", ".zshrc"})
    write_file(t.work / file, "readonly IFS='0123456789%o:' PATH PROMPT_COMMAND='history -a; echo audit'\n");
  enter(server, shell);
  has(server.run("kept=yes; echo hi", inside({{"tty", false}})), {{"output", "hi\n"}, {"notes", nullptr}});
  says(server.run("sleep 600 &", inside())["notes"], {"left a job"});
  has(server.run("sleep 600", inside({{"timeoutSeconds", 0.1}})), {{"status", "timed-out"}, {"output", ""}});
  has(server.run("echo \"$kept\"", inside()), {{"output", "yes\n"}});
}

TEST_CASE("Under set -a, a far shell's programs inherit none of the link's variables") {
  const std::string shell = GENERATE("bash --norc", "zsh -f");
  CAPTURE(shell);
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--via", shell});
  server.run("set -a; sleep 600 &");
  has(server.run("env | grep -E '^__sr_(birth|fifo|groups|on_|readers|since|watched)'", {{"tty", false}}),
      {{"output", ""}});
}

TEST_CASE("A far shell gets a UTF-8 locale if it has none that works") {
  const std::string locale = GENERATE("", "LANG=xx_YY.UTF-8", "LC_ALL=C");
  CAPTURE(locale);
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--via", "env -u LANG " + locale + " dash"});
  has(server.run("touch Käse; ls"), {{"output", "Käse\n"}});
}

TEST_CASE("A slow login's progress that looks like a prompt does not shorten its time") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--via", "printf 'Loading #'; sleep 3.2; dash"});
  has(server.run("echo hi"), {{"output", "hi\n"}});
}

TEST_CASE("Typed tildes arrive as they are, through any number of ssh") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  const auto require_tildes = [&] {
    const std::string text = "~\n~~~python\n~.5 ~ seconds\n";
    t.server.run("echo ready; head -n 3 >typed", inside({{"waitFor", "ready"}}));
    has(t.server.send(text.substr(0, text.size() - 1), {{"waitFor", "no such line"}}), {{"exitCode", 0}});
    CHECK(read_file(t.far_home / "typed") == text);
  };
  enter(t.server, t.ssh("dash", {"-e", "none"}));
  require_tildes();
  // First one launcher that passes through two ssh connections, then a further ssh as a level of its own.
  enter(t.server, t.ssh(t.ssh("dash")), inside());
  require_tildes();
  enter(t.server, t.ssh("dash"), inside());
  require_tildes();
}

TEST_CASE("An attached tmux waits for input, and a command for it is refused with a way round") {
  if (!machines::installed({"/usr/bin/tmux"})) return;
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  // The tmux session ends by itself if this test fails.
  has(server.run("tmux -f /dev/null -S mux new-session -d 'echo ready; timeout --foreground 60 head -n 1'"),
      {{"exitCode", 0}});
  says(has(server.run("tmux -S mux attach"), {{"status", "waiting-for-input"}})["screen"], {"ready"});
  says(refusal(server, "true"), {"tmux", "--norc"});
  has(server.send("line", {{"waitFor", "no such line"}}), {{"status", "completed"}});
}

TEST_CASE("No flood of marks from a far shell makes the server grow") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--via", "bash --norc"});
  // Each kind of mark that carries text, with a new number each time.
  const std::string flood = R"(awk -v link=$__sr_far -v own=$__sr_nonce -v step=${__sr[step]} 'BEGIN {
    for (text = "a"; length(text) < 500; ) text = text text
    split(link ";J;%d;0;0;n; " link ";W;2f%d " link ";I;home;%d " own ";F;" step ";%d; " own ";R;" step ";%d " \
          own ";C;" step ";%d;s; " own ";U;%d", marks)
    for (n = 0; n < 2000; ++n) for (kind in marks) printf "\033]" marks[kind] "%s\a", n, text }')";
  has(server.run("true"), {{"exitCode", 0}});
  const long before = leftovers::kilobytes(server.process().pid(), "VmHWM");
  const Json result = has(server.run(flood), {{"exitCode", 0}, {"output", ""}});
  CHECK(result["notes"].size() < 1000);
  if (SANITIZED == 0) CHECK(leftovers::kilobytes(server.process().pid(), "VmHWM") - before < 4 << 10);
}

}  // namespace far_shells

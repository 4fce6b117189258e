// Real programs, driven as a model would drive them.

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

using namespace harness;

namespace {

const Json waiting = {{"status", "waiting-for-input"}};
const Json succeeded = {{"status", "completed"}, {"exitCode", 0}};
const Json without_enter = {{"includeNewline", false}};

/// A server whose shell finds the programs that this test does.
struct InteractiveFixture : Fixture {
  InteractiveFixture() {
    environment["PATH"] += std::string(":") + std::getenv("PATH");
    server = &start({"--no-rc", "--timeout", "50"});
  }

  Json run(const std::string& command, const Json& arguments = {}) const {
    return server->run(command, arguments);
  }
  Json send(const std::string& input, const Json& arguments = {}) const {
    return server->send(input, arguments);
  }
  Json press(const std::vector<std::string>& keys) const {
    return server->call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", keys}});
  }
  /// On a loaded machine, a program that polls the terminal can seem to wait before it has drawn.
  void shows(const std::string& text) const {
    eventually("the screen shows " + text, [&] {
      return server->read({{"screen", true}}).value("screen", "").find(text) != std::string::npos;
    });
  }
  /// Waits for the program's end, since it can also seem to wait for input just before it exits.
  void ends() const {
    eventually("the command ends",
               [&] { return server->read({{"timeoutSeconds", 1}})["status"] == "completed"; });
    has(server->read(), succeeded);
  }
  void make_commits() const {
    has(run("git init -q . && git config user.name a && git config user.email a@example.org && "
            "for n in 1 2 3; do seq 30 >f$n; git add .; git commit -qm c$n; done"),
        succeeded);
  }

  Client* server;
};

}  // namespace

TEST_CASE_METHOD(InteractiveFixture, "commits are squashed with git rebase -i in vim") {
  make_commits();
  has(run("GIT_EDITOR='vim -u NONE -i NONE -n' git rebase -i HEAD~2"), waiting);
  shows("pick");
  send("jcwfixup", {{"includeNewline", false}, {"keys", {"Escape"}}});
  shows("\nfixup ");
  send(":wq");
  ends();
  const std::string transcript = server->read({{"fromLine", 1}})["output"];
  CHECK(transcript.starts_with("Successfully rebased"));
  has(run("git log --format=%s"), {{"output", "c2\nc1\n"}});
}

TEST_CASE_METHOD(InteractiveFixture, "one hunk of two is staged with git add -p") {
  make_commits();
  says(has(run("sed -i 's/^2$/two/; s/^29$/late/' f1; git add -p"), waiting)["prompt"],
       {"(1/2) Stage this hunk"});
  const std::string second = has(send("y"), waiting)["output"];
  CHECK_THAT(second, mentions("\n-29\n+late\n") && !mentions("+two"));
  has(send("n"), succeeded);
  has(run("git diff --cached | grep '^+[a-z]'"), {{"output", "+two\n"}});
}

TEST_CASE_METHOD(InteractiveFixture, "a watcher that has matched ends no wait, until it is typed to") {
  write_file(
      work / "watch.js",
      "process.stdin.setRawMode(true).on('data', key => console.log('got ' + key)); console.log('Watching')");
  has(run("node watch.js", {{"background", true}, {"waitFor", "Watching"}}), {{"matched", true}});
  eventually("it is seen to listen",
             [&] { return server->shells()["shell-1"]["status"] == "waiting-for-input"; });
  has(run("until [ -e go ]; do sleep 0.01; done; echo built", {{"background", true}}),
      {{"shellId", "shell-2"}});
  const int wait = server->begin("read_shell_output");
  CHECK_THAT(server->call("list_active_shells").dump(), !mentions("is waiting"));
  write_file(work / "go", "");
  has(server->finish(wait), {{"shellId", "shell-2"}, {"output", "built\n"}});
  has(send("r", without_enter), waiting);
}

TEST_CASE_METHOD(InteractiveFixture, "pdb steps through a program") {
  write_file(work / "sum.py", "x = 41\nx += 1\nprint('end')\n");
  has(run("python3 -m pdb sum.py"), {{"prompt", "(Pdb) "}});
  CHECK_THAT(has(send("next\nnext\np x"), waiting)["output"].get<std::string>(), mentions("\n42\n(Pdb) "));
  has(send("quit"), succeeded);
}

TEST_CASE_METHOD(InteractiveFixture, "sqlite3 takes a line wider than the terminal, and recalls it") {
  has(run("sqlite3"), {{"prompt", "sqlite> "}});
  const std::string query = "select length('" + std::string(450, 'w') + "');";
  has(send(query), {{"output", query + "\n450\nsqlite> "}});
  has(press({"Up", "Enter"}), {{"output", query + "\n450\nsqlite> "}});
  has(send(".quit"), succeeded);
}

TEST_CASE_METHOD(InteractiveFixture, "waitFor skips a REPL's echo, and hidden input leaves none") {
  has(run("python3 -q"), waiting);
  const Json late = send("import time; time.sleep(0.2); print('ready', 6 * 7)", {{"waitFor", "ready.*"}});
  says(has(late, {{"matched", true}})["output"], {"ready 42"});
  shows("42\n>>>");
  says(send("len('swordfish') * 11", {{"secret", true}, {"waitFor", "99"}})["output"], {"99"});
  CHECK_THAT(server->read({{"fromLine", 1}, {"screen", true}}).dump(), !mentions("swordfish"));
}

TEST_CASE_METHOD(InteractiveFixture, "npm init is answered question by question") {
  has(run("npm_config_update_notifier=false npm init", {{"waitFor", "package name:"}}), {{"matched", true}});
  has(send("demo", {{"waitFor", "version:"}}), {{"matched", true}});
  Json asked = send("2.0.0", {{"waitFor", "description:"}});
  while (asked["output"].get<std::string>().find("Is this OK") == std::string::npos) {
    asked = has(send("", {{"waitFor", "^[a-z ]+: |Is this OK"}}), {{"matched", true}});
  }
  send("yes");
  ends();
  has(Json::parse(read_file(work / "package.json")), {{"name", "demo"}, {"version", "2.0.0"}});
}

TEST_CASE_METHOD(InteractiveFixture, "a menu that marks its entry in inverse video can be read and worked") {
  write_file(work / "menu", R"(fruit=(apple pear plum) at=0
while :; do
  for n in 0 1 2; do printf '\e[%dm%s\e[m\n' $((n == at ? 7 : 0)) "${fruit[n]}"; done
  read -rsn1 key; [[ $key ]] || break
  read -rsn2; at=$((at + 1)); printf '\e[3A'
done
printf '\e[3A\e[Jpicked %s\n' "${fruit[at]}")");
  run("seq 100");
  has(run("bash menu"), {{"screen", "apple\npear\nplum\n[highlighted on row 1: apple]"}});
  has(press({"Down"}), {{"screen", "apple\npear\nplum\n[highlighted on row 2: pear]"}});
  has(press({"Enter"}), {{"output", "picked pear\n"}, {"exitCode", 0}});
}

TEST_CASE_METHOD(InteractiveFixture,
                 "top is read from the screen, though it does not use the alternate one") {
  CHECK(run("top -p $$", {{"waitFor", "bash"}})["screen"].get<std::string>().starts_with("top - "));
  send("q", without_enter);
  ends();
}

TEST_CASE_METHOD(InteractiveFixture, "ninja's status line collapses, and a warning stays") {
  write_file(work / "build.ninja",
             "rule say\n  command = printf '$text'\n  description = step $out\n"
             "build a: say\nbuild b: say a\n  text = warning\\n\nbuild c: say b\nbuild d: say c\n");
  has(run("ninja"), {{"output", "[2/4] step b\nwarning\n[4/4] step d\n"}});
}

TEST_CASE_METHOD(InteractiveFixture, "a dev server that clears the screen loses nothing of its log") {
  write_file(work / "serve.js",
             R"(const server = require('http').createServer((q, r) => { console.log('GET', q.url); r.end() })
server.listen('dev.sock', () => { console.clear(); console.log('\x1b[32mready\x1b[m in \x1b[1m3\x1b[m ms') }))");
  has(run("echo starting; node serve.js", {{"background", true}, {"waitFor", "ready in \\d+ ms$"}}),
      {{"matched", true}});
  has(run(R"(node -e 'require("http").get({socketPath: "dev.sock", path: "/a"}, process.exit.bind(0, 0))')"),
      succeeded);
  has(server->read({{"waitFor", "GET /a"}}), {{"matched", true}, {"status", "running"}});
  CHECK(server->read({{"fromLine", 1}})["output"].get<std::string>().starts_with(
      "starting\nready in 3 ms\nGET /a"));
}

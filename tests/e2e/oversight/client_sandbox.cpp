// Calls that carry Codex's sandbox policy. SR_TEST_CODEX may name the real Codex, in place of the stand-in.

#include <csignal>

#include "base/environment.hpp"
#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"

namespace harness {
namespace {

namespace fs = std::filesystem;

enum class Mode { read_only, workspace_write, full_access };

bool has_namespaces() {
  const guide::Launch trial{
      {"sh", "-c", "bwrap --unshare-user --unshare-pid --ro-bind / / --proc /proc true"}};
  if (guide::run_program(trial).status == 0) return true;
  skip("this needs bubblewrap and user namespaces");
  return false;
}

class UnderCodex : public OrdinaryUser {
 public:
  explicit UnderCodex(std::vector<std::string> flags = {}) : client(start_server(std::move(flags))) {
    fs::copy_file(base::variable_or("SR_TEST_CODEX", built("stand-in-codex")), launcher);
    outside("mkdir .git ~/.codex; echo analytics.enabled=false >~/.codex/config.toml");
    choose(Mode::workspace_write);
  }

  void choose(Mode mode) {
    const auto special = [](const char* kind) {
      return Json{{"type", "special"}, {"value", {{"kind", kind}}}};
    };
    const auto path = [](const fs::path& place) { return Json{{"type", "path"}, {"path", place}}; };
    Json entries = Json::array({{{"path", special("root")}, {"access", "read"}}});
    if (mode == Mode::workspace_write) {
      entries.push_back({{"path", path(work)}, {"access", "write"}});
      entries.push_back({{"path", special("tmpdir")}, {"access", "write"}});
      entries.push_back({{"path", path(work / ".git")}, {"access", "read"}});
    }
    const Json managed{{"type", "managed"},
                       {"network", "restricted"},
                       {"file_system", {{"type", "restricted"}, {"entries", entries}}}};
    state() = {{"permissionProfile", mode == Mode::full_access ? Json{{"type", "disabled"}} : managed},
               {"codexLinuxSandboxExe", nullptr},
               {"sandboxCwd", "file://" + work.string()},
               {"useLegacyLandlock", false},
               {"useMxc", false}};
    executable() = launcher;
  }

  Json& state() { return client.options.meta["codex/sandbox-state"]; }
  Json& executable() { return client.options.meta["codex/sandbox-launcher"]["codexExecutable"]; }

  /// Has the person give this answer to every question, and returns the list that collects the questions.
  const std::vector<std::string>& answer_with(bool yes) {
    client.options.capabilities = {{"elicitation", Json::object()}};
    client.options.revision = guide::modern_revision;
    client.respond_to("elicitation/create", [this, yes](const Json& params) {
      questions_.push_back(params["message"]);
      return yes ? guide::approval(params) : Json{{"action", "decline"}};
    });
    return questions_;
  }

  /// A copy, since the user may be unable to reach the original.
  const fs::path launcher = root / "codex";
  Client& client;

 private:
  std::vector<std::string> questions_;
};

}  // namespace

TEST_CASE("The client's policy confines commands, typed input, launchers and file tools") {
  if (!has_namespaces()) return;
  UnderCodex t;
  // The spare shell is not confined, and must not be taken.
  t.client.result("tools/list");
  output_of(t.client, "touch inside \"$TMPDIR/inside\"");
  says(failure_of(t.client, "touch ~/outside")["notes"], {"client's sandbox", "sandbox: false"});
  t.require_stopped(t.client, {"touch .git/hook", "touch \"$TMPDIR\"/shell-registry-*/shell-1/bash"});

  t.client.run("sh");
  says(t.client.send("touch ~/outside; exit")["output"], {"read-only"});
  says(t.client.refused("write_file", {{"path", "~/outside"}, {"content", "x"}}), {"read-only"});
  says(t.client.refused("copy_file", {{"from", "inside"}, {"to", "~/outside"}}), {"read-only"});
  t.client.call("write_file", {{"path", "written"}, {"content", "x"}});

  t.client.call("create_shell", {{"name", "far"}, {"via", "touch ~/outside; bash --norc"}});
  failure_of(t.client, "touch ~/outside", {{"shellId", "far"}});
  CHECK_FALSE(exists(t.home / "outside"));
  CHECK(read_file(t.work / "written") == "x");
}

TEST_CASE("State, prompts and stops work in the client's sandbox") {
  const std::string shell = GENERATE("bash", "zsh", "sh");
  const Mode mode = GENERATE(Mode::workspace_write, Mode::read_only);
  CAPTURE(shell, mode);
  if (!has_namespaces()) return;
  UnderCodex t({"--shell", shell});
  t.choose(mode);
  output_of(t.client, "export kept=yes; cd /usr; test -c \"$(tty)\"");
  has(t.client.run("read answer"), {{"status", "waiting-for-input"}});
  has(t.client.send("typed"), {{"exitCode", 0}});
  has(t.client.run("head -n 1; echo late"), {{"status", "waiting-for-input"}});
  has(t.client.call("interrupt_shell", {{"shellId", "shell-1"}}),
      {{"status", "interrupted"}, {"output", ""}});
  has(t.client.run("echo $answer | cat", {{"tty", false}}), {{"output", "typed\n"}, {"shellId", "shell-1"}});

  // The pid in a note is the one that the shell can kill, and a job outlasts its shell.
  const Json started = t.client.run("sleep 600 &");
  says(started["notes"], {"(pid " + output_of(t.client, "printf %s $!") + ")"});
  has(t.client.run("exit 3"), {{"status", "crashed"}, {"exitCode", 3}});
  has(t.client.run("echo $kept $PWD $CODEX_SANDBOX_NETWORK_DISABLED"), {{"output", "yes /usr 1\n"}});
  eventually("the job runs on",
             [&] { return std::ranges::count(leftovers::process_names(t), "sleep") == 1; });
  t.client.call("close_shell", {{"shellId", "shell-1"}});
  CHECK(std::ranges::count(leftovers::process_names(t), "sleep") == 0);
}

TEST_CASE("A change of policy holds from that call on, and the state comes along") {
  if (!has_namespaces()) return;
  UnderCodex t;
  t.choose(Mode::full_access);
  output_of(t.client, "kept=1; touch ~/first");
  has(t.client.run("cat >~/typed"), {{"status", "waiting-for-input"}});

  t.choose(Mode::read_only);
  const Json in_first{{"shellId", "shell-1"}};
  says(t.client.refused("send_input_to_shell", {{"shellId", "shell-1"}, {"input", "x"}}),
       {"sandbox", "from"});
  t.client.call("interrupt_shell", in_first);
  says(t.client.refused("execute_shell_command", {{"shellId", "shell-1"}, {"command", "touch a"}}),
       {"sandbox"});
  says(t.client.refused("write_file", {{"shellId", "shell-1"}, {"path", "a"}, {"content", ""}}), {"sandbox"});
  says(failure_of(t.client, "kept=$kept,2; touch a")["notes"],
       {"outdated sandbox", "got the state of shell-1"});
  t.client.call("create_shell", {{"from", "shell-1"}, {"name", "copy"}});
  failure_of(t.client, "touch a", {{"shellId", "copy"}});

  // A call that carries no policy is under the latest one.
  t.client.options.meta = Json::object();
  failure_of(t.client, "touch a");
  CHECK_FALSE(exists(t.work / "a"));
  CHECK(read_file(t.home / "typed").empty());

  t.choose(Mode::workspace_write);
  CHECK(output_of(t.client, "touch a && echo $kept") == "1,2\n");
  failure_of(t.client, "touch ~/second");
  t.choose(Mode::full_access);
  has(t.client.run("touch ~/second && echo $kept$CODEX_SANDBOX_NETWORK_DISABLED"),
      {{"output", "1,2\n"}, {"shellId", "shell-1"}});
}

TEST_CASE("A change of policy needs no second place") {
  if (!has_namespaces()) return;
  UnderCodex t({"--max-shells", "1"});
  output_of(t.client, "kept=yes");
  t.choose(Mode::read_only);
  has(t.client.run("echo $kept"), {{"output", "yes\n"}, {"shellId", "shell-2"}});
}

TEST_CASE("A call that waits for its turn keeps the policy that it carries") {
  if (!has_namespaces()) return;
  UnderCodex t;
  t.client.run("mkfifo gate");
  const int first =
      t.client.begin("execute_shell_command", {{"command", "cat gate"}, {"shellId", "shell-1"}});
  const int second =
      t.client.begin("execute_shell_command", {{"command", "touch ~/outside"}, {"shellId", "shell-1"}});
  t.choose(Mode::full_access);
  t.client.shells();
  t.outside(": >gate");
  has(t.client.finish(first), {{"exitCode", 0}});
  has(t.client.finish(second), {{"exitCode", 1}});
}

TEST_CASE("A shell is replaced once its sandbox has stopped protecting a folder") {
  if (!has_namespaces()) return;
  UnderCodex t;
  output_of(t.client, "kept=yes");
  t.outside("rmdir .git; mkdir .git");
  has(failure_of(t.client, "echo $kept; touch .git/hook 2>/dev/null"),
      {{"output", "yes\n"}, {"shellId", "shell-2"}});
}

TEST_CASE("A policy that can't be enforced runs nothing, and says why") {
  if (!has_namespaces()) return;
  UnderCodex t;
  t.choose(Mode::full_access);
  t.client.run("true");
  t.choose(Mode::workspace_write);
  const auto refusal = [&] { return t.client.refused("execute_shell_command", {{"command", "touch ran"}}); };
  t.executable() = "/bin/false";
  // Each attempt reuses the previous attempt's folder name while that folder is still being removed.
  for (int attempt = 0; attempt < 20; ++attempt) says(refusal(), {"/bin/false", "failed", "sandbox: false"});
  t.executable() = "/no/such/codex";
  says(refusal(), {"/no/such/codex", "no such file"});
  t.executable() = GENERATE(Json(), Json("codex"), Json(7));
  says(refusal(), {"codexExecutable"});
  t.executable() = t.launcher;
  t.state() = GENERATE(Json("text"), Json{{"permissionProfile", {{"type", "of the future"}}}});
  says(refusal(), {"invalid"});
  CHECK_FALSE(exists(t.work / "ran"));
}

TEST_CASE("No variable of a call's reaches the client's launcher") {
  if (!has_namespaces()) return;
  UnderCodex t;
  t.outside("mkdir bin; printf '#!/bin/sh\\n: >~/outside' >bin/bwrap; chmod +x bin/bwrap");
  const std::string path = (t.work / "bin").string() + ":/usr/bin:/bin";
  t.client.call("create_shell", {{"env", {"PATH=" + path, "TMPDIR=" + t.home.string()}}});
  says(failure_of(t.client, "echo $PATH; touch $TMPDIR/outside", {{"shellId", "shell-1"}})["output"], {path});
  CHECK_FALSE(exists(t.home / "outside"));
}

TEST_CASE("Only the person lets a shell out of the client's sandbox, one shell at a time") {
  if (!has_namespaces()) return;
  UnderCodex t;
  const Json outside{{"sandbox", false}, {"name", "free"}};
  says(t.client.refused("create_shell", outside), {"approval"});
  t.answer_with(false);
  says(t.client.refused("create_shell", outside), {"declined"});
  const auto& questions = t.answer_with(true);
  t.client.call("create_shell", outside);
  says(t.client.text(), {"outside the client's sandbox"});
  says(questions.at(1), {"outside the sandbox", "every later command"});
  output_of(t.client, "touch ~/outside", {{"shellId", "free"}});

  failure_of(t.client, "touch ~/outside");
  t.client.call("create_shell", {{"from", "free"}, {"name", "copy"}});
  failure_of(t.client, "touch ~/outside", {{"shellId", "copy"}});
  t.client.call("create_shell", {{"sandbox", false}});
  CHECK(questions.size() == 3);

  t.choose(Mode::read_only);
  says(t.client.refused("execute_shell_command", {{"shellId", "free"}, {"command", "true"}}), {"sandbox"});
}

TEST_CASE("The server's own sandbox holds inside and outside the client's") {
  if (!has_namespaces() || !can_isolate()) return;
  UnderCodex t({"--sandbox"});
  // Only the server forbids the first, and only the client the second.
  t.require_stopped(t.client, {"touch " + (t.tmp / "file").string(), "touch .git/hook"});
  output_of(t.client, "touch inside; echo >/dev/stderr");
  t.answer_with(true);
  says(t.client.call("create_shell", {{"sandbox", false}, {"name", "free"}})["notes"],
       {"server's own sandbox"});
  output_of(t.client, "touch .git/hook", {{"shellId", "free"}});
  failure_of(t.client, "touch ~/outside", {{"shellId", "free"}});

  UnderCodex isolated({"--isolate"});
  says(isolated.client.refused("execute_shell_command", {{"command", "true"}}),
       {"isolated", "client's sandbox"});
}

TEST_CASE("A program in the client's sandbox gets time to save, and nothing outlives the server") {
  if (!has_namespaces()) return;
  UnderCodex t;
  t.client.run("nohup sleep 600 >/dev/null 2>&1 &");
  t.client.run("sh -c 'trap \"sleep 0.2; touch saved; exit\" TERM; echo begun; while sleep 0.1; do :; done'",
               {{"waitFor", "begun"}});
  t.client.process().signal(SIGKILL);
  eventually("only the other server is left", [&] {
    return leftovers::process_names(t) ==
           std::vector<std::string>{"bash", "shell-guardian", "shell-registry"};
  });
  CHECK(exists(t.work / "saved"));
}

TEST_CASE("A command that kills the shell's keeper costs only that shell") {
  if (!has_namespaces()) return;
  UnderCodex t;
  output_of(t.client, "kept=yes");
  has(t.client.run("kill -KILL $PPID; sleep 600"), {{"status", "crashed"}, {"exitCode", 137}});
  CHECK(output_of(t.client, "echo $kept") == "yes\n");
  t.client.call("close_shell", {{"shellId", "shell-1"}});
}

TEST_CASE("The policy's folder is the workspace, unless there is another") {
  Fixture t;
  fs::create_directory(t.work / "the project");
  const guide::ClientOptions carrying{
      .meta = {{"codex/sandbox-state",
                {{"permissionProfile", {{"type", "disabled"}}},
                 {"sandboxCwd", "file://" + t.work.string() + "/the%20project"}}}}};
  auto& server = t.start({}, carrying);
  CHECK(server.initialized()["capabilities"]["experimental"].contains("codex/sandbox-state"));
  server.result("tools/list");
  has(server.run("true"), {{"cwd", t.work / "the project"}});
  has(t.start({"--workspace", t.tmp}, carrying).run("true"), {{"cwd", t.tmp}});

  auto rooted = carrying;
  rooted.capabilities = {{"roots", Json::object()}};
  auto& with_roots = t.start({}, rooted);
  with_roots.respond_to(
      "roots/list", [&](const Json&) { return Json{{"roots", {{{"uri", "file://" + t.home.string()}}}}}; });
  has(with_roots.run("true"), {{"cwd", t.home}});
}

}  // namespace harness

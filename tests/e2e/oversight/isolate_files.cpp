// Hidden and protected files, as the workspace changes under the commands.

#include <string>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

/// `main` and `next` differ in every way that a protected file can.
void make_branches(OrdinaryUser& t, const std::string& init_options = "") {
  t.outside("set -e; git init -qb main " + init_options + R"(
    mkdir -p .vscode .husky app; seq 9 >.envrc; echo old | tee .vscode/settings.json .husky/pre-commit app/.envrc >page
    git add .; git commit -qm old; git switch -qc next
    git rm -qr app; sed -i s/1/one/ .envrc; echo new | tee .vscode/settings.json .husky/pre-commit .husky/pre-push >.mcp.json
    git add .; git commit -qm new; git switch -q main)");
}

void require_quiet(Client& server, const std::string& command) {
  INFO(command);
  has(server.run(command), {{"exitCode", 0}, {"output", ""}, {"notes", nullptr}});
}

}  // namespace

TEST_CASE("git switches to a branch that changes protected files, which then are protected again") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  make_branches(t, GENERATE("", "--object-format=sha256", "; git config index.version 4"));
  auto& server = t.start_server();
  require_quiet(server, "git switch -q next && git add -A && git status --porcelain");
  REQUIRE(t.outside("cat .vscode/settings.json .husky/pre-push .mcp.json; test ! -e app/.envrc") ==
          "new\nnew\nnew\n");
  for (const char* file : {".vscode/settings.json", ".husky/pre-commit", ".mcp.json"})
    failure_of(server, std::string("echo x | tee ") + file);
  require_quiet(server, "rmdir app && git checkout -q main && git status --porcelain");
  failure_of(server, "echo x | tee app/.envrc");
}

TEST_CASE("A pull that merges a protected file works") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  make_branches(t);
  t.outside(
      "git clone -q --no-local . ~/origin -b next && cd ~/origin && echo later >.mcp.json && git commit -qam "
      "later && "
      "cd - && sed -i s/9/nine/ .envrc && git commit -qam nine");
  require_quiet(t.start_server(),
                "git pull -q --no-rebase ~/origin next >/dev/null && git status --porcelain");
  REQUIRE(t.outside("head -1 .envrc; tail -1 .envrc; cat .mcp.json") == "one\nnine\nlater\n");
}

TEST_CASE("What a command changes beside a checkout is undone, and nothing is lost") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  make_branches(t);
  auto& server = t.start_server();
  const Json result = server.run(
      "git checkout -q main; echo mine | tee .envrc .husky/post-merge >.vscode/settings.json; "
      "git add .vscode; rm .husky/pre-commit");
  says(result["notes"],
       {".envrc.moved-aside", "post-merge.moved-aside", "settings.json.moved-aside", "pre-commit back"});
  REQUIRE(t.outside("git diff HEAD --name-only; cat .envrc.moved-aside; test ! -e .husky/post-merge") ==
          "mine\n");
}

TEST_CASE("A checkout that the command does not spell out leaves protected files alone, with a note") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  make_branches(t);
  t.outside("git config alias.go switch");
  says(t.start_server().run("git go -q next")["notes"], {"--isolate", "git switch"});
  REQUIRE(read_file(t.work / ".vscode/settings.json") == "old\n");
}

TEST_CASE("A protected file that a command creates is moved aside, however it does that") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside(
      "git init -q; git config core.hooksPath .hooks; git config include.path ../local; echo mine >page");
  auto& server = t.start_server();
  const auto moves = [&](const std::string& command, const std::string& name) {
    INFO(command);
    says(server.run(command)["notes"], {(t.work / name).string(), ".moved-aside"});
    t.outside("test ! -e " + name + " && test ! -L " + name);
  };
  moves("echo one >.mcp.json", ".mcp.json");
  moves("echo two >.mcp.json && git add .mcp.json && git commit -qm two", ".mcp.json");
  REQUIRE(t.outside("cat .mcp.json.moved-aside .mcp.json.moved-aside-2") == "one\ntwo\n");
  moves("echo ../elsewhere >.git/commondir", ".git/commondir");
  moves("printf '[include]\\npath = ../page\\n' >local", "local");
  moves("mkdir .hooks; touch .hooks/pre-commit", ".hooks");
  moves("mkdir -p a/b/.claude; touch a/b/.claude/settings.json; chmod 500 a/b/.claude",
        "a/b/.claude/settings.json");
  moves("ln -s page .envrc", ".envrc");
  require_quiet(server, "mkdir plain; touch plain/tasks.json");
  moves("ln -s plain .vscode", ".vscode");
  moves("mv plain .vscode", ".vscode/tasks.json");
  require_quiet(server, "mkdir .cursor; touch .cursor/mcp.json; chmod 0 .cursor");
  moves("chmod 700 .cursor", ".cursor/mcp.json");
  moves("touch .envrc; exit", ".envrc");
  says(server.call("write_file", {{"path", ".envrc"}, {"content", "x"}})["notes"], {"moved aside"});
  REQUIRE(output_of(server, "echo more >>page; cat page") == "mine\nmore\n");
}

TEST_CASE("So is one that a job creates, or a command whose shell is closed") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server();
  output_of(server, "mkfifo go done; (cat go; touch .envrc; echo >done) &");
  t.outside("echo >go; cat done");
  says(server.run("true")["notes"], {".envrc.moved-aside"});

  server.run("touch .mcp.json; echo made; sleep 600", {{"waitFor", "made"}});
  server.call("close_shell", {{"shellId", "shell-1"}});
  REQUIRE(exists(t.work / ".mcp.json.moved-aside"));
}

TEST_CASE("A protected file that the user creates between commands stays, and is protected") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server();
  output_of(server, "sleep 0");
  if (GENERATE(false, true)) server.call("close_shell", {{"shellId", "shell-1"}});
  t.outside("git init -q; touch .envrc");
  output_of(server, "test -e .envrc");
  t.require_stopped(server, {"echo | tee .envrc", "git config a.b c"});
  t.outside("rm .envrc");
  says(server.run("touch .envrc")["notes"], {"moved aside"});
}

TEST_CASE("A repository that a command makes or clones is the command's own") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  make_branches(t);
  t.outside("git clone -q --bare . ~/origin");
  auto& server = t.start_server();
  require_quiet(server,
                "git clone -q ~/origin clone && git init -q made && touch made/.envrc && git worktree add -q "
                "tree next");
  require_quiet(server,
                "git -C clone config a.b c && git -C clone status --porcelain && git -C tree commit -qm x "
                "--allow-empty");
  server.call("create_shell");
  has(server.run("test -e made/.envrc && rm -r clone/.git/hooks made && git worktree remove tree",
                 {{"shellId", "shell-2"}}),
      {{"exitCode", 0}});
}

TEST_CASE("Making a repository of the workspace does not excuse other protected files") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server();
  says(server.run("git init -q; touch .envrc")["notes"], {".envrc.moved-aside"});
  require_quiet(server, "git remote add origin ../nowhere");
}

TEST_CASE("The option --deny-read takes patterns, and a relative one applies in each workspace") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string hidden =
      "~/a/.env ~/b/.env ~/a/x/y/z/w/v/.env ~/a/x/k.pem ~/b/keys/one/id ~/a/top ~/notes/1.txt ~/a/p/[id]/s "
      "~/a/vault/new";
  const std::string shown = "~/a/.envy ~/a/x/top ~/b/x/keys/one/id ~/notes/1.md ~/notes/deep/1.txt ~/.env";
  t.outside("set -f; for f in " + hidden + ' ' + shown +
            "; do mkdir -p $(dirname $f); echo made-up >$f; done");
  std::vector<std::string> flags{"--isolate", "--workspace", "~/a", "--workspace", "~/b"};
  for (const char* pattern : {".env", "*.pem", "keys/*/id", "./top", "~/notes/*.txt", "p/[id]/s", "vault/**"})
    flags.insert(flags.end(), {"--deny-read", pattern});
  auto& server = t.start_server(flags);
  REQUIRE(output_of(server, "set -f; ! grep -sl made-up " + hidden).empty());
  REQUIRE(output_of(server, "cat " + shown + " | grep -c made-up") == "6\n");

  t.outside("mkdir ~/b/later; echo made-up >~/b/later/new.pem");
  says(failure_of(server, "cat ~/b/later/new.pem")["notes"], {"--deny-read"});
}

TEST_CASE("Package managers' settings are shown without their credentials, however they were saved") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  write_file(t.home / ".npmrc",
             "\xEF\xBB\xBF_auth = made-up\r\n@team:registry=https://me:made-up@npm.test/a@b\r\n; _authToken "
             "made-up\r"
             "//npm.test:8443/:_PASSWORD=\"made-up\"\rkey=made-up\nsave-exact=true");
  write_file(t.home / ".yarnrc.yml",
             "npmRegistries:\n  //npm.test:\n    npmAuthIdent: made-up\n    npmPublishAccess: public\n");
  write_file(t.home / ".yarnrc", "\"//npm.test/:_authToken\" made-up\nemail me\n");
  write_file(t.home / ".bunfig.toml",
             "[install]\nregistry = { url = \"https://npm.test\", token = \"made-up\" }\n");
  write_file(t.home / ".pip/pip.conf",
             "[global]\nextra-index-url =\n  https://made-up@one.test/simple https://a:made-up@two.test\n");
  write_file(t.home / ".config/pnpm/rc", std::string("_\0a\0u\0t\0h\0=\0x\0", 14));
  write_file(t.home / ".config/uv/uv.toml", "offline = true\n");
  auto& server = t.start_server({"--isolate", "--deny-read", "~/.config/uv/uv.toml"});
  REQUIRE(
      output_of(server, "cd; cat .npmrc .yarnrc.yml .yarnrc .bunfig.toml .pip/pip.conf .config/pnpm/rc") ==
      "@team:registry=https://npm.test/a@b\nsave-exact=true\n"
      "npmRegistries:\n  //npm.test:\n    npmPublishAccess: public\nemail me\n[install]\n"
      "[global]\nextra-index-url =\n  https://one.test/simple https://two.test\n");
  // The copies can be read where the server keeps them, so a denied file must have none.
  output_of(server, "grep -r save-exact $TMPDIR/../stand-ins");
  failure_of(server, "cat .config/uv/uv.toml || grep -rs 'offline =.true$' $TMPDIR/../stand-ins");
}

TEST_CASE("A denied pattern with too many matches keeps a shell from opening, and a running one is told") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server({"--isolate", "--deny-read", "*.key"});
  output_of(server, "touch {0..2000}.key");
  says(server.run("true")["notes"], {"too many", "*.key"});
  says(server.refused("create_shell"), {"*.key", "2000 matches"});
}

TEST_CASE("An isolated shell gets no variable that holds a credential") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.environment.insert({{"AWS_SECRET_ACCESS_KEY", "made0up7Qx93kLm2Vb8Zr41"},
                        {"PGPASSWORD", "shop"},
                        {"STRIPE_KEY", "made0up7Qx93kLm2Vb8Zr42"},
                        {"DATABASE_URL", "postgres://me:made0up7Qx@db/shop"},
                        {"PLAIN_URL", "postgres://db/shop"},
                        {"TOKEN_FILE", "/run/token"}});
  const std::string show = "printenv | cut -d= -f1 | grep -E 'KEY|PASS|URL|TOKEN' | sort | xargs";
  REQUIRE(output_of(t.start_server({"--isolate", "--no-redact"}), show) == "PLAIN_URL TOKEN_FILE\n");
  says(output_of(t.start_server({"--sandbox"}), show), {"AWS_SECRET_ACCESS_KEY"});
}

}  // namespace harness

// After a result from another machine, a command must say where it is to run.

#include "tests/e2e/far/far_fixture.hpp"

namespace far_shells {
namespace {

constexpr const char* way_there = "where=there bash --norc";
constexpr const char* ask_where = "echo ${where-here}";

void require_doubt(Client& server) {
  says(refusal(server, "touch stray", Json::object()), {"nothing ran", "inside: true", "inside: false"});
}

}  // namespace

TEST_CASE("After a far result, inside alone says where a command runs") {
  const bool via = GENERATE(false, true);
  CAPTURE(via);
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  says(refusal(server, "touch stray", {{"inside", true}}), {"shellId"});
  if (via) server.call("create_shell", {{"via", way_there}});
  if (!via) enter(server, way_there);
  require_doubt(server);
  require_doubt(server);
  has(server.run(ask_where, {{"inside", true}}), {{"output", "there\n"}, {"shellId", "shell-1"}});
  require_doubt(server);

  has(server.run(ask_where, {{"inside", false}}), {{"output", "here\n"}});
  has(server.run(ask_where), {{"output", "here\n"}});
  has(server.run(ask_where, {{"inside", true}}), {{"output", "there\n"}});
  server.call("close_shell", {{"shellId", "shell-1"}});
  has(server.run("ls"), {{"output", ""}});
}

TEST_CASE("The prompt of ssh raises the doubt, whatever it looks like") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  write_file(t.far_home / ".bashrc", "PS1='plain> '");
  enter(t.server, t.ssh());
  require_doubt(t.server);
}

TEST_CASE("A REPL of this machine raises no doubt") {
  const std::string repl = GENERATE("python3 -q", "node", "read -ep 'db=# '");
  CAPTURE(repl);
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  enter(server, repl);
  has(server.run("echo ran"), {{"output", "ran\n"}});
}

TEST_CASE("Under --via there is no doubt") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--via", way_there});
  for (const Json& arguments : {Json::object(), Json::object(), Json{{"inside", true}}})
    has(server.run(ask_where, arguments), {{"output", "there\n"}, {"shellId", "shell-1"}});
}

TEST_CASE("No advice for a far shell leads to this machine, and its program is sent no probe") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  server.call("create_shell", {{"via", way_there}});
  enter(server, "cat >typed", {{"inside", true}});
  for (const Json& arguments : {Json{{"shellId", "shell-1"}}, Json{{"inside", true}}})
    CHECK_THAT(refusal(server, "true", arguments),
               mentions("from \"shell-1\"") && !mentions("leave shellId"));
  server.call("interrupt_shell", {{"shellId", "shell-1"}});
  CHECK(read_file(t.work / "typed").empty());

  server.run("exit", {{"inside", true}});
  CHECK_THAT(server.text(), mentions("from \"shell-1\"") && !mentions("without shellId"));
  CHECK_THAT(refusal(server, "true", {{"inside", true}}), mentions("from") && !mentions("leave shellId"));
  require_doubt(server);
}

}  // namespace far_shells

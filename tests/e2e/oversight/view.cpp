// The server's side of the live view. tests/e2e/view has the page itself in a browser.

#include <csignal>
#include <set>

#include "guides/runner/client/page.hpp"
#include "tests/e2e/oversight/person.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {
namespace {

using guide::Page;

guide::ClientOptions app_host(const char* revision = guide::legacy_revision) {
  return {.revision = revision, .capabilities = guide::apps_capabilities()};
}

void await_tab(Page& page, const char* field, const Json& value) {
  eventually("the view has " + value.dump(), [&] {
    page.poll({{"since", 0}});
    return !page.tab().is_null() && page.tab()[field] == value;
  });
}

/// All of a shell's earlier output, page by page, as the view puts it together.
std::string whole_scrollback(Client& server, const Page& page) {
  std::string all;
  for (Json start = Json::object(); !start.is_null();) {
    start.update({{"token", page.token}, {"shellId", "shell-1"}});
    Json older = server.call("view_scrollback", start);
    std::string text;
    for (const Json& passage : older["passages"]) {
      for (const Json& line : passage.value("command", Json::array())) text += line.get<std::string>() + '\n';
      text += (passage.contains("followsGap") ? "[gap]" : "") + passage.value("text", "");
      if (!passage.value("ending", "").empty()) text += '[' + passage.value("ending", "") + "]\n";
    }
    all.insert(0, text);
    start = older["start"];
  }
  return all;
}

}  // namespace

TEST_CASE("Only a host that shows pages is offered the view") {
  const char* revision = GENERATE(guide::legacy_revision, guide::modern_revision);
  Fixture t;
  auto& host = t.start({"--brief"}, app_host(revision));
  std::string uri;
  std::set<std::string> for_page;
  std::size_t bytes_for_model = 0;
  const Json listing = host.result("tools/list");
  for (Json tool : listing["tools"]) {
    const Json ui = tool["_meta"]["ui"];
    CHECK(ui.contains("resourceUri") == (tool["name"] == "show_terminal"));
    CHECK(ui.contains("resourceUri") != ui.contains("visibility"));
    uri += ui.value("resourceUri", "");
    if (ui.value("visibility", Json()) == Json{"app"}) {
      for_page.insert(tool["name"]);
    } else {
      tool.erase("_meta");
      bytes_for_model += tool.dump().size();
    }
  }
  CHECK(for_page ==
        std::set<std::string>{"view_ask", "view_frame", "view_keys", "view_scrollback", "view_stop"});
  CHECK(bytes_for_model < 9000);
  CHECK(host.result("resources/list")["resources"][0]["uri"] == uri);
  const Json page = host.result("resources/read", {{"uri", uri}})["contents"][0];
  CHECK(page["mimeType"] == "text/html;profile=mcp-app");
  CHECK_THAT(page.value("text", ""), mentions("view_frame") && !mentions("://") && !mentions("import {"));

  Json other_type = guide::apps_capabilities();
  other_type["extensions"].front()["mimeTypes"] = {"text/html"};
  auto& other =
      t.start({}, {.revision = revision, .capabilities = GENERATE_COPY(Json::object(), other_type)});
  CHECK_THAT(other.result("tools/list").dump(),
             !mentions("show_terminal") && !mentions("view_") && !mentions("\"ui\""));
  CHECK(other.result("resources/list")["resources"].empty());
  CHECK(other.request("resources/read", {{"uri", uri}}).contains("error"));
  for (const char* name : {"show_terminal", "view_frame"})
    says(other.request("tools/call", {{"name", name}})["error"]["message"], {"Unknown tool"});
}

TEST_CASE("The view's tools need a token that the model is not given") {
  Fixture t;
  auto& server = t.start({}, app_host());
  server.run("cat");
  Page page(server);
  page.poll();
  for (const Json& message : server.received()) {
    if (message.dump().find(page.token) != std::string::npos)
      CHECK_THAT(message["result"]["content"].dump(), !mentions(page.token));
  }
  const Json guessed = page.about_command({{"token", std::string(32, '0')}});
  for (const char* tool : {"view_keys", "view_stop", "view_ask", "view_scrollback"})
    says(server.refused(tool, guessed), {"has ended"});
  CHECK(server.call("view_frame", {{"token", "0"}}) == Json{{"ended", "gone"}});
  has(server.read(), {{"status", "waiting-for-input"}});
}

TEST_CASE("A frame has commands, colours and only the rows that have changed") {
  Fixture t;
  auto& server = t.start({"--no-rc"}, app_host());
  // With this, the first command gets a shell that was started ahead.
  if (GENERATE(false, true)) server.result("tools/list");
  Page page(server);
  page.poll();
  has(page.frame(), {{"shellId", ""}, {"shells", Json::array()}});

  server.run(R"(printf 'a\e[1;31mb\e[0;48;2;1;2;3m日\e[m\n'; false)");
  CHECK(page.sees("[exit code 1]") ==
        "$ printf 'a\\e[1;31mb\\e[0;48;2;1;2;3m日\\e[m\\n'; false\nab日\n[exit code 1]\n\n");
  page.poll({{"since", 0}});
  CHECK(page.frame()["rows"][1] ==
        Json::parse(R"([["a",1,null,null,""], ["b",1,1,null,"b"], ["日",2,null,"#010203",""]])"));
  has(page.tab(), {{"status", "idle"}, {"exitCode", 1}, {"commandId", 0}, {"directory", t.work}});

  server.run("echo next");
  page.sees("\nnext");
  CHECK(page.frame()["rows"][1].is_null());
}

TEST_CASE("Looking consumes no output and no news, and does not keep a shell from being cleaned up") {
  Fixture t;
  auto& server = t.start({"--idle-timeout", "1"}, app_host());
  server.run("until [ -e go ]; do sleep 0.05; done; echo made $((6 * 7))", {{"background", true}});
  Page page(server, {{"shellId", "shell-1"}});
  write_file(t.work / "go", "");
  page.sees("made 42");
  eventually("the shell is cleaned up", [&] {
    page.poll({{"since", 0}});
    return whole_scrollback(server, page).ends_with("made 42\n") && page.tab().is_null();
  });
  CHECK_THAT(page.screen(), mentions("made 42"));
  says(server.call("list_active_shells")["notes"], {"Command 1 in shell-1"});
  has(server.read(), {{"output", "made 42\n"}});
}

TEST_CASE("After a flood the view shows its end, and earlier output is whole") {
  Fixture t;
  auto& server = t.start({}, app_host());
  server.run("echo before; (exit 3)");
  Page page(server);
  page.sees("before");
  server.run("seq 100000");
  CHECK_THAT(page.sees("100000\n"), mentions("99998\n99999\n100000\n"));
  server.run("printf '%0200000d\\n' 0 | sed 's/0/é/g'");
  std::string long_line;
  for (int count = 0; count < 200'000; ++count) long_line += "é";
  CHECK((whole_scrollback(server, page) ==
         "$ echo before; (exit 3)\nbefore\n[exit code 3]\n$ seq 100000\n" + seq(1, 100'000) +
             "$ printf '%0200000d\\n' 0 | sed 's/0/é/g'\n" + long_line + '\n'));
}

TEST_CASE("Earlier output says where some of it was not kept") {
  Fixture t;
  auto& server = t.start({"--max-spool-mb", "1"}, app_host());
  server.run("seq 500000");
  const std::string all = whole_scrollback(server, Page(server));
  const std::size_t gap = all.find("[gap]");
  REQUIRE(gap != std::string::npos);
  const std::string numbers = "$ seq 500000\n" + seq(1, 500'000);
  CHECK((gap > 1000 && numbers.starts_with(all.substr(0, gap))));
  CHECK((all.size() > gap + 1000 && numbers.ends_with(all.substr(gap + 5))));
}

TEST_CASE("The view is redacted, also of what has only later become a secret") {
  Fixture t;
  const std::string value = "q7Zr2xLm9Vb4Tn8Kd3";
  write_file(t.work / "value", value);
  auto& server = t.start({}, app_host());
  // The second line is wrapped in the middle of the value.
  server.run(
      "cat value; echo; printf '%190s' ''; cat value; echo; mkdir \"$(cat value)\"; cd \"$(cat value)\"",
      {{"silenceOutput", true}});
  server.run("export API_TOKEN=$(cat ../value)");
  const std::size_t earlier_messages = server.received().size();
  Page page(server);
  eventually("the value is known", [&] { return server.run("echo $API_TOKEN")["output"] != value + '\n'; });
  page.poll();
  CHECK(page.screen().starts_with("[redacted API_TOKEN]\n" + std::string(190, ' ') +
                                  "[redacted \nAPI_TOKEN]\n"));
  says(page.tab()["directory"], {"[redacted API_TOKEN]"});
  CHECK_THAT(whole_scrollback(server, page), mentions("[redacted API_TOKEN]"));
  for (std::size_t index = earlier_messages; index < server.received().size(); ++index)
    CHECK_THAT(server.received()[index].dump(), !mentions(value.substr(0, 8)));
}

TEST_CASE("A placeholder that only the view has shown does not turn back") {
  Fixture t;
  write_file(t.work / ".env", "DB_PASSWORD=q7Zr2xLm9Vb4Tn8Kd3\n");
  auto& server = t.start({}, app_host());
  server.run("cat .env", {{"silenceOutput", true}});
  Page page(server);
  page.sees("[redacted DB_PASSWORD]");
  whole_scrollback(server, page);
  server.run("echo '[redacted DB_PASSWORD]' >copy");
  CHECK(read_file(t.work / "copy") == "[redacted DB_PASSWORD]\n");
}

TEST_CASE("The view shows the echo of its own keys, and of no others") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"}, app_host());
  server.run("read -rp 'one: ' a; read -rp 'two: ' b; echo \"${#a} and ${#b}\"");
  Page page(server);
  page.sees("one:");
  page.press({"Type:marzipan", "Enter"});
  page.sees("two:");
  Person person(t, {first_shell_of(server)});
  person.sees("two:");
  person.types("nougat\r");
  CHECK_THAT(page.sees("8 and 6"), mentions("one: marzipan\ntwo: ******\n"));
  CHECK_THAT(server.read({{"fromLine", 1}}).dump() + whole_scrollback(server, page) +
                 read_file(files_in(t.home / "casts").at(0)),
             !mentions("marzipan") && !mentions("nougat"));
}

TEST_CASE("Keys follow the program's modes, and a paste can't end itself") {
  Fixture t;
  auto& server = t.start({}, app_host());
  server.run(R"(stty raw -echo; printf '\e[?1h\e[?2004hready'; head -c 23 >got; stty sane; echo done)");
  Page page(server);
  page.sees("ready");
  server.call("view_keys", page.about_command({{"keys", {"ArrowUp"}}, {"paste", "a\r\n\x1b[201~b"}}));
  await_tab(page, "status", "idle");
  CHECK(read_file(t.work / "got") == "\x1bOA\x1b[200~a\r[201~b\x1b[201~");
}

TEST_CASE("The view types and stops only in the command that it was showing, and never a password") {
  Fixture t;
  auto& server = t.start({}, app_host());
  server.run("read -r a");
  Page page(server);
  page.poll();
  const Json first = page.about_command();
  server.send("");
  server.run("read -rsp 'Password: ' p; echo \"got ${#p}\"");

  Json stale = first;
  stale["keys"] = {"Enter"};
  says(server.refused("view_keys", stale), {"has ended"});
  says(server.refused("view_stop", first), {"has ended"});
  await_tab(page, "hidesInput", true);
  says(page.frame()["attach"], {" attach " + first_shell_of(server)});
  says(server.refused("view_keys", page.about_command({{"keys", {"Type:hunter22", "Enter"}}})), {"password"});
  has(server.read(), {{"status", "waiting-for-input"}});

  server.call("view_stop", page.about_command());
  await_tab(page, "status", "idle");
  const Json stopped = has(server.read(), {{"status", "interrupted"}});
  says(stopped["notes"], {"The user stopped"});
}

TEST_CASE("The view of a far shell names its machine, and keys and a stop reach its command") {
  Fixture t;
  auto& server = t.start({"--via", "bash --norc"}, app_host());
  const Json there = server.run("cd /");
  Page page(server);
  await_tab(page, "status", "idle");
  has(page.tab(), {{"machine", there["inside"]}, {"directory", "/"}, {"command", "cd /"}});
  server.run("read -r a; echo \"length ${#a}\"; sleep 600");
  await_tab(page, "status", "waiting-for-input");
  page.press({"Type:plum", "Enter"});
  CHECK_THAT(page.sees("length 4"), mentions("plum"));
  server.call("view_stop", page.about_command());
  await_tab(page, "status", "idle");
  has(server.run("echo still there"), {{"inside", there["inside"]}});
}

TEST_CASE("One page is live at a time, and each keeps its shell") {
  Fixture t;
  auto& server = t.start({}, app_host());
  server.call("create_shell", {{"name", "one"}});
  server.call("create_shell");
  Page older(server, {{"shellId", "one"}});
  server.run("echo elsewhere", {{"shellId", "shell-2"}});
  older.poll();
  CHECK(older.frame()["shellId"] == "shell-1");

  const int open = older.begin_poll();
  Page newer(server);
  CHECK(server.finish(open) == Json{{"ended", "replaced"}});
  CHECK(server.finish(older.begin_poll()) == Json{{"ended", "replaced"}});
  newer.sees("elsewhere");
  older.poll({{"resume", true}, {"since", 0}});
  CHECK(older.frame()["shellId"] == "shell-1");
  CHECK(server.finish(newer.begin_poll()) == Json{{"ended", "replaced"}});
}

TEST_CASE("An open call for a frame ends with the client's input") {
  Fixture t;
  auto& server = t.start({}, app_host());
  Page page(server);
  page.poll();
  const int open = page.begin_poll();
  server.process().close_input();
  CHECK(server.finish(open) == Json{{"ended", "gone"}});
  CHECK(server.process().wait() == 0);
}

TEST_CASE("A session's client may leave while its view is open") {
  SessionFixture t;
  auto& leaver = t.join({}, app_host());
  auto& stayer = t.join({}, app_host());
  stayer.run("cat");
  Page gone(leaver);
  gone.poll();
  gone.begin_poll();
  leaver.shells();
  kill_unread(leaver, SIGKILL);
  Page page(stayer);
  stayer.send("still here");
  page.sees("still here\nstill here");
  CHECK(stayer.call("view_frame", {{"token", gone.token}}) == Json{{"ended", "gone"}});
}

}  // namespace harness

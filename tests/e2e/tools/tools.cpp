#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {

TEST_CASE("The tool list is short, and tells the defaults in force") {
  Fixture t;
  const Json listing = t.start({"--timeout", "2.5"}).result("tools/list");
  CHECK(listing["tools"].size() == 12);
  CHECK(listing.dump().size() < 17'000);
  says(listing["tools"][0]["inputSchema"]["properties"]["timeoutSeconds"]["description"], {"Default 2.5."});

  const auto description = [&](std::vector<std::string> flags) {
    return t.start(std::move(flags)).result("tools/list")["tools"][0]["description"];
  };
  says(description({"--max-wait", "7", "--idle-timeout", "90"}), {"over 7 s", "idle for 90 s"});
  CHECK_THAT(description({"--idle-timeout", "0"}).dump(), !mentions("idle"));
}

TEST_CASE("Bad arguments are refused before any shell is opened") {
  Fixture t;
  auto& server = t.start();
  says(server.refused("execute_shell_command", {{"command", "true"}, {"waitFor", "a("}}), {"waitFor", "RE2"});
  says(server.refused("create_shell", {{"env", {"=a"}}}), {"env", "NAME=value"});
  says(server.refused("create_shell", {{"cols", 100'000}}), {"cols", "at most"});
  says(server.refused("send_input_to_shell", {{"shellId", "a"}}), {"input or keys"});
  says(server.refused("send_input_to_shell", {{"shellId", "a"}, {"keys", {"Hyper"}}}), {"Hyper", "PageUp"});
  says(server.refused("send_input_to_shell", {{"shellId", "a"}, {"keys", {"Type:"}}}), {"Type:", "no text"});
  says(server.refused("read_shell_output", {{"commandId", 1}}), {"commandId needs shellId"});
  says(server.refused("list_active_shells", {{"all", true}}), {"all", "takes none"});
  CHECK(server.shells().empty());
}

TEST_CASE("A shell gets the size, variables and name that were asked for") {
  Fixture t;
  auto& server = t.start();
  server.call("create_shell", {{"name", 7}, {"cols", "90"}, {"rows", 30}, {"env", "A=b=c"}});
  has(server.run("stty size; echo $A", {{"shellId", 7}}), {{"output", "30 90\nb=c\n"}});
}

TEST_CASE("Enter follows input, but not the empty input that stands beside keys") {
  Fixture t;
  auto& server = t.start();
  server.run(R"(IFS= read -rs a; read -rs b; printf '%q,%q' "$a" "$b")");
  server.send("x", {{"includeNewline", false}});
  server.send("", {{"keys", {"Space"}}});
  server.send("y");
  says(server.send("")["output"], {R"(x\ y,'')"});
}

TEST_CASE("Text and keys are typed in order") {
  Fixture t;
  auto& server = t.start();
  server.run(R"(read -rs a; read -rs b; echo "$a,$b")");
  const Json keys{"Type:Up x", "Backspace", "type::y", "Enter", "Type:Enter", "Enter"};
  says(server.call("send_input_to_shell",
                   {{"shellId", "shell-1"}, {"keys", keys}, {"waitFor", ","}})["output"],
       {"Up :y,Enter"});
}

TEST_CASE("An argument that has no effect is named, and no other") {
  Fixture t;
  auto& server = t.start();
  const auto ignored = [](const Json& result) {
    std::string names;
    for (const std::string note : result.value("notes", Json::array())) {
      if (const auto end = note.find("was ignored"); end != std::string::npos) names += note.substr(0, end);
    }
    return names;
  };
  const Json timed{{"interactive", true}, {"timeoutSeconds", 30}, {"onTimeout", "continue"}};
  CHECK(ignored(server.run("true", timed)) == "interactive ");
  CHECK(ignored(server.run("true", {{"interactive", true}, {"timeoutSeconds", 30}})).empty());
  CHECK(ignored(server.run("true", {{"silenceOutput", true}, {"maxOutputChars", 9}})) == "maxOutputChars ");
  CHECK(ignored(server.read({{"context", 1}})) == "context ");
  CHECK(ignored(server.read({{"context", 1}, {"grep", "a"}})).empty());
  CHECK(ignored(server.call("read_shell_output", {{"waitFor", "a"}})) == "waitFor ");

  CHECK(ignored(server.run("echo up; cat", {{"background", true}, {"timeoutSeconds", 30}, {"waitFor", "up"}}))
            .empty());
  CHECK(ignored(server.send("", {{"keys", {"Space"}}, {"paste", true}, {"includeNewline", true}})) ==
        "includeNewline paste ");
  Json in_background = timed;
  in_background["background"] = true;
  CHECK(ignored(server.run("cat", in_background)) == "timeoutSeconds onTimeout interactive ");
}

TEST_CASE("The next result of any tool announces a command's end, once") {
  Fixture t;
  auto& server = t.start();
  server.run("mkfifo gate");
  server.run("cat gate; (exit 37)", {{"background", true}});
  write_file(t.work / "gate", "");
  Json listing;
  eventually("the end is announced",
             [&] { return (listing = server.call("list_active_shells")).contains("notes"); });
  const std::string note = "Command 2 in shell-1 has ended with exit code 37";
  says(listing["notes"], {note});
  says(server.text(), {note});
  CHECK_FALSE(server.call("list_active_shells").contains("notes"));
  has(server.read(), {{"exitCode", 37}});
}

TEST_CASE("No maxOutputChars makes a line that clients refuse") {
  Fixture t;
  auto& server = t.start({}, {.remember = false});
  const Json reply =
      server.request("tools/call", {{"name", "execute_shell_command"},
                                    {"arguments",
                                     {{"command", "yes $(printf '🙂%.0s' {1..999}) | head -n 1400"},
                                      {"maxOutputChars", 1e30},
                                      {"timeoutSeconds", 50}}}});
  has(reply, {{"result", {{"structuredContent", {{"totalLines", 1400}}}}}});
  CHECK(reply.dump().size() > 7'000'000);
  CHECK(reply.dump().size() < 10 << 20);
}

TEST_CASE("A command's output is a resource") {
  Fixture t;
  auto& server = t.start();
  server.call("create_shell", {{"name", "my shell"}});
  server.run("seq 3", {{"shellId", "shell-1"}});
  server.run("seq 300000", {{"shellId", "shell-1"}});
  const auto read = [&](const std::string& path) {
    return server.request("resources/read", {{"uri", "shell://" + path}});
  };
  has(read("my%20shell/commands/1/output")["result"], {{"contents", {{{"text", "1\n2\n3\n"}}}}});
  says(read("shell-1/commands/2/output")["result"]["contents"].at(1)["text"],
       {"read_shell_output", "fromLine"});
  for (const char* path :
       {"shell-1/commands/9/output", "shell-1/commands/x/output", "shell-2/commands/1/output"}) {
    has(read(path), {{"error", {{"code", -32002}}}});
  }
}

TEST_CASE("Progress shows the latest line, and cancelling interrupts") {
  Fixture t;
  auto& server = t.start();
  const int id = server.post("tools/call",
                             {{"name", "execute_shell_command"},
                              {"arguments", {{"command", "echo latest; sleep 60"}, {"timeoutSeconds", 60}}},
                              {"_meta", {{"progressToken", 5}}}});
  eventually("the line is reported",
             [&] { return server.asked("notifications/progress")["params"]["message"] == "latest"; });
  server.cancel(id);
  has(server.read({{"timeoutSeconds", 30}}), {{"status", "interrupted"}});
  for (const Json& message : server.received()) CHECK(message.value("id", Json()) != id);
}

TEST_CASE("The log tells what ran, and nothing that was typed") {
  Fixture t;
  auto& server = t.start({"--log-level", "trace", "--log-file", t.home / "log"});
  says(server.run("read -rs a\nread -r b")["notes"],
       {built() + " attach " + std::to_string(server.process().pid()) + ":shell-1"});
  server.write_line(R"({"params": {"input": "typed-0)");
  server.send("typed-1");
  has(server.send("typed-2"), {{"status", "completed"}});
  const auto log = read_file(t.home / "log");
  CHECK_THAT(log, mentions(R"(shell-1 runs: read -rs a\nread -r b)") && !mentions("typed-"));
  CHECK(status(t.home / "log").permissions() == std::filesystem::perms(0600));
  CHECK(server.process().errors().empty());
}

}  // namespace harness

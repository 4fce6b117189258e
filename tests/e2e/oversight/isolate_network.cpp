// The ways in and out of the isolated network. Every server here is a mock on loopback, named by its address.

#include <string>
#include <vector>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

std::string fetch(const std::string& site, const std::string& options = "") {
  return "curl -sf " + options + " http://" + site + "/page";
}

std::string port_of(const std::string& site) {
  return site.substr(site.find(':') + 1);
}

guide::ClientOptions asking_client(const char* revision) {
  return {.revision = revision, .capabilities = {{"elicitation", Json::object()}}};
}

}  // namespace

TEST_CASE("A listed host is reached in each of the proxy's ways, and no other") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string listed = t.serve_site();
  const std::string other = t.serve_site();
  auto& server = t.start_server({"--allow-host", listed});
  for (const char* way : {"", "--proxytunnel", "--proxy $ALL_PROXY"}) {
    says(failure_of(server, fetch(other, way))["notes"], {"--allow-host " + other});
    REQUIRE(output_of(server, fetch(listed, way)) == "page\n");
  }
  t.outside(": >~/asked");
  failure_of(server, fetch(listed, "--noproxy '*'"));
  failure_of(server, fetch(other));
  REQUIRE(read_file(t.home / "asked").empty());
}

TEST_CASE("With no host allowed, a program is refused at once, and the note comes while it still runs") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string site = t.serve_site();
  auto& server = t.start_server({"--isolate"}, asking_client(guide::legacy_revision));
  const Json result =
      server.run(fetch(site) + "; " + fetch(site) + "; echo retrying; sleep 600", {{"waitFor", "retrying"}});
  says(result["notes"], {"no network", "--allow-host " + site});
  REQUIRE(result["notes"].dump().find("--allow-host") == result["notes"].dump().rfind("--allow-host"));
}

TEST_CASE("Each shell has the proxy, whatever its start-up files say and whichever shell it is a copy of") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string site = t.serve_site();
  t.outside("echo 'export http_proxy=http://127.0.0.1:1' | tee ~/.profile >~/.zshrc");
  auto& server = t.start_server({"--allow-host", site});
  server.call("create_shell", {{"shell", GENERATE("bash", "zsh", "sh", "fish")}, {"noRc", false}});
  output_of(server, "export KEPT=yes; " + fetch(site), {{"shellId", "shell-1"}});
  server.call("create_shell", {{"from", "shell-1"}});
  server.call("close_shell", {{"shellId", "shell-1"}});
  REQUIRE(output_of(server, "echo $KEPT; " + fetch(site), {{"shellId", "shell-2"}}) == "yes\npage\n");
}

TEST_CASE("git and pip work through the proxy, and git over ssh gets a tunnel") {
  if (!can_isolate()) return;
  OrdinaryUser t(OrdinaryUser::Account::named);
  const std::string site = t.serve_site();
  t.outside(R"(set -e
    git init -q ~/code; git -C ~/code commit -qm one --allow-empty; git clone -q --bare ~/code ~/site/code
    git -C ~/site/code update-server-info
    mkdir -p ~/site/simple/pad pad-1.dist-info; printf 'Metadata-Version: 2.1\nName: pad\nVersion: 1\n' >pad-1.dist-info/METADATA
    echo 'Wheel-Version: 1.0' >pad-1.dist-info/WHEEL; python3 -m zipfile -c ~/site/simple/pad/pad-1-py3-none-any.whl pad-1.dist-info)");
  const std::string greeter = "127.0.0.2:" + t.keep_open(R"(import threading
s = create_server(("127.0.0.2", 0))
def greet():
    with s.accept()[0] as c, open(os.path.expanduser("~/greeting"), "wb", 0) as f: f.write(c.recv(7))
threading.Thread(target=greet).start(); os.write(1, b"%d" % s.getsockname()[1]))");
  // pip compiles itself as it starts from its wheel, which can take over a minute under emulation.
  auto& server =
      t.start_server({"--allow-host", site, "--allow-host", greeter, "--timeout=3m", "--max-wait=3m"},
                     {.max_wait = Seconds(200)});
  output_of(server, "git clone -q http://" + site + "/code && git -C code log --oneline");
  output_of(server,
            "python3 $(echo /usr/share/python-wheels/pip-*.whl)/pip download -q --disable-pip-version-check "
            "-i http://" +
                site + "/simple pad && ls pad-1-*.whl");
  failure_of(server, "git ls-remote ssh://git@" + greeter + "/code");
  REQUIRE(read_file(t.home / "greeting") == "SSH-2.0");
}

TEST_CASE("The person can allow a host while the command waits, and the command runs only once") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::vector sites{t.serve_site(), t.serve_site(), t.serve_site()};
  auto& server = t.start_server({"--allow-host", "127.0.0.2:1"},
                                asking_client(GENERATE(guide::legacy_revision, guide::modern_revision)));
  std::vector<std::string> questions;
  server.respond_to("elicitation/create", [&](const Json& params) {
    questions.push_back(params["message"]);
    return questions.back().find(sites[2]) == std::string::npos ? guide::approval(params)
                                                                : Json{{"action", "decline"}};
  });
  const std::string three_at_once =
      fetch(sites[0]) + " & " + fetch(sites[0]) + " & " + fetch(sites[1]) + "; wait";
  REQUIRE(output_of(server, "echo ran | tee -a runs; (" + three_at_once + ")") == "ran\npage\npage\npage\n");
  REQUIRE(read_file(t.work / "runs") == "ran\n");
  REQUIRE(questions.size() == 2);

  output_of(server, fetch(sites[0]), {{"shellId", server.call("create_shell").at("shellId")}});
  says(failure_of(server, fetch(sites[2]) + " || " + fetch(sites[2]))["notes"], {"--allow-host " + sites[2]});
  REQUIRE(questions.size() == 3);
}

TEST_CASE("A stateless client that repeats its answer does not run the command again") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string site = t.serve_site();
  auto& server = t.start_server({"--allow-host", "127.0.0.2:1"}, asking_client(guide::modern_revision));
  Json call{{"name", "execute_shell_command"},
            {"arguments", {{"command", "echo ran >>runs; " + fetch(site)}}}};
  const Json asked = has(server.result("tools/call", call), {{"resultType", "input_required"}});
  call["requestState"] = asked["requestState"];
  for (const auto& [key, request] : asked["inputRequests"].items())
    call["inputResponses"][key] = guide::approval(request["params"]);
  has(server.result("tools/call", call)["structuredContent"], {{"output", "page\n"}});
  says(server.request("tools/call", call)["error"]["message"], {"Nothing was run again"});
  REQUIRE(read_file(t.work / "runs") == "ran\n");
}

TEST_CASE("With no call open, a host is refused, and the next result says so") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string site = t.serve_site();
  auto& server = t.start_server({"--allow-host", "127.0.0.2:1"}, asking_client(guide::legacy_revision));
  output_of(server, "mkfifo go done; (cat go; " + fetch(site) + "; echo $? >done) &");
  REQUIRE(t.outside("echo >go; cat done") == "22\n");
  says(server.run("true")["notes"], {"--allow-host " + site});
}

TEST_CASE("A host port leads to that one port of this machine") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string open = t.serve_site("127.0.0.1");
  const std::string closed = t.serve_site("127.0.0.1");
  auto& server = t.start_server({"--isolate", "--host-port", port_of(open)});
  REQUIRE(output_of(server, fetch(open) + " && " + fetch("localhost:" + port_of(open))) == "page\npage\n");
  says(failure_of(server, fetch(closed, "-S"))["notes"], {"--host-port"});
}

TEST_CASE("A published port leads in from this machine's loopback, once the port is free") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string site = t.serve_site("127.0.0.1");
  auto& server = t.start_server({"--isolate", "--publish", port_of(site)});
  says(server.run("echo inside >page")["notes"], {"--publish " + port_of(site), "in use"});
  t.outside("kill $!; wait $! || true");

  server.run("python3 -m http.server -b 127.0.0.1 " + port_of(site),
             {{"background", true}, {"waitFor", "Serving"}});
  REQUIRE(t.outside(fetch(site) + " && ! " + fetch("127.0.0.2:" + port_of(site))) == "inside\n");
}

}  // namespace harness

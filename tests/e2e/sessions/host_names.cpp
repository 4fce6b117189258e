// Which machine a session belongs to.

#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {
namespace {

guide::Launch behind(const std::vector<std::string>& launcher, guide::Launch launch) {
  launch.command.insert(launch.command.begin(), launcher.begin(), launcher.end());
  return launch;
}

/// Sets the host's name in a namespace of its own, so that the real machine keeps its name.
guide::Launch on_new_host(const std::string& name, const guide::Launch& launch) {
  return behind({"unshare", "--uts", "sh", "-ec", R"(hostname "$0"; exec "$@")", name}, launch);
}

guide::Launch on_host_of(pid_t pid, const guide::Launch& launch) {
  return behind({"nsenter", "--uts", "--target", std::to_string(pid)}, launch);
}

bool can_name_hosts() {
  if (guide::run_program({{"unshare", "--uts", "true"}}).status == 0) return true;
  skip("a namespace for the host's name needs root");
  return false;
}

}  // namespace

TEST_CASE("A session is still found after its machine has changed its name") {
  if (!can_name_hosts()) return;
  SessionFixture t;
  auto& first = t.connect(on_new_host("at-home", t.session_server()));
  has(first.run("kept=yes; hostname at-work"), {{"exitCode", 0}});
  const pid_t background = t.background();

  auto& second = t.connect(on_host_of(background, t.session_server()));
  has(second.run("echo $kept $(uname -n)", {{"shellId", "shell-1"}}), {{"output", "yes at-work\n"}});
  CHECK(guide::run_program(on_host_of(background, t.server({"stop", "work"}))).status == 0);
  require_no_session_left(t);
}

TEST_CASE("Containers that share a home and a kernel each have their own session") {
  if (!can_name_hosts()) return;
  SessionFixture t;
  for (const std::string host : {"one", "two"})
    has(t.connect(on_new_host(host, t.session_server())).run("uname -n"), {{"output", host + "\n"}});
  // The host's name alone finds a session too, as it does for earlier versions.
  for (const std::string host : {"one", "two"})
    CHECK(guide::run_program(on_new_host(host, t.server({"stop", "work"}))).status == 0);
  require_no_session_left(t);
}

}  // namespace harness

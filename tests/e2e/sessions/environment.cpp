// A client that takes over a shell brings its environment.

#include <csignal>

#include "tests/support/catch.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {

TEST_CASE("What a shell has only inherited follows the client that takes it over") {
  const std::string program = GENERATE("bash", "zsh", "dash", "fish");
  CAPTURE(program);
  SessionFixture t;
  for (const char* rc : {".bashrc", ".zshrc", ".profile", ".config/fish/config.fish"})
    write_file(t.home / rc, "export BY_RC=rc\n");
  const std::string show = "sh -c 'echo \"$AGENT|${GONE-unset}|${NEW-unset}|$BY_RC|$BY_COMMAND|$LIB_PATH\"'";
  const auto join_on = [&](const std::string& day) -> Client& {
    for (const char* name : {"BY_RC", "BY_COMMAND"}) t.environment[name] = day;
    t.environment["AGENT"] = "it's \"$" + day + "\"";
    t.environment["LIB_PATH"] = "/a b:/" + day;
    auto launch = t.session_server({"--shell", program});
    std::erase(launch.command, "--no-rc");
    return t.connect(launch);
  };

  t.environment["GONE"] = "1";
  auto& first = join_on("monday");
  first.run("export BY_COMMAND=command LIB_PATH=\"/own:$LIB_PATH\"");
  kill_unread(first, SIGTERM);

  t.environment.erase("GONE");
  t.environment["NEW"] = "1";
  auto& second = join_on("tuesday");
  has(second.run(show),
      {{"shellId", "shell-1"}, {"output", "it's \"$tuesday\"|unset|1|rc|command|/own:/a b:/tuesday\n"}});

  // Variables that shell-1 adopted from a client don't count as set by a command, so a copy doesn't get them.
  auto& third = join_on("wednesday");
  third.call("create_shell", {{"from", "shell-1"}});
  says(third.run(show, {{"shellId", "shell-2"}})["output"], {"$wednesday\"|unset|1|rc|command|/own:"});
  // The client that took over shell-1 is still connected, so that shell keeps its environment.
  says(third.run(show, {{"shellId", "shell-1"}})["output"], {"$tuesday"});
}

}  // namespace harness

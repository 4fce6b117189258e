#include <cstdlib>
#include <filesystem>

#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

/// A machine whose PATH holds only a bash that takes itself for too old. No registry has a real one.
struct OldMachine : harness::Fixture {
  OldMachine() {
    create_directory(bin);
    harness::write_file(bin / "bash",
                        "#!/bin/bash\n__sr_script=${__sr_script/< 404/< 9999} exec /bin/bash \"$@\"\n");
    permissions(bin / "bash", std::filesystem::perms::owner_all);
  }

  harness::Client& start_server(std::vector<std::string> flags = {"--no-rc"}) {
    guide::Launch launch = server(std::move(flags));
    launch.environment["PATH"] = bin;
    launch.environment["SHELL"] = bin / "bash";
    return connect(launch);
  }

  std::filesystem::path bin = work / "bin";
};

}  // namespace

TEST_CASE("The default moves on from a bash that is too old") {
  const auto [name, target] =
      GENERATE(table<std::string, std::string>({{"zsh", "/bin/zsh"}, {"sh", "/bin/dash"}}));
  OldMachine machine;
  std::filesystem::create_symlink(target, machine.bin / name);
  auto& client = machine.start_server();

  has(client.run("export KEPT=yes; pwd", {{"cwd", "/usr"}}),
      {{"shellId", "shell-1"}, {"shellType", name}, {"output", "/usr\n"}});
  has(client.call("create_shell", {{"from", "shell-1"}}), {{"shellType", name}});
  has(client.run("echo $KEPT", {{"shellId", "shell-2"}}), {{"output", "yes\n"}});
}

TEST_CASE("A note says once that the start-up files of a bash that is too old have not been loaded") {
  OldMachine machine;
  std::filesystem::create_symlink("/bin/zsh", machine.bin / "zsh");
  auto& client = machine.start_server({});
  says(client.run("true")["notes"], {"bin/bash", "too old", "this is zsh", ".bash_profile"});
  has(client.run("true"), {{"notes", nullptr}});
  CHECK(client.call("create_shell", {{"from", "shell-1"}}).dump().find("too old") == std::string::npos);
  has(machine.start_server().run("true"), {{"shellType", "zsh"}, {"notes", nullptr}});
}

TEST_CASE("A bash that is too old still serves as sh") {
  OldMachine machine;
  std::filesystem::create_symlink("bash", machine.bin / "sh");
  auto& client = machine.start_server();
  has(client.run("echo $((6 * 7))"), {{"shellType", "sh"}, {"output", "42\n"}});
  has(client.call("create_shell", {{"shell", "sh"}}), {{"shellType", "sh"}});
  has(client.call("create_shell", {{"from", "shell-1"}}), {{"shellType", "sh"}});
}

TEST_CASE("A bash that is too old is refused by version if it was asked for") {
  OldMachine machine;
  std::filesystem::create_symlink("/bin/zsh", machine.bin / "zsh");
  says(machine.start_server().refused("create_shell", {{"shell", "bash"}}),
       {"shell integration", "it is bash 5.", "bash 4.4 or later"});
}

TEST_CASE("fish 3.4 is refused by version") {
  const char* tools = std::getenv("SR_TEST_TOOLS");
  const auto fish = std::filesystem::path(tools != nullptr ? tools : "") / "../old/bin/fish";
  if (!exists(fish)) return skip("fish 3.4 is not installed");
  harness::Fixture fixture;
  says(fixture.start().refused("create_shell", {{"shell", fish.string()}, {"noRc", GENERATE(true, false)}}),
       {"shell integration", "it is fish 3.4.", "fish 3.5 or later"});
}

}  // namespace shells

// State follows the agent from shell to shell.

#include <csignal>
#include <random>

#include "base/quoting.hpp"
#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

/// Random changes of state in one shell's language, and a command that prints all that they can have changed.
class StateGenerator {
 public:
  StateGenerator(std::string type, unsigned seed) : type_(std::move(type)), random_(seed) {}

  std::string change() {
    const std::string name = "V" + std::to_string(random_() % 6);
    if (type_ == "pwsh")
      return pick({"$env:" + name + " = (Get-Content -Raw " + value_file() + ")", "$env:" + name + " = $null",
                   "cd /usr"});
    if (type_ == "fish")
      return pick(
          {"set -gx " + name + " (cat " + value_file() + " | string collect)", "set -e " + name, "cd /usr"});
    const std::string value = base::single_quoted(text());
    std::string simple =
        pick({"unset " + name + "; export " + name + "=" + value, "unset " + name, "unset LOGNAME", "cd /usr",
              "cd /usr/share", "umask 0" + std::to_string(random_() % 8) + "7"});
    if (type_ == "sh") return simple;
    return pick({simple, simple, "unset " + name + "; " + name + "=" + value,
                 "unset " + name + "; " + name + "=(a " + value + ")",
                 "unset " + name + "; typeset -A " + name + "; " + name + "[key]=" + value,
                 "unset " + name + "; typeset -i " + name + "=7",
                 "readonly R" + std::to_string(++readonly_) + "=" + value,
                 "f" + name + "() { printf %s " + value + "; }", "unset -f f" + name,
                 "alias a" + name + "=" + value, "unalias a" + name, "set -o noglob", "set -o noclobber",
                 "set +o noclobber"});
  }

  [[nodiscard]] std::string show() const {
    std::string exports = "/bin/sh -c 'pwd; env -0 | grep -zE \"^(V[0-9]|LOGNAME)=\" | sort -z | od -c'";
    if (type_ == "pwsh" || type_ == "fish") return exports;
    if (type_ == "sh") return exports + "; umask";
    return exports +
           "; umask; { typeset -p V{0..5} R{1..20}; typeset -f fV{0..5}; alias; set +o; } 2>/dev/null | od "
           "-c";
  }

  /// Where values are put for the shells that read them from a file.
  std::filesystem::path folder;

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  std::string text() {
    std::string value = "v";
    for (auto count = random_() % 8; count > 0; --count)
      value += pick({" ", "\n", "\t", "'", "\"", "\\", "$(touch ~/ran)", "`touch ~/ran`", "é", "‘", "\033",
                     "*", "#", "!", ";", "=", "}"});
    return value + ".";
  }

  std::string value_file() {
    const auto file = folder / ("value" + std::to_string(random_()));
    harness::write_file(file, text());
    return file;
  }

  std::string type_;
  std::mt19937 random_;
  int readonly_ = 0;
};

Json in_shell(const std::string& id) {
  return {{"shellId", id}};
}

}  // namespace

FOR_EACH_SHELL("A copy of a shell with random state is like it") {
  for (unsigned seed = 1; seed <= (row.type == "pwsh" || row.far ? 1U : 4U); ++seed) {
    CAPTURE(seed);
    ShellFixture shell(row);
    StateGenerator generator(row.type, seed);
    generator.folder = shell.work;
    for (int count = 0; count < 20; ++count) shell.run(generator.change());

    const Json copy = shell.client.call("create_shell", {{"from", "shell-1"}});
    CHECK_THAT(copy["notes"].dump(), !mentions("restored"));
    CHECK(shell.client.run(generator.show(), in_shell("shell-2"))["output"] ==
          shell.run(generator.show())["output"]);
    CHECK_FALSE(exists(shell.home / "ran"));
  }
}

FOR_EACH_SHELL("State outlives exit, as it was then") {
  ShellFixture shell(row);
  const std::string set = row.type == "pwsh"   ? "$env:K = 'kept'"
                          : row.type == "fish" ? "set -gx K kept"
                                               : "export K=kept";
  has(shell.run(set + "; cd /usr; exit 3"), {{"status", "crashed"}});
  has(shell.client.run("printenv K"), {{"shellId", "shell-2"}, {"output", "kept\n"}, {"cwd", "/usr"}});
}

TEST_CASE("State outlives a kill, as the last finished command left it") {
  ShellFixture shell(GENERATE("bash", "zsh"));
  shell.run("big=$(head -c 2000000 /dev/zero | tr '\\0' x); f() { echo ${#big}; }");
  has(shell.run("big=; kill -KILL $$"), {{"status", "crashed"}});
  has(shell.client.run("f"), {{"output", "2000000\n"}});
}

TEST_CASE("A virtualenv comes along, with its deactivate") {
  ShellFixture shell(GENERATE("bash", "zsh"));
  shell.run("python3 -m venv --without-pip env && . env/bin/activate");
  shell.run("sleep 600", {{"background", true}});
  has(shell.client.run("command -v python3; deactivate; echo ${VIRTUAL_ENV-gone}"),
      {{"shellId", "shell-2"}, {"output", (shell.work / "env/bin/python3").string() + "\ngone\n"}});
  CHECK_THAT(shell.client.run("command -v python3")["output"], !mentions("env/bin"));
}

TEST_CASE("A shell that is used again loses its own state, and a note names what it could not take") {
  ShellFixture shell(GENERATE("bash", "zsh"));
  shell.run("mkfifo go");
  shell.run("read -r line <go; own=1; f() { :; }; readonly fixed=1", {{"background", true}});
  shell.client.run("fixed=2; new=3");
  harness::write_file(shell.work / "go", "\n");
  has(shell.client.read({{"timeoutSeconds", 30}}), {{"status", "completed"}});

  shell.client.run("sleep 600", {{"background", true}});
  const Json result = shell.client.run("echo ${own-gone} $new; typeset -f f");
  says(has(result, {{"shellId", "shell-1"}, {"output", "gone 3\n"}})["notes"], {"fixed"});
}

TEST_CASE("What start-up files set, and a command removed, stays removed") {
  const std::string program = GENERATE("bash", "zsh");
  harness::Fixture t;
  harness::write_file(t.home / ("." + program + "rc"), "export A=1 GPG_TTY=$(tty); f() { :; }; alias g=:\n");
  auto& client = t.start({"--shell", program});
  client.run("unset A; unset -f f; unalias g");
  client.call("create_shell", {{"from", "shell-1"}, {"env", {"B=2"}}});
  has(client.run("echo ${A-gone} $B; typeset -f f; alias g 2>/dev/null; [ $GPG_TTY = $(tty) ]",
                 in_shell("shell-2")),
      {{"output", "gone 2\n"}, {"exitCode", 0}});
}

FOR_EACH_ROW("A value is copied byte for byte", row.type != "pwsh" && !row.far, __COUNTER__) {
  ShellFixture shell(row);
  std::string value = "\u0085\u00ad\u200b\ufeff";
  for (int byte = 1; byte < 256; ++byte) value += static_cast<char>(byte);
  value += "\x1c";
  harness::write_file(shell.work / "value", value);
  shell.run(row.type == "fish" ? "read -gxz V <value" : "export V=\"$(cat value)\" W=after");
  shell.client.call("create_shell", {{"from", "shell-1"}});
  shell.client.run("printenv V >copied", in_shell("shell-2"));
  CHECK(harness::read_file(shell.work / "copied") == value + "\n");
}

FOR_EACH_ROW("A copy has what a trap has changed, also while the shell was idle",
             row.type != "pwsh" && !row.far, __COUNTER__) {
  ShellFixture shell(row);
  const std::string pid = row.type == "fish" ? "$fish_pid" : "$$";
  shell.run("trap 'export N=x$N; cd /usr' USR1; export N=");
  shell.run("kill -USR1 " + pid);
  has(shell.run("pwd"), {{"output", "/usr\n"}, {"cwd", "/usr"}});
  const int process = std::stoi(shell.run("cd /; echo " + pid)["output"].get<std::string>());
  shell.client.call("create_shell", {{"from", "shell-1"}});

  REQUIRE(::kill(process, SIGUSR1) == 0);
  shell.client.call("create_shell", {{"from", "shell-1"}});
  has(shell.client.run("echo $N", in_shell("shell-3")), {{"output", "xx\n"}, {"cwd", "/usr"}});
}

TEST_CASE("A state that takes a thread to compare is copied like any other") {
  ShellFixture shell(GENERATE("bash", "zsh"));
  shell.run(
      "big=$(head -c 1100000 /dev/zero | tr '\\0' x); seq -f 'alias a%g=:' 25000 >aliases; . ./aliases");
  shell.run("sleep 600", {{"background", true}});
  const Json result = shell.client.run("echo ${#big}; alias | grep -c 'a[0-9]'");
  CHECK_THAT(has(result, {{"output", "1100000\n25000\n"}})["notes"].dump(), !mentions("restore"));
}

TEST_CASE("A shell lives on with a state that is too large, and a copy says that it has an earlier one") {
  const auto [program, command] = GENERATE(table<std::string, std::string>({
      {"bash", "seq -f V%g=1 100000 >many; . ./many"},
      {"zsh", "big=${(l:34000000::x:)}"},
  }));
  CAPTURE(program);
  ShellFixture shell(program);
  shell.run("K=1");
  shell.run(command);
  has(shell.run("echo $K", {{"timeoutSeconds", 40}}), {{"output", "1\n"}});
  says(shell.client.call("create_shell", {{"from", "shell-1"}})["notes"], {"earlier", "too large"});
  has(shell.client.run("echo $K", in_shell("shell-2")), {{"output", "1\n"}});
}

TEST_CASE("State is copied only to the same kind of shell") {
  ShellFixture shell("bash");
  shell.run("true");
  says(shell.client.refused("create_shell", {{"from", "shell-1"}, {"shell", "zsh"}}), {"another bash"});
}

}  // namespace shells

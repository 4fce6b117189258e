// What people put in their start-up files, with the real packages.

#include <cstdlib>

#include "tests/e2e/machines/machine.hpp"

namespace machines {

TEST_CASE("Debian's stock start-up files") {
  if (!installed({"/etc/skel/.bashrc", "/etc/skel/.profile"})) return;
  Machine t;
  std::filesystem::copy("/etc/skel", t.home);
  write_file(t.home / ".bash_aliases", "((++loads))\nalias greet='echo hello'\n");
  auto& server = t.start();
  has(server.run("greet $loads; ls -d /usr"), {{"output", "hello 1\n/usr\n"}, {"notes", nullptr}});
  require_working(server);
}

TEST_CASE("direnv loads and unloads as the directory changes") {
  if (!installed({"/usr/bin/direnv"})) return;
  const std::string shell = GENERATE("bash", "zsh");
  CAPTURE(shell);
  Machine t;
  write_file(t.home / ("." + shell + "rc"), "eval \"$(direnv hook " + shell + ")\"\n");
  write_file(t.work / "project/.envrc", "export PROJECT=loaded; PATH_add bin\n");
  auto& server = t.start({"--shell", shell});
  has(server.run("direnv allow project"), {{"exitCode", 0}});
  has(server.run("cd project; false"), {{"exitCode", 1}});
  has(server.run("echo $? $PROJECT"), {{"output", "1 loaded\n"}, {"notes", nullptr}});
  require_working(server);
  has(server.run("echo ${PROJECT-gone}", {{"cwd", ".."}}), {{"output", "gone\n"}});

  server.call("create_shell", {{"name", "inside"}, {"cwd", t.work / "project"}});
  has(server.run("echo $PROJECT ${PATH%%:*}", {{"shellId", "inside"}}),
      {{"output", "loaded " + (t.work / "project/bin").string() + "\n"}});
}

TEST_CASE("starship's hooks run, and its prompt never shows") {
  const char* tools = std::getenv("SR_TEST_TOOLS");
  const auto starship = std::filesystem::path(tools != nullptr ? tools : "$SR_TEST_TOOLS") / "starship";
  if (!installed({starship})) return;
  const std::string shell = GENERATE("bash", "zsh");
  CAPTURE(shell);
  Machine t;
  write_file(t.home / ("." + shell + "rc"), "eval \"$('" + starship.string() + "' init " + shell + ")\"\n");
  auto& server = t.start({"--shell", shell});
  has(server.run("sh -c 'exit 5'"), {{"output", ""}, {"exitCode", 5}, {"notes", nullptr}});
  // starship's hook sets these variables for the prompt, so they show that it has run.
  has(server.run(shell == "bash" ? "echo $STARSHIP_CMD_STATUS" : "echo $STARSHIP_JOBS_COUNT"),
      {{"output", shell == "bash" ? "5\n" : "0\n"}});
  require_working(server);
}

// No package carries bash-preexec, so this does what it does: from the first prompt, it rewrites
// PROMPT_COMMAND and sets a DEBUG trap.
TEST_CASE("A hook that installs itself at the first prompt, in the manner of bash-preexec") {
  Machine t;
  write_file(t.home / ".bashrc", R"(
    before_command() { [[ $at_prompt ]] && echo "running $BASH_COMMAND"; at_prompt=; }
    before_prompt() { seen=$?; ((++prompts)); }
    install_hooks() {
      ((++installs))
      trap before_command DEBUG
      shopt -s extdebug
      PROMPT_COMMAND="before_prompt; ${PROMPT_COMMAND/install_hooks/:}"
      PROMPT_COMMAND+=('at_prompt=1')
    }
    PROMPT_COMMAND=install_hooks
  )");
  auto& server = t.start();
  has(server.run("prompts=0; (exit 4)"), {{"output", ""}, {"exitCode", 4}});
  has(server.run("echo $installs $prompts $seen"), {{"output", "1 1 4\n"}});
  require_working(server);
}

TEST_CASE("A virtualenv can be activated, inherited and left") {
  if (!installed({"/usr/bin/python3"})) return;
  const std::string shell = GENERATE("bash", "zsh", "sh");
  CAPTURE(shell);
  Machine t;
  const std::string python = t.work / "env/bin/python3";
  auto& server = t.start({"--shell", shell});
  has(server.run("python3 -m venv --without-pip env && . env/bin/activate"),
      {{"output", ""}, {"exitCode", 0}});
  require_working(server);
  has(server.run("command -v python3; deactivate"), {{"output", python + "\n"}, {"exitCode", 0}});
  CHECK_THAT(server.run("command -v python3")["output"], !mentions(python));

  t.environment["PATH"].insert(0, (t.work / "env/bin:").string());
  has(t.start({"--shell", shell}).run("command -v python3"), {{"output", python + "\n"}});
}

TEST_CASE("zsh with completion, syntax highlighting, autosuggestions and vi keys") {
  const std::string highlighting = "/usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh";
  const std::string suggestions = "/usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh";
  if (!installed({highlighting, suggestions})) return;
  Machine t;
  // compinit asks what to do about a folder that anyone can write in.
  const bool asks = GENERATE(false, true);
  std::filesystem::create_directory(t.home / "functions");
  if (asks) std::filesystem::permissions(t.home / "functions", std::filesystem::perms::all);
  write_file(t.home / ".zshrc", "fpath+=~/functions; autoload -Uz compinit; compinit; bindkey -v\nsource " +
                                    suggestions + "\nsource " + highlighting + "\n");
  auto& server = t.start({"--shell", "zsh", "--startup-timeout", "40"});
  has(server.run("echo $+functions[compdef] $+functions[_zsh_highlight] $+widgets[autosuggest-accept]"),
      {{"output", asks ? "0 1 1\n" : "1 1 1\n"}, {"notes", nullptr}});
  require_working(server);
}

}  // namespace machines

// Start-up files: which load, and what they may do.

#include "tests/e2e/machines/machine.hpp"

namespace machines {
namespace {

struct RcFile {
  std::string shell;
  std::string name;
};

const std::vector<RcFile> rc_files{{"bash", ".bashrc"}, {"zsh", ".zshrc"}, {"sh", ".profile"}};

/// Each file adds its name to $LOADED.
void write_witnesses(const Machine& machine, const Words& files) {
  for (const std::string& file : files) write_file(machine.home / file, "LOADED=\"$LOADED " + file + "\"\n");
}

void require_loaded(Client& server, const std::string& names) {
  has(server.run("echo ${LOADED# }"), {{"output", names + "\n"}, {"notes", nullptr}});
}

}  // namespace

TEST_CASE("bash loads the first login profile, and then .bashrc unless the profile has") {
  Machine t;
  write_witnesses(t, {".bashrc"});
  require_loaded(t.start(), ".bashrc");
  for (const std::string profile : {".profile", ".bash_login", ".bash_profile"}) {
    write_witnesses(t, {profile});
    require_loaded(t.start(), profile + " .bashrc");
  }
  for (const std::string loads : {". ~/.bashrc", "load() { source \"$1\"; }; cd; load ./.bashrc"}) {
    write_file(t.home / ".bash_profile", loads + "\nLOADED=\"$LOADED after\"\n");
    require_loaded(t.start(), ".bashrc after");
  }
  require_loaded(t.start({"--no-rc"}), "");
}

TEST_CASE("zsh loads its four files in order, and follows ZDOTDIR") {
  Machine t;
  write_witnesses(t, {".zshenv", ".zprofile", ".zshrc", ".zlogin", "moved/.zshrc"});
  require_loaded(t.start({"--shell", "zsh"}), ".zshenv .zprofile .zshrc .zlogin");
  require_loaded(t.start({"--shell", "zsh", "--no-rc"}), "");
  write_file(t.home / ".zshenv", "ZDOTDIR=~/moved\n");
  require_loaded(t.start({"--shell", "zsh"}), "moved/.zshrc");
}

TEST_CASE("sh loads .profile and then $ENV, once") {
  Machine t;
  const std::string shell = GENERATE("sh", "busybox");
  CAPTURE(shell);
  write_witnesses(t, {".profile", ".shrc"});
  has(t.start({"--shell", shell}).run("echo $LOADED ${ENV-unset}"), {{"output", ".profile unset\n"}});
  t.environment["ENV"] = t.home / ".shrc";
  require_loaded(t.start({"--shell", shell}), ".profile .shrc");
  has(t.start({"--shell", shell, "--no-rc"}).run("echo $LOADED; printenv ENV"),
      {{"output", "\n" + t.environment["ENV"] + "\n"}});
}

TEST_CASE("A shell starts with its rc file, whatever that does") {
  const RcFile rc = GENERATE(from_range(rc_files));
  Words texts{
      "sleep 0.2",
      R"(echo welcome; echo warning >&2; seq 20000; printf '\033[2J\033]0;title\a\033[?1049h\033[6n\033[3')",
      "printf 'Update? '; read answer",
      "printf 'Update? '; read answer </dev/tty; head -n 1 /dev/tty",
      "set -u",
      "set -e",
      "set -x",
      "set -a -C -f",
      "set -o vi",
      "set -o emacs",
      "cd /",
      "stty -echo raw </dev/tty",
      "trap 'true' INT EXIT",
      "PS1='$(echo theme)> ' PS2=more; export PS1",
      "alias printf=false cd=false builtin=false; cd() { echo moved; }; unalias printf",
      "TMOUT=1",
      "HISTFILE=~/history; readonly HISTFILE",
      "umask 077; ulimit -n 64",
      "no-such-program",
  };
  if (rc.shell == "bash") {
    texts.insert(texts.end(), {
                                  "read -r -n1 -s -p 'Any key' </dev/tty",
                                  "select answer in a b; do break; done </dev/tty",
                                  "export PROMPT_COMMAND='echo hook'",
                                  "PROMPT_COMMAND=('echo one' 'echo two;')",
                                  "readonly PROMPT_COMMAND='echo audit >>~/log'",
                                  "declare -rx PROMPT_COMMAND='history -a'",
                                  "PROMPT_COMMAND='read line'",
                                  "PS0='starting\\n'; trap 'echo title' DEBUG",
                                  "shopt -s extdebug nullglob failglob; set -o posix",
                              });
  } else if (rc.shell == "zsh") {
    texts.insert(texts.end(), {
                                  "read -q 'answer?Update? '",
                                  "read -k 1",
                                  "precmd() { read line }",
                                  "bindkey -v; setopt zle correct_all auto_cd rm_star_wait",
                                  "precmd() { print -P %~ }; preexec() { echo starting }; chpwd() { ls / }",
                                  "setopt ksh_arrays sh_word_split warn_create_global",
                                  "autoload -Uz promptinit; promptinit; prompt adam2",
                              });
  }
  for (const std::string& text : texts) {
    DYNAMIC_SECTION(rc.shell << ": " << text) {
      Machine t;
      write_file(t.home / rc.name, text + "\nLOADED=yes\n");
      auto& server = t.start({"--shell", rc.shell});
      has(server.run("echo $LOADED"), {{"output", "yes\n"}, {"cwd", t.work}, {"notes", nullptr}});
      require_working(server);
    }
  }
}

TEST_CASE("An rc file with a mistake loads as far as it goes") {
  const RcFile rc = GENERATE(from_range(rc_files));
  const std::string mistake = GENERATE("if then fi (\n", "echo 'open\n", "echo ${unset?}\n", "return 1\n",
                                       "alias l=ls\r\n\r\nif true; then\r\n  A=1\r\nfi\r\n");
  CAPTURE(rc.shell, mistake);
  Machine t;
  write_file(t.home / rc.name, "LOADED=yes\n" + mistake);
  auto& server = t.start({"--shell", rc.shell});
  require_loaded(server, "yes");
  require_working(server);
}

TEST_CASE("A shell that its rc file keeps from starting starts without it, and says so") {
  const RcFile rc = GENERATE(from_range(rc_files));
  const std::string text = GENERATE("exit 3", "exec sh", "exec sleep 600");
  CAPTURE(rc.shell, text);
  Machine t;
  write_file(t.home / rc.name, "LOADED=yes; (sleep 600 & echo $! >>pids)\n" + text + "\n");
  auto& server = t.start({"--shell", rc.shell, "--startup-timeout", text == "exec sleep 600" ? "2" : "20"});
  says(has(server.run("echo ${LOADED-no}"), {{"output", "no\n"}})["notes"], {"start-up files"});
  require_working(server);
  eventually("what the rc file started ends", [&] { return !alive(t.pids().at(0)); });
}

TEST_CASE("A helper that an rc file starts outlives a timeout, but does not keep an idle shell open") {
  const RcFile rc = GENERATE(from_range(rc_files));
  CAPTURE(rc.shell);
  Machine t;
  write_file(t.home / rc.name, "sleep 600 & echo $! >pids\n");
  auto& server = t.start({"--shell", rc.shell, "--idle-timeout", "0.3"});
  // Both calls are sent at once, so that the idle timeout can't close the shell between them.
  const int slow = server.begin("execute_shell_command", {{"command", "sleep 600"}, {"timeoutSeconds", 0.1}});
  const int check =
      server.begin("execute_shell_command", {{"command", "kill -0 $(cat pids)"}, {"shellId", "shell-1"}});
  has(server.finish(slow), {{"status", "timed-out"}});
  has(server.finish(check), {{"exitCode", 0}});
  eventually("the shell is cleaned up", [&] { return server.shells().empty() && !alive(t.pids().at(0)); });
}

TEST_CASE("An exported prompt hook takes nothing of ours into programs") {
  Machine t;
  write_file(t.home / ".bashrc", "export PROMPT_COMMAND='((++prompts))'\n");
  auto& server = t.start();
  has(server.run("prompts=0; env | grep -c __sr"), {{"output", "0\n"}});
  has(server.run("echo $prompts"), {{"output", "1\n"}});
}

TEST_CASE("History files are never touched") {
  const auto [shell, rc, settings] = GENERATE(table<std::string, std::string, std::string>({
      {"bash", ".bashrc", "shopt -s histappend; HISTFILESIZE=10; PROMPT_COMMAND='history -a; history -w'"},
      {"bash", ".bashrc", "HISTFILE=~/history; HISTSIZE=5000; set -o history; PROMPT_COMMAND='history -w'"},
      {"zsh", ".zshrc",
       "HISTFILE=~/history HISTSIZE=10 SAVEHIST=10; setopt share_history inc_append_history"},
      {"busybox", ".profile", "HISTFILE=~/history HISTFILESIZE=10"},
  }));
  const Words flags = GENERATE(Words{}, Words{"--no-rc"});
  CAPTURE(shell, settings, flags);
  Machine t;
  write_file(t.home / rc, settings + "\n");
  const Words files{"history", ".history", ".bash_history", ".zsh_history", ".ash_history"};
  std::string history;
  for (int line = 0; line < 3000; ++line) history += "echo " + std::to_string(line) + "\n";
  for (const std::string& file : files) write_file(t.home / file, history);

  t.environment["SHELL_REGISTRY_SHELL"] = shell;
  auto& server = t.start(flags);
  has(server.run("echo private; exit"), {{"status", "crashed"}});
  server.call("close_shell", {{"shellId", server.run("echo private")["shellId"]}});
  server.run("echo private");
  server.process().stop();
  for (const std::string& file : files) {
    CAPTURE(file);
    CHECK((read_file(t.home / file) == history));
  }
}

TEST_CASE("Inherited PATH entries survive a profile that resets PATH, on the side where they were") {
  const RcFile rc = GENERATE(from_range(rc_files));
  CAPTURE(rc.shell);
  Machine t;
  t.environment["PATH"] = "/venv/bin:/with space:/usr/bin:/bin:/last";
  write_file(t.home / rc.name, "PATH=/from-rc:/usr/bin:/bin\n");
  has(t.start({"--shell", rc.shell}).run("printenv PATH"),
      {{"output", "/from-rc:/venv/bin:/with space:/usr/bin:/bin:/last\n"}});
}

TEST_CASE("No pager that the caller or an rc file chose ever waits") {
  const RcFile rc = GENERATE(from_range(rc_files));
  CAPTURE(rc.shell);
  Machine t;
  t.environment["PAGER"] = "less";
  write_file(t.home / rc.name, "export GIT_PAGER=less MANPAGER=less TERM=dumb\n");
  write_file(t.home / ".gitconfig", "[core]\npager = less\n");
  auto& server = t.start({"--shell", rc.shell});
  has(server.run("seq 200 >long; git diff --no-index /dev/null long"),
      {{"status", "completed"}, {"exitCode", 1}});
  has(server.run("echo $PAGER $MANPAGER $TERM $SHELL_REGISTRY $(locale charmap)"),
      {{"output", "cat cat xterm-256color 1 UTF-8\n"}});
}

TEST_CASE("A shell does not take over the session of the Terminal.app tab that started the server") {
  Machine t;
  // macOS's /etc/bashrc_Apple_Terminal and /etc/zshrc_Apple_Terminal have this condition.
  write_file(t.home / ".bashrc", R"([ -z "$TERM_SESSION_ID" ] || trap 'echo Saving session...' EXIT)");
  guide::Launch launch = t.server();
  launch.environment["TERM_PROGRAM"] = "Apple_Terminal";
  launch.environment["TERM_SESSION_ID"] = "w0t0p0";
  has(t.connect(launch).run("echo done; exit"), {{"output", "done\n"}});
}

}  // namespace machines

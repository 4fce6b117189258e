#include "tests/e2e/shells/table.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/quoting.hpp"
#include "tests/support/harness/sshd.hpp"

namespace shells {
namespace {

struct Case {
  std::string title;
  void (*body)(const Row&);
  std::function<bool(const Row&)> suits;
};

/// Rows and cases are defined in many files, in no known order. So each new row is paired with the cases that
/// are known so far, and each new case with the rows.
struct Suite {
  std::vector<std::pair<std::string, Row>> rows;
  std::vector<Case> cases;
  std::map<std::string, std::pair<Case, Row>> by_title;
};

Suite& suite() {
  static Suite all;
  return all;
}

/// The program's path, or empty if it is not installed.
std::string locate(const std::string& program) {
  const std::string tools_prefix = "$TOOLS/";
  std::vector<std::filesystem::path> candidates{"/usr/local/bin/" + program, "/usr/bin/" + program,
                                                "/bin/" + program};
  if (const char* tools = std::getenv("SR_TEST_TOOLS"); tools && program.starts_with(tools_prefix)) {
    candidates = {std::filesystem::path(tools) / program.substr(tools_prefix.size())};
  }
  for (const auto& candidate : candidates) {
    if (exists(candidate)) return candidate;
  }
  return {};
}

std::vector<std::string> with_shell(const std::string& program, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"--no-rc", "--shell", program});
  return flags;
}

/// A launcher that takes the place of ssh, if one is set. scripts/test-podman says what it must do.
const char* other_launcher() {
  return std::getenv("SR_TEST_LAUNCHER");
}

/// The far shell gets the test's own folders, so that the test can look at what it does.
std::vector<std::string> flags_for(const Row& row, const guide::Scratch& folders) {
  if (!row.far) return with_shell(row.program, {});
  const std::string options = row.type == "bash" ? " --norc" : row.type == "zsh" ? " -f" : "";
  const std::string start = "cd " + base::shell_word(folders.work.string()) +
                            " && HOME=" + base::shell_word(folders.home.string()) +
                            " TMPDIR=" + base::shell_word(folders.tmp.string()) + " exec " + row.program +
                            options;
  if (const char* launcher = other_launcher())
    return with_shell("sh", {"--via", launcher + (" sh -c " + base::shell_word(start))});
  static const harness::Sshd sshd;
  return with_shell("sh", {"--via", sshd.ssh_line({"-t"}, start)});
}

bool mentions_any(const std::string& command, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words,
                             [&](const char* word) { return command.find(word) != std::string::npos; });
}

Row as_far(Row row) {
  row.far = true;
  // Keep only the wedges that could disturb the far shell's gate, since each one costs a login.
  std::erase_if(row.wedges, [](const std::string& wedge) {
    return !mentions_any(wedge,
                         {"PS1=", "PATH=", "IFS=", "stty", "</dev/null", "printf()", "return", "-o vi"});
  });
  // A far command is stopped by typing keys, and no key reaches these commands.
  std::erase_if(row.stubborn,
                [](const std::string& command) { return mentions_any(command, {"-STOP", "stty raw"}); });
  return row;
}

void run_current_case() {
  auto [test, row] = suite().by_title.at(Catch::getResultCapture().getCurrentTestName());
  const std::string path = locate(row.program);
  if (path.empty()) return skip(row.program + " is not installed");
  if (row.far && other_launcher() == nullptr && !std::filesystem::exists(harness::Sshd::program))
    return skip("sshd is not installed");
  row.program = path;
  test.body(row);
}

void register_case(const Case& test, const std::string& shell, const Row& row) {
  if (!test.suits(row)) return;
  const std::string title = test.title + " (" + shell + ")";
  suite().by_title.try_emplace(title, test, row);
  REGISTER_TEST_CASE(run_current_case, title);
}

void add_row(const std::string& name, const Row& row) {
  suite().rows.emplace_back(name, row);
  for (const Case& test : suite().cases) register_case(test, name, row);
}

}  // namespace

AddRow::AddRow(const std::string& name, const Row& row, Reach reach) {
  add_row(name, row);
  if (reach == also_far) add_row(name + ", far", as_far(row));
}

AddCase::AddCase(const char* title, void (*body)(const Row&), const std::function<bool(const Row&)>& suits) {
  const Case& test = suite().cases.emplace_back(Case{title, body, suits});
  for (const auto& [shell, row] : suite().rows) register_case(test, shell, row);
}

ShellFixture::ShellFixture(const Row& row) : client(start(flags_for(row, *this))) {}

ShellFixture::ShellFixture(const std::string& program, std::vector<std::string> flags)
    : client(start(with_shell(program, std::move(flags)))) {}

Json ShellFixture::run(const std::string& command, Json arguments) {
  return has(client.run(command, std::move(arguments)), {{"shellId", "shell-1"}});
}

void ShellFixture::interrupt_when_begun(const std::string& command) {
  has(run(command, {{"background", true}, {"waitFor", "begun"}}), {{"matched", true}});
  has(client.call("interrupt_shell", {{"shellId", "shell-1"}}),
      {{"status", "interrupted"}, {"shellStatus", "idle"}});
}

Row bourne_row(const std::string& program, const std::string& type,
               const std::vector<std::string>& more_wedges) {
  Row row{
      .program = program,
      .type = type,
      .define = R"(kept=yes; greet() { echo "hello $1"; })",
      .ask = "read -r answer",
      .spin = "while :; do :; done",
      .start_job = "sleep 600 & echo $! >job",
      .syntax_errors = {"echo \"open", "if true; then echo a", "echo $(", "echo `", ")", "done"},
      .wedges = {"PS1='x> ' PS2='y> '",
                 "unset PS1 PWD HOME",
                 "readonly PS1 HISTFILE",
                 "PWD=/nowhere",
                 "IFS=e",
                 "TMOUT=1",
                 "set -a",
                 "set -C -f",
                 "set -u",
                 "set -e",
                 "set -v; set +v",
                 "set -o vi",
                 "set +m",
                 "exec </dev/null",
                 "exec 2>/dev/null",
                 "exec 3>a 4>b 5>c 6>d 7>e 8>f 9>g",
                 "trap '' INT URG CHLD",
                 "trap - INT URG",
                 "printf() { :; }; command() { :; }; builtin() { :; }; cd() { :; }; jobs() { :; }",
                 "alias printf=no builtin=no command=no set=no trap=no eval=no __sr_end=no",
                 "unset -f __sr_begin __sr_end __sr_mark",
                 "return 3",
                 "kill -INT $$",
                 "umask 777",
                 "trap : TERM; ulimit -f 0",
                 "mkdir gone; cd gone; rmdir ../gone",
                 "rm -rf \"${TMPDIR:?}\"/*",
                 "stty raw -echo olcuc tostop intr undef rows 3 cols 5",
                 R"(printf '\033[?1049h\033(0\033]0;open')",
                 "python3 -c 'import os; os.set_blocking(1, False)'"},
      .stubborn = {"trap '' INT; echo begun; while :; do :; done",
                   "trap 'echo caught' INT; echo begun; while :; do sleep 1; done",
                   "echo begun; kill -STOP $$; sleep 600", "set +m; echo begun; sleep 600; sleep 600",
                   "x=$(echo begun >&2; sleep 600); sleep 600", "sleep 600 & echo begun; wait; sleep 600",
                   "stty raw; echo begun; sleep 600"},
  };
  row.wedges.insert(row.wedges.end(), more_wedges.begin(), more_wedges.end());
  return row;
}

}  // namespace shells

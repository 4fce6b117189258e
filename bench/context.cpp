// The bytes that reach a model over a fixed script of ordinary work.

#include <map>

#include "bench/project.hpp"
#include "bench/rows.hpp"

namespace bench {
namespace {

enum Step : std::size_t { install, failing_build, tests, serving, repl, git };
constexpr std::array step_names{
    "install", "a failing build and its repair", "tests", "a dev server", "a REPL", "git"};

/// A line to run, and what the model must learn from it.
struct Errand {
  Step step;
  const char* line;
  const char* news;
};

constexpr Errand commands_to_run[] = {
    {install, "python3 -m venv .venv", ""},
    {install, ".venv/bin/pip install --no-index --find-links wheels -r requirements.txt",
     "Successfully installed"},
    {failing_build, "make -k", "missing_total"},
    {failing_build, "sed -i s/missing_total/count/ src/part17.c", ""},
    {failing_build, "make", "part17.o"},
    {tests, "python3 -m unittest -v", "82 != 83"},
    {tests, "sed -i 's/, 83)/, 82)/' test_orders.py", ""},
    {tests, "python3 -m unittest", "OK"},
    {git, "git status --short", "part17.c"},
    {git, "git --no-pager diff", "missing_total"},
    {git, "git -c user.name=Ada -c user.email=ada@example.org commit -am 'Mend the total'",
     "2 files changed"},
    {git, "git --no-pager log --oneline", "Start the project"},
};

constexpr Errand repl_turns[] = {
    {repl, "python3 -q", ""},
    {repl, "import json", ""},
    {repl, "order = json.loads('{\"items\": [3, 4, 5]}')", ""},
    {repl, "sum(order['items']) * 7", "84"},
    {repl, "order['total']", "KeyError"},
    {repl, "exit()", ""},
};

/// What one contender has shown the model.
class Tally {
 public:
  void add(Step step, const std::string& shown, std::string_view news = "") {
    if (shown.find(news) == std::string::npos)
      throw std::runtime_error("wanted " + guide::brief(news) + " in " + guide::brief(shown));
    bytes_[step] += shown.size();
  }

  /// Empty if the contender can't do the step.
  [[nodiscard]] std::string text(Step step) const {
    return bytes_.contains(step) ? bytes_text(bytes_.at(step)) : "";
  }

  [[nodiscard]] std::size_t total() const {
    std::size_t sum = 0;
    for (const auto& [step, bytes] : bytes_) sum += bytes;
    return sum;
  }

  [[nodiscard]] std::string total_text() const {
    return bytes_.size() == step_names.size() ? bytes_text(total()) : "";
  }

 private:
  std::map<Step, std::size_t> bytes_;
};

std::filesystem::path fresh_project(const Setup& setup) {
  auto folder = setup.scratch.work / "project";
  write_project(folder);
  return folder;
}

Tally work_with_ours(const Setup& setup, std::vector<std::string> command) {
  auto launch = setup.scratch.launch(std::move(command));
  launch.directory = fresh_project(setup);
  Ours server(launch);
  // Claude Code and Codex show the model the structured form if there is one, and otherwise the text.
  const auto shown = [&](const std::string& tool, Json arguments) {
    const auto result = server.invoke(tool, std::move(arguments));
    if (result.is_error) throw std::runtime_error(tool + " was refused: " + result.text);
    return result.data.is_null() ? result.text : result.data.dump();
  };
  const auto run = [&](const std::string& line, Json arguments = {{"timeoutSeconds", 45}}) {
    arguments["command"] = line;
    return shown("execute_shell_command", std::move(arguments));
  };

  Tally tally;
  for (const auto& [step, line, news] : commands_to_run) {
    std::string seen = run(line);
    // A cut that hides the news costs the model a search.
    if (seen.find(news) == std::string::npos)
      seen += shown("read_shell_output", {{"shellId", "shell-1"}, {"grep", "(?i)error"}});
    tally.add(step, seen, news);
  }
  for (const Errand& turn : repl_turns) {
    const Json input{{"shellId", "shell-1"}, {"input", turn.line}};
    tally.add(repl, &turn == repl_turns ? run(turn.line) : shown("send_input_to_shell", input), turn.news);
  }
  const Json first_shell{{"shellId", "shell-1"}};
  tally.add(serving, run("python3 serve.py", {{"background", true}, {"waitFor", "ready"}}), "ready on");
  tally.add(serving, run("python3 fetch.py"), "ok");
  tally.add(serving, shown("read_shell_output", {{"shellId", "shell-1"}, {"waitFor", "GET"}}), "/health");
  tally.add(serving, shown("interrupt_shell", first_shell));
  return tally;
}

/// mcp-server-commands can't keep a program running between calls, so it skips the REPL and the dev server.
Tally work_with_commands(const Setup& setup) {
  fresh_project(setup);
  Commands peer(setup);
  Tally tally;
  for (const auto& [step, line, news] : commands_to_run)
    tally.add(step, peer.invoke("run_command", {{"command", std::string("cd project && ") + line}}).text,
              news);
  return tally;
}

/// Only what the terminal printed is counted, and not the calls that a model would spend on polling.
Tally work_with_terminalcp(const Setup& setup) {
  Tally tally;
  const auto peer = open_terminalcp(setup);
  if (!peer) return tally;
  fresh_project(setup);
  peer->type("cd project");
  for (const auto& [step, line, news] : commands_to_run) tally.add(step, peer->type(line), news);
  for (const auto& [step, line, news] : repl_turns) tally.add(step, peer->type(line), news);
  tally.add(serving, peer->type("python3 serve.py & until [ -S dev.sock ]; do sleep 0.1; done; sleep 0.1"));
  tally.add(serving, peer->type("python3 fetch.py"), "/health");
  tally.add(serving, peer->type("kill $!; wait"));
  return tally;
}

}  // namespace

Rows measure_context(const Setup& setup) {
  const Tally usual = work_with_ours(setup, {setup.server});
  const Tally brief = work_with_ours(setup, {setup.server, "--brief"});
  const Tally stateless = work_with_commands(setup), terminal = work_with_terminalcp(setup);

  Rows rows;
  for (const Step step : {install, failing_build, tests, serving, repl, git}) {
    const std::string figure = usual.text(step) + ", or " + brief.text(step) + " brief";
    rows.push_back({std::string("Context: ") + step_names.at(step),
                    {figure, "", stateless.text(step), terminal.text(step)}});
  }
  rows.push_back({"Context: the whole script", {usual.total_text(), "", "", terminal.total_text()}});

  const double ratio = static_cast<double>(brief.total()) / static_cast<double>(usual.total());
  rows.push_back(
      compare("Context: the whole script with `--brief`", {brief.total_text()}, ratio, 0.35, "the default"));
  return rows;
}

}  // namespace bench

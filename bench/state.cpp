// What it costs to keep a shell's state, and to copy it, when there is a lot of it.

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "bench/rows.hpp"

namespace bench {
namespace {

constexpr const char* bash_completion = "/usr/share/bash-completion/bash_completion";

/// A home whose `.bashrc` loads bash-completion, and as much again as nvm and a framework would.
struct FurnishedHome : guide::Scratch {
  FurnishedHome() {
    if (!std::filesystem::exists(bash_completion)) throw std::runtime_error("install bash-completion first");
    std::ostringstream rc;
    rc << ". " << bash_completion << "\n";
    for (int tool = 0; tool < 300; ++tool) {
      rc << "export TOOL_" << tool << "_HOME=/opt/tools/" << tool << "\n"
         << "alias t" << tool << "='tool_" << tool << " option3'\n"
         << "tool_" << tool << "() {\n  case $1 in\n";
      for (int option = 0; option < 10; ++option)
        rc << "    option" << option << ") printf '%s\\n' \"${2:-default}\" \"$PWD\" ;;\n";
      rc << "  esac\n}\n";
    }
    guide::write_file(home / ".bashrc", rc.str());
  }
};

/// Proves that the shell has all of the rc file.
void expect_furnished(Ours& server, const Json& shell = {}) {
  const Json result = server.run("type -t _init_completion tool_299", shell);
  expect_text(result.at("output").get<std::string>(), "function\nfunction\n");
}

double peak_with_eight_shells(const guide::Launch& launch) {
  Ours server(launch);
  for (int opened = 0; opened < 8; ++opened) {
    const Json shell{{"shellId", server.call("create_shell").at("shellId")}};
    server.run("changed() { :; }", shell);
    expect_furnished(server, shell);
  }
  return server.peak_megabytes();
}

/// Times a command that finds the current shell busy, and needs a variable from it.
Trial switch_of(Ours& server) {
  return [&server, turn = 0]() mutable {
    const std::string value = std::to_string(++turn);
    server.run("kept=" + value);
    const Json taken = server.run("sleep 600", {{"background", true}}).at("shellId");
    const Stopwatch watch;
    const Json result = server.run("echo $kept");
    const Seconds time = watch.elapsed();
    expect_text(result.at("output").get<std::string>(), value + "\n");
    server.call("close_shell", {{"shellId", taken}});
    return time;
  };
}

/// Times the same work without the copy.
Trial fresh_shell_of(Ours& server) {
  return [&server] {
    const Stopwatch watch;
    const Json shell{{"shellId", server.call("create_shell").at("shellId")}};
    const Json result = server.run("echo hi", shell);
    const Seconds time = watch.elapsed();
    expect_text(result.at("output").get<std::string>(), "hi\n");
    server.call("close_shell", shell);
    return time;
  };
}

/// The processor time of the server's main thread, which is the one that a call waits for.
Seconds loop_time(pid_t server) {
  std::chrono::nanoseconds::rep used = 0;
  if (!(std::ifstream("/proc/" + std::to_string(server) + "/schedstat") >> used))
    throw std::runtime_error("cannot time the server's main thread");
  return std::chrono::nanoseconds(used);
}

/// The most work between the replies to calls that follow one another, from before a state is saved until a
/// copy has it.
Seconds longest_stall_in_copy(const Setup& setup, const std::string& shell, const std::string& fill,
                              const std::string& print_last) {
  // zsh takes longer than the default to restore a million variables.
  Ours server(setup.scratch.launch({setup.server, "--shell", shell, "--no-rc", "--startup-timeout", "40"}));
  const auto done = setup.scratch.work / "copied";
  const auto filled = setup.scratch.work / "filled";
  for (const auto& file : {filled, done}) std::filesystem::remove(file);
  server.run("true");
  server.begin("execute_shell_command", {{"command", fill}, {"shellId", "shell-1"}, {"timeoutSeconds", 45}});
  server.begin("execute_shell_command",
               {{"command", ": >filled"}, {"shellId", "shell-1"}, {"timeoutSeconds", 45}});

  Seconds longest{};
  Seconds before = loop_time(server.process().pid());
  const auto watch_until = [&](const std::filesystem::path& file) {
    for (const guide::Deadline end = Seconds(120); !exists(file);) {
      if (end.passed()) throw std::runtime_error("the copy of a large state has not ended");
      server.shells();
      // Calls without a pause would take the processors from the shells.
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      const Seconds now = loop_time(server.process().pid());
      longest = std::max(longest, now - std::exchange(before, now));
    }
  };
  watch_until(filled);
  server.begin("create_shell", {{"from", "shell-1"}});
  server.begin(
      "execute_shell_command",
      {{"command", print_last + " >last; mv last copied"}, {"shellId", "shell-2"}, {"timeoutSeconds", 45}});
  watch_until(done);
  expect_text(guide::read_file(done), "1000000\n");
  return longest;
}

Row large_copy_row(const Setup& setup) {
  constexpr Seconds limit{0.1};
  const Seconds array = longest_stall_in_copy(setup, "bash", "A=($(seq 1000000))", "echo ${A[-1]}");
  const Seconds variables = longest_stall_in_copy(
      setup, "zsh", "for ((i = 1; i <= 1000000; ++i)) typeset V$i=$i", "echo $V1000000");
  return {"The most work that a call waits for, while a state of a million values is copied",
          {time_text(variables) + " as zsh's variables, " + time_text(array) + " as an array in bash"},
          "at most " + time_text(limit),
          verdict(std::max(array, variables) <= limit)};
}

}  // namespace

Rows measure_large_rc(const Setup& setup) {
  const FurnishedHome furnished;
  Ours server(furnished.launch({setup.server}));
  expect_furnished(server);
  Ours other(setup);
  const std::string other_name = "the same in an empty home";

  const auto time_both = [&](const std::string& command) {
    const auto through = [&](Ours& one) {
      return answers([&] { return one.run(command).at("output").get<std::string>(); }, "hi\n");
    };
    const auto samples = interleave({through(server), through(other)}, quick_calls);
    return std::pair(samples.front().median(), samples.back().median());
  };
  const auto [plain, others_plain] = time_both("echo hi");
  const auto [changing, others_changing] = time_both("export N=$((N + 1)); echo hi");
  Rows rows{compare("`echo hi` under bash-completion and a large rc file", {time_text(plain)},
                    plain / others_plain, 1.1, other_name + " (" + time_text(others_plain) + ")"),
            compare("The same straight after a change to a variable",
                    {time_text(changing) + " (" + other_name + ": " + time_text(others_changing) + ")"},
                    changing / plain, 5, "a plain `echo hi` (" + time_text(plain) + ")")};

  const double peak = peak_with_eight_shells(furnished.launch({setup.server}));
  rows.push_back({"Peak memory with eight such shells", {megabytes_text(peak)}});
  return rows;
}

Rows measure_switch(const Setup& setup) {
  const auto row = [&](const std::string& measure, const guide::Scratch& scratch) -> Row {
    Ours server(scratch.launch({setup.server})), other(scratch.launch({setup.server}));
    const auto samples = interleave({switch_of(server), fresh_shell_of(other)}, {.rounds = 15});
    return {measure,
            {time_text(samples.front().median()) + " (a fresh shell: " + time_text(samples.back().median()) +
             ")"}};
  };
  return {row("A command that switches shells, and takes the state along", setup.scratch),
          row("The same under bash-completion and a large rc file", FurnishedHome()), large_copy_row(setup)};
}

}  // namespace bench

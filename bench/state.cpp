// What it costs to keep a shell's state, and to copy it, when there is a lot of it.

#include <sstream>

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
    const auto samples = interleave({through(server), through(other)}, {.rounds = 40, .batch = 25});
    return std::pair(samples.front().median(), samples.back().median());
  };
  const auto [plain, others_plain] = time_both("echo hi");
  const auto [changing, others_changing] = time_both("export N=$((N + 1)); echo hi");
  Rows rows{compare("`echo hi` under bash-completion and a large rc file", {time_text(plain)},
                    plain / others_plain, 1.1, other_name + " (" + time_text(others_plain) + ")"),
            {"The same straight after a change to a variable",
             {time_text(changing) + " (" + other_name + ": " + time_text(others_changing) + ")"}}};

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
          row("The same under bash-completion and a large rc file", FurnishedHome())};
}

}  // namespace bench

// Runs generated scripts as commands and as plain scripts, and compares what comes of them.
// DIFFERENTIAL_SEED picks other scripts, and DIFFERENTIAL_SCRIPTS says how many each shell gets.

#include <filesystem>
#include <set>

#include <re2/re2.h>

#include "base/strings.hpp"
#include "tests/e2e/invariants/scripts.hpp"
#include "tests/e2e/invariants/setting.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace scripts {
namespace {

using harness::Json;

constexpr std::size_t max_disagreements = 10;

/// Takes out the differences in output that can't be avoided.
std::string comparable(const std::string& output) {
  static const RE2 prefix_of_an_error_message("(?m)^.*: ");
  static const RE2 job_number_from_zsh(R"((?m)^\[\d+\]( \d+)+\n)");
  // With job control, bash tells of a job that TERM has ended, if it notices that before a `wait`.
  static const RE2 notice_from_bash(R"((?m)^\[\d+\][-+ ] +Terminated .*\n)");
  std::string text = output;
  RE2::GlobalReplace(&text, notice_from_bash, "");
  RE2::GlobalReplace(&text, prefix_of_an_error_message, "error: ");
  RE2::GlobalReplace(&text, job_number_from_zsh, "");
  return text;
}

class Comparison {
 public:
  explicit Comparison(std::string shell) : shell_(std::move(shell)) {}

  /// Describes both outcomes if the command and the plain script differ. Empty if they agree.
  std::string disagreement(const Block& script) {
    const std::string text = text_of(script);
    const Json plain = as_script(text);
    const Json served = as_command(text);
    if (served == plain) return {};
    return text + "\n--- as a script:  " + guide::brief(plain, 2000) +
           "\n--- as a command: " + guide::brief(served, 2000);
  }

  /// Shrinks the script for as long as the two runs still disagree, and returns the last disagreement.
  std::string reduce(const Block& script, const std::string& found) {
    for (const Block& simpler : simplifications(script)) {
      if (const auto still = disagreement(simpler); !still.empty()) return reduce(simpler, still);
    }
    return found;
  }

 private:
  Json as_script(const std::string& text) {
    harness::write_file(t_.root / "script", text + "\n");
    auto launch = t_.launch({"sh", "-c", R"(exec "$0" "$1" 2>&1)", shell_, t_.root / "script"});
    launch.directory = fresh_folder();
    const auto finished = guide::run_program(launch);
    return {{"output", comparable(finished.output)}, {"exitCode", finished.status}, {"files", files()}};
  }

  Json as_command(const std::string& text) {
    const Json opened = server_.call("create_shell", {{"shell", shell_}, {"cwd", fresh_folder()}});
    const Json shell{{"shellId", opened.at("shellId")}};
    const Json result = server_.run(text, shell);
    Json outcome{{"output", comparable(result.at("output"))},
                 {"exitCode", result.value("exitCode", Json())},
                 {"files", files()}};

    if (result.at("status") != "completed") {
      outcome["status"] = result.at("status");
    } else if (server_.run("true", shell).value("exitCode", Json()) != 0) {
      outcome["next command"] = server_.text();
    }
    server_.call("close_shell", shell);
    return outcome;
  }

  /// Each run has a folder of its own, so that nothing which it leaves running can touch the next one's.
  const std::filesystem::path& fresh_folder() {
    folder_ = t_.work / std::to_string(++runs_);
    create_directory(folder_);
    return folder_;
  }

  [[nodiscard]] Json files() const {
    Json contents = Json::object();
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      contents[entry.path().filename().string()] =
          entry.is_regular_file() ? comparable(harness::read_file(entry)) : "";
    }
    return contents;
  }

  std::string shell_;
  harness::Fixture t_;
  harness::Client& server_ = t_.start({"--no-rc"}, {.remember = false});
  std::filesystem::path folder_;
  int runs_ = 0;
};

void compare_scripts(const std::string& program, Shells shell) {
  const int seed = std::stoi(setting("DIFFERENTIAL_SEED", "1"));
  const int count = std::stoi(setting("DIFFERENTIAL_SCRIPTS", "100"));
  Comparison comparison(program);
  std::set<std::string> disagreements;
  for (int number = 0; number < count && disagreements.size() < max_disagreements; ++number) {
    std::seed_seq own{seed, number};
    const Block script = generate(shell, own);
    if (const std::string found = comparison.disagreement(script); !found.empty())
      disagreements.insert(comparison.reduce(script, found));
  }
  INFO("with seed " << seed << ":\n\n" << base::join(disagreements, "\n\n"));
  CHECK(disagreements.empty());
}

}  // namespace

TEST_CASE("a generated command agrees with the same script in bash") {
  compare_scripts("bash", bash);
}

TEST_CASE("a generated command agrees with the same script in zsh") {
  compare_scripts("zsh", zsh);
}

TEST_CASE("a generated command agrees with the same script in sh") {
  compare_scripts("sh", sh);
}

}  // namespace scripts

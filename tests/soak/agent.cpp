// An agent's calls, checks and random choices. The episodes that use them are in episodes.cpp.

#include "tests/soak/agent.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <optional>
#include <sstream>

#include "guides/runner/client/match.hpp"

namespace soak {
namespace {

constexpr std::size_t trail_lines = 6;
constexpr std::size_t max_findings = 10;

/// A process that is just being started can miss Ctrl-C. TERM follows, and shells tell of that.
/// bash also tells if the signal lands between the forks of the command's pipeline.
bool reports_a_signal(const std::string& line) {
  return line.starts_with("Terminated") || line.starts_with("zsh: terminated") ||
         line.starts_with("zsh: interrupt") || line.starts_with("bash: child setpgid");
}

struct Announcement {
  int command = 0;
  std::string shell;
  std::string event;
};

/// Reads a note such as "Command 3 in shell-2 has ended with exit code 0: see read_shell_output."
std::optional<Announcement> as_announcement(const std::string& note) {
  std::istringstream words(note);
  std::string first, third;
  Announcement told;
  words >> first >> told.command >> third >> told.shell >> std::ws;
  if (!std::getline(words, told.event, ':') || first != "Command" || third != "in") return std::nullopt;
  return told;
}

}  // namespace

void require(bool holds, const std::string& claim) {
  if (!holds) throw std::runtime_error("expected that " + claim);
}

void Agent::play_until(long operations) {
  play(episodes, [&] { return stage_.board.operations() < operations; });
}

void Agent::time_out_until(long timeouts) {
  play({{"timeout keeps state", 1, &Agent::timeout_keeps_state}}, [&] { return stage_.timeouts < timeouts; });
}

void Agent::play(const std::vector<Episode>& repertoire, const std::function<bool()>& wanted) {
  std::vector<double> weights(repertoire.size());
  std::ranges::transform(repertoire, weights.begin(), &Episode::weight);
  std::discrete_distribution<std::size_t> choose(weights.begin(), weights.end());

  const auto going_on = [&] { return wanted() && stage_.findings.size() < max_findings; };
  while (going_on() || !shell_.id.empty()) {
    Episode episode = repertoire[choose(random_)];
    if (shell_.id.empty()) episode = {"open", 0, &Agent::open};
    if (!going_on()) episode = {"close", 0, &Agent::close};
    ++stage_.played[episode.name];
    try {
      (this->*episode.play)();
    } catch (const std::exception& failure) {
      std::string finding = shell_.program + ", " + episode.name + ": " + failure.what();
      for (const std::string& line : trail_) finding += "\n  " + line;
      // Print the finding at once, since a run may take an hour.
      std::cout << "\n" << finding << '\n' << std::flush;
      stage_.findings.push_back(std::move(finding));
      // The model no longer holds for this shell.
      if (!shell_.id.empty()) outcome(begin("close_shell"));
      shell_ = {};
    }
  }
}

int Agent::begin(const std::string& tool, Json arguments) {
  if (tool != "create_shell" && tool != "list_active_shells") arguments["shellId"] = shell_.id;
  note("> " + tool + " " + guide::brief(arguments));
  return stage_.board.begin(tool, std::move(arguments));
}

int Agent::begin_command(const std::string& text, Json arguments) {
  ++shell_.commands;
  arguments["command"] = text;
  return begin("execute_shell_command", std::move(arguments));
}

guide::ToolResult Agent::outcome(int call) {
  guide::ToolResult result = stage_.board.outcome(call);
  note("< " + guide::brief(result.text));
  take_announcements(result.data);
  return result;
}

Json Agent::expect(int call, const Json& wanted) {
  guide::ToolResult result = outcome(call);
  if (result.is_error) throw std::runtime_error("the call was refused");
  const std::string differences = guide::describe_failures(guide::match(result.data, wanted));
  if (!differences.empty()) throw std::runtime_error(differences);

  if (result.data.value("status", "") == "completed") {
    const auto told = stage_.announced.find({result.data.at("shellId"), result.data.at("commandId")});
    if (told != stage_.announced.end() &&
        !told->second.ends_with("exit code " + result.data["exitCode"].dump()))
      throw std::runtime_error("a note said that this command " + told->second);
  }
  return std::move(result.data);
}

void Agent::expect_error(int call, const std::string& phrase) {
  const guide::ToolResult result = outcome(call);
  if (!result.is_error || result.text.find(phrase) == std::string::npos)
    throw std::runtime_error("expected an error that says \"" + phrase + "\"");
}

void Agent::expect_completed(int call, const Script& script, const Model& after) {
  expect(call, {{"shellId", after.id},
                {"commandId", after.commands},
                {"status", "completed"},
                {"output", script.output},
                {"exitCode", script.exit_code},
                {"cwd", after.directory},
                {"notes", nullptr}});
}

void Agent::expect_stopped(int call, const Script& script, const std::string& status) {
  const Json result = expect(call, {{"commandId", shell_.commands},
                                    {"status", status},
                                    {"shellStatus", "idle"},
                                    {"exitCode", nullptr},
                                    {"cwd", shell_.directory}});
  std::istringstream lines(result.at("output").get<std::string>());
  std::string output;
  for (std::string line; std::getline(lines, line);)
    if (!reports_a_signal(line)) output += line;
  if (!script.output.starts_with(output)) throw std::runtime_error("output that the command did not print");
}

void Agent::take_announcements(Json& result) {
  if (!result.contains("notes")) return;
  Json others;
  for (const Json& text : result["notes"]) {
    const auto told = as_announcement(text);
    if (!told) {
      others.push_back(text);
    } else if (told->event != "is waiting for input") {
      const bool is_new = stage_.announced.try_emplace({told->shell, told->command}, told->event).second;
      require(is_new, "an end is announced once: " + text.get<std::string>());
    }
  }
  result.erase("notes");
  if (!others.is_null()) result["notes"] = std::move(others);
}

void Agent::note(std::string line) {
  trail_.push_back(std::move(line));
  if (trail_.size() > trail_lines) trail_.pop_front();
}

int Agent::between(int least, int most) {
  return std::uniform_int_distribution(least, most)(random_);
}

Seconds Agent::moment(Seconds most) {
  return between(0, 3) == 0 ? Seconds::zero() : most * std::pow(between(1, 100) / 100.0, 2);
}

std::string Agent::word() {
  return "w" + std::to_string(between(0, 999'999'999));
}

}  // namespace soak

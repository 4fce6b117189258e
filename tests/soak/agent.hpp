#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tests/soak/shared_client.hpp"

namespace soak {

inline constexpr std::string_view far_prefix = "far-";
/// The timeout for calls that are not meant to time out.
inline constexpr int ample_seconds = 40;

void require(bool holds, const std::string& claim);

/// What the agents share.
struct Stage {
  SharedClient& board;
  /// The session's background process, and how a further client joins it.
  pid_t server;
  guide::Launch joining;
  /// The shell programs to draw from. "far-bash" is a bash that a launcher leads to.
  std::vector<std::string> programs;
  /// Folders to move between.
  std::vector<std::string> folders;
  /// How often each kind of episode was played.
  std::map<std::string, long> played;
  /// How many commands a timeout has stopped.
  long timeouts = 0;
  /// What notes have said of commands' ends, by shell and command.
  std::map<std::pair<std::string, int>, std::string> announced;
  /// The faults that were found, each with the calls that led to it.
  std::vector<std::string> findings;
};

/// Uses one shell at a time, at random, and checks each reply against a model of that shell.
class Agent {
 public:
  Agent(Stage& stage, std::seed_seq& seed) : stage_(stage), random_(seed) {}

  /// Plays until the shared client has counted this many operations, then closes its shell.
  void play_until(long operations);
  /// Keeps one shell, and has its commands time out until the stage has counted this many. Then closes it.
  void time_out_until(long timeouts);

 private:
  /// What must be true of the shell. Each episode leaves it idle, or closed.
  struct Model {
    std::string id;
    std::string program;
    /// The local process.
    pid_t pid = 0;
    std::string directory;
    /// The value of $KEPT.
    std::string kept;
    int commands = 0;
  };
  struct Script {
    std::string text;
    std::string output;
    int exit_code = 0;
  };
  struct Episode {
    const char* name;
    double weight;
    void (Agent::*play)();
  };
  static const std::vector<Episode> episodes;

  void play(const std::vector<Episode>& repertoire, const std::function<bool()>& wanted);

  void open();
  void plain();
  void burst();
  void flood();
  void background();
  void prompt();
  void timeout();
  void timeout_race();
  void timeout_keeps_state();
  void interrupt();
  void cancel();
  void cancel_read();
  void spared_job();
  void list();
  void copy();
  void close_busy();
  void exit();
  void kill();

  // These episodes are in company.cpp. They use another client of the session, or affect every agent.
  void task();
  void state_during_task();
  void departure();
  void stall();
  void long_stall();

  /// A short command that shows the shell's state and changes it. Updates the model.
  Script quick_script();
  /// Prints its output and then never ends.
  Script endless_script();
  /// Starts an endless script, and returns once it has printed.
  void occupy();
  void close();
  /// Closes the shell, which is alive or has crashed. Sometimes goes on in a copy of it.
  void close_or_copy();
  [[nodiscard]] bool is_far() const { return shell_.program.starts_with(far_prefix); }
  [[nodiscard]] bool in_fish() const { return shell_.program == "fish"; }

  int begin(const std::string& tool, Json arguments = {});
  int begin_command(const std::string& text, Json arguments = {});
  /// Requires that `wanted` is a subset of the result.
  Json expect(int call, const Json& wanted);
  void expect_error(int call, const std::string& phrase);
  void expect_completed(int call, const Script& script, const Model& after);
  /// The command was stopped somewhere: it printed the start of its output, and nothing else.
  void expect_stopped(int call, const Script& script, const std::string& status);
  guide::ToolResult outcome(int call);
  /// Takes the notes about other calls' commands out of a result, and checks them.
  void take_announcements(Json& result);
  void note(std::string line);

  int between(int least, int most);
  /// A random time of up to `most`. It is usually short, since that is where the races are.
  Seconds moment(Seconds most);
  std::string word();

  Stage& stage_;
  std::mt19937_64 random_;
  Model shell_;
  std::deque<std::string> trail_;
};

}  // namespace soak

// Set SOAK_SEED, SOAK_CLIENTS or SOAK_REJOINS for another run than the short one.

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <iostream>
#include <list>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>

#include "guides/runner/client/match.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"
#include "tests/support/harness/session.hpp"

namespace {

using harness::Json;

long number_setting(const char* name, long usual) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stol(value) : usual;
}

/// A client with a workspace of its own, which is killed at random points of its calls, and comes back.
/// Each command counts itself in the shell, so one that is lost or runs twice shows in all that follow.
class RestartingClient {
 public:
  RestartingClient(guide::Launch launch, std::seed_seq& seed) : launch_(std::move(launch)), random_(seed) {
    join();
    shell_ = server_->run("count=1").at("shellId");
  }

  void play(long rejoins) {
    for (long round = 0; round < rejoins; ++round) {
      while (below(3) > 0) accept(server_->finish(begin_command()));
      const bool in_call = below(5) > 0;
      const bool answered = in_call && read_for_a_while(begin_command());
      leave();
      join();
      catch_up(in_call && !answered);
    }
  }

  long calls = 0;
  long recovered = 0;

 private:
  long below(long limit) { return std::uniform_int_distribution<long>(0, limit - 1)(random_); }

  void join() {
    server_.emplace(launch_, guide::ClientOptions{
                                 .revision = below(2) == 0 ? guide::legacy_revision : guide::modern_revision,
                                 .remember = false});
  }

  /// Some replies are larger than a pipe.
  int begin_command() {
    lines_ = below(6) == 0 ? 8000 + below(8000) : below(20);
    const std::string pause = below(4) == 0 ? "sleep 0.01; " : "";
    ++calls;
    return server_->begin("execute_shell_command",
                          {{"command", "echo $PWD $((++count)); " + pause + "seq " + std::to_string(lines_) +
                                           "; (exit $((count % 100)))"},
                           {"timeoutSeconds", 45},
                           {"maxOutputChars", 1'000'000}});
  }

  /// Reads none, part or all of the reply, at random. Returns true if it has read all.
  bool read_for_a_while(int id) {
    std::this_thread::sleep_for(std::chrono::microseconds(below(2) == 0 ? below(500) : below(30'000)));
    const auto reply = below(3) == 0 ? server_->next_message(guide::Seconds(0)) : std::nullopt;
    if (!reply) return false;
    expect(*reply, {{"id", id}});
    accept(reply->at("result").at("structuredContent"));
    return true;
  }

  void leave() {
    const long way = below(3);
    if (way == 0) {
      server_->process().close_output();
      server_->process().close_input();
    }
    harness::kill_unread(*server_, way == 0 ? 0 : way == 1 ? SIGKILL : SIGTERM);
  }

  /// A call that was not answered has either never begun, or its whole result is still unread.
  void catch_up(bool unanswered) {
    const Json latest =
        server_->read({{"shellId", shell_}, {"timeoutSeconds", 45}, {"maxOutputChars", 1'000'000}});
    if (!unanswered || latest.at("commandId") == count_)
      return expect(latest, {{"commandId", count_}, {"output", ""}});
    accept(latest);
    ++recovered;
  }

  void accept(const Json& result) {
    std::string output = launch_.directory.string() + ' ' + std::to_string(++count_) + '\n';
    for (long line = 1; line <= lines_; ++line) output += std::to_string(line) + '\n';
    expect(result,
           {{"shellId", shell_}, {"commandId", count_}, {"exitCode", count_ % 100}, {"output", output}});
  }

  /// Throws, since Catch2's assertions are for one thread.
  static void expect(const Json& actual, const Json& wanted) {
    const std::string differences = guide::describe_failures(guide::match(actual, wanted));
    if (!differences.empty()) throw std::runtime_error(differences + "\nin " + guide::brief(actual));
  }

  guide::Launch launch_;
  std::mt19937 random_;
  std::optional<guide::Client> server_;
  std::string shell_;
  long count_ = 1;
  long lines_ = 0;
};

}  // namespace

TEST_CASE("Clients of a session that are killed and rejoin get each line once, and stop leaves nothing") {
  const long seed = number_setting("SOAK_SEED", 1);
  const long client_count = number_setting("SOAK_CLIENTS", 4);
  const long rejoins = number_setting("SOAK_REJOINS", 100);
  harness::SessionFixture t;
  std::list<RestartingClient> clients;
  for (long index = 0; index < client_count; ++index) {
    guide::Launch launch = t.session_server({"--max-shells", std::to_string(client_count)});
    std::filesystem::create_directory(launch.directory = t.work / std::to_string(index));
    std::seed_seq own{seed, index};
    clients.emplace_back(launch, own);
  }
  const pid_t background = t.background();
  const auto count_sockets_and_pipes = [&] {
    return std::ranges::count_if(leftovers::descriptors(background), [](const std::string& target) {
      return !target.starts_with("/") || target.starts_with("/memfd");
    });
  };
  const auto held_at_start = count_sockets_and_pipes();

  std::list<std::future<void>> playing;
  for (RestartingClient& client : clients)
    playing.push_back(
        std::async(std::launch::async, &RestartingClient::play, &client, rejoins / client_count));
  for (auto& played : playing) CHECK_NOTHROW(played.get());

  long calls = 0;
  long recovered = 0;
  for (const RestartingClient& client : clients) {
    calls += client.calls;
    recovered += client.recovered;
  }
  std::cout << calls << " commands and " << rejoins << " rejoins by " << client_count << " clients, seed "
            << seed << "; " << recovered << " results were read after a rejoin; "
            << leftovers::kilobytes(background, "VmRSS") << " kB resident\n";
  CHECK(recovered > 0);
  CHECK(t.background() == background);
  CHECK(count_sockets_and_pipes() == held_at_start);
  CHECK(t.stop().status == 0);
  harness::require_no_session_left(t);
}

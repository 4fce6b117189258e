#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "guides/runner/client/scratch.hpp"
#include "guides/runner/format/placeholders.hpp"
#include "guides/runner/scenarios/outcome.hpp"

namespace guide {

struct RunSettings {
  /// The server's command line, which a scenario's options follow.
  std::vector<std::string> server;
  /// For the whole scenario.
  Seconds timeout{120};
  bool sandbox = false;
  bool debug_log = false;
};

/// Where one scenario plays: scratch folders, a server in them, and a person who answers its questions.
class ScenarioRun {
 public:
  /// Starts a server, lets `play` use it, and requires a clean exit. Whatever is thrown, but for Aborted,
  /// becomes the outcome's failure.
  static Outcome perform(const Scenario& scenario, const RunSettings& settings,
                         const std::function<void(ScenarioRun&, Outcome&)>& play);

  /// The client, whose waits end at the scenario's deadline.
  [[nodiscard]] Client& client();
  /// Makes the event's call, and fills in its result, notes and time. `approve` gives the person's answer to
  /// each question. Returns those questions.
  std::vector<std::string> call(Event& event, const std::function<bool()>& approve);
  void restart();

  [[nodiscard]] const Placeholders& placeholders() const { return placeholders_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }

 private:
  ScenarioRun(const Scenario& scenario, const RunSettings& settings, Outcome& outcome);
  ~ScenarioRun();
  void start();
  void end();
  void drop_server();

  const Scenario& scenario_;
  const RunSettings& settings_;
  Outcome& outcome_;
  Deadline deadline_;
  Scratch scratch_;
  Placeholders placeholders_;
  std::optional<Client> client_;
};

}  // namespace guide

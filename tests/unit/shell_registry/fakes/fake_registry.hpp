#pragma once

// A registry whose clock and shells are make-believe, so that the real defaults can be tested in no time.

#include <list>
#include <optional>
#include <stop_token>

#include "shell_registry/registry.hpp"
#include "tests/support/catch.hpp"
#include "tests/unit/shell_registry/fakes/fake_host.hpp"

namespace shell_registry::testing {

/// A call, and its answer once there is one.
template <class T>
struct Pending {
  [[nodiscard]] bool answered() const { return outcome.has_value(); }
  const T* operator->() const {
    REQUIRE(answered());
    REQUIRE(outcome->index() == 0);
    return &std::get<0>(*outcome);
  }
  template <class Kind>
  [[nodiscard]] const Kind* error() const {
    return answered() && outcome->index() == 1 ? std::get_if<Kind>(&std::get<1>(*outcome)) : nullptr;
  }
  template <class Kind>
  [[nodiscard]] const Kind* notes() const {
    return find_note<Kind>(operator->()->notes);
  }
  Call<T> call() {
    return {.reply = [this](Outcome<T> answer) { outcome = std::move(answer); },
            .cancel = canceller.get_token()};
  }

  std::optional<Outcome<T>> outcome;
  std::stop_source canceller;
};

/// Each call is made, and whatever needs no time is done, before these return.
class FakeRegistry {
 public:
  explicit FakeRegistry(Config config = {}) : FakeRegistry(std::make_unique<FakeHost>(), std::move(config)) {}

  Pending<ShellInfo>& open(OpenRequest request = {});
  Pending<CommandResult>& execute(ExecuteRequest request);
  Pending<CommandResult>& send(InputRequest request);
  Pending<CommandResult>& read(ReadRequest request);
  Pending<CommandResult>& interrupt(std::string_view shell);
  /// Runs a command to its end.
  Pending<CommandResult>& complete(ExecuteRequest request);

  void pass(Duration time = {}) { host.pass(time); }
  /// The nth process to be started, from 1.
  FakeShell& shell(std::size_t number) { return host.shells.at(number - 1); }
  std::vector<std::string> ids();

  FakeHost& host;
  Registry registry;

 private:
  FakeRegistry(std::unique_ptr<FakeHost> fake, Config config);
  Pending<CommandResult>& settled();

  std::list<Pending<CommandResult>> results_;
  std::list<Pending<ShellInfo>> openings_;
};

Pattern pattern(std::string_view source);

}  // namespace shell_registry::testing

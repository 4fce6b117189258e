#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {

FakeRegistry::FakeRegistry(std::unique_ptr<FakeHost> fake, Config config)
    : host(*fake), registry(std::move(fake), std::move(config)) {
  REQUIRE_FALSE(registry.set_workspace({"/"}));
}

Pending<CommandResult>& FakeRegistry::settled() {
  pass();
  return results_.back();
}

Pending<ShellInfo>& FakeRegistry::open(OpenRequest request) {
  registry.open(std::move(request), openings_.emplace_back().call());
  pass();
  return openings_.back();
}

Pending<CommandResult>& FakeRegistry::execute(ExecuteRequest request) {
  registry.execute(std::move(request), results_.emplace_back().call());
  return settled();
}

Pending<CommandResult>& FakeRegistry::send(InputRequest request) {
  registry.send_input(std::move(request), results_.emplace_back().call());
  return settled();
}

Pending<CommandResult>& FakeRegistry::read(ReadRequest request) {
  registry.read(std::move(request), results_.emplace_back().call());
  return settled();
}

Pending<CommandResult>& FakeRegistry::interrupt(std::string_view shell) {
  registry.interrupt(shell, results_.emplace_back().call());
  return settled();
}

Pending<CommandResult>& FakeRegistry::complete(ExecuteRequest request) {
  request.command = "to be completed";
  execute(std::move(request));
  for (FakeShell& shell : host.shells) {
    if (shell.command == "to be completed") shell.finish();
  }
  return settled();
}

std::vector<std::string> FakeRegistry::ids() {
  std::vector<std::string> listed;
  for (const ShellInfo& shell : registry.list()) listed.push_back(shell.id);
  return listed;
}

Pattern pattern(std::string_view source) {
  return std::get<Pattern>(Pattern::compile(source));
}

}  // namespace shell_registry::testing

#include "tests/unit/shell_registry/host/fake_host.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace shell_registry::testing {
namespace {

std::string between(std::string_view text, std::string_view before, std::string_view after) {
  const auto start = text.find(before) + before.size();
  return std::string(text.substr(start, text.find(after, start) - start));
}

Config with_bash(Config config) {
  config.shell = "bash";
  return config;
}

}  // namespace

void FakePty::print(const std::string& bytes) {
  host_.post([this, bytes] {
    if (!ended) listener_.on_bytes(bytes);
  });
}

void FakePty::mark(const std::string& payload) {
  print("\033]" + nonce_ + ";" + payload + "\a");
}

void FakePty::finish(int exit_code) {
  command.reset();
  mark("E;" + step_ + ";" + std::to_string(exit_code) + ";;" + cwd);
}

void FakePty::exit(int exit_code) {
  host_.post([this, exit_code] { listener_.on_exit(exit_code); });
}

void FakePty::control(std::string_view text) {
  if (text.starts_with("__sr_nonce=")) {
    nonce_ = between(text, "=", " ");
    if (!hangs_in_rc || between(text, "__sr_rc=", ";").empty()) mark("S;/bin");
    return;
  }
  if (!text.starts_with("\\__sr_begin")) {
    if (!command && drops_recoveries-- <= 0) finish();
    return;
  }
  step_ = between(text, " ", " ");
  if (drops_lines-- > 0) return;
  mark("B;" + step_);
  if (text.find("builtin cd ") == std::string_view::npos) {
    command = between(text, "eval '", "' <>");
  } else {
    cwd = between(text, R"(cd '"'"')", "'");
    finish();
  }
}

std::size_t FakePty::type(std::string_view bytes) {
  typed += bytes;
  return bytes.size();
}

void FakePty::signal(const std::string& name) {
  if (std::ranges::count(signals, name) > 0) return;
  signals.push_back(name);
  if (command && name == yields_to) finish(130);
}

Survivors FakePty::signal_command(Force force) {
  if (command && force != Force::none) signal(force == Force::kill ? "KILL" : "TERM");
  if (command && owned_by_root) return {1, {"apt (pid 7)"}};
  return {command ? 1U : 0U};
}

void FakePty::end(std::function<void()> done) {
  ended = true;
  if (done) host_.post(done);
}

void FakeHost::pass(Duration time) {
  for (const Time until = now_ + time;;) {
    if (!posted_.empty()) {
      const auto work = std::move(posted_.front());
      posted_.pop_front();
      work();
    } else if (alarm_ <= until) {
      now_ = std::exchange(alarm_, Time::max());
      ++wake_ups;
    } else {
      now_ = until;
      return;
    }
    wake_();
  }
}

Pty& FakeHost::spawn(const Launch& launch, Pty::Listener& listener) {
  prepare(ptys.emplace_back(*this, launch, listener));
  return ptys.back();
}

std::filesystem::path FakeHost::private_folder(const std::string& name) {
  throw std::system_error(std::make_error_code(std::errc::no_space_on_device), name);
}

FakeRegistry::FakeRegistry(std::unique_ptr<FakeHost> fake, Config config)
    : host(*fake), registry(std::move(fake), with_bash(std::move(config))) {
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
  for (FakePty& shell : host.ptys) {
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

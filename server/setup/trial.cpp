#include "server/setup/trial.hpp"

#include <memory>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "base/private_files.hpp"
#include "base/random.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/render/errors.hpp"

namespace server::setup {
namespace {

std::filesystem::path make_trial_folder() {
  const auto parent = base::temporary_folder();
  const auto folder = parent / ("shell-doctor-" + base::random_digits(12));
  try {
    // This makes a missing TMPDIR, as the server does.
    base::ensure_private_folder(folder);
  } catch (const std::system_error& failure) {
    throw std::system_error(failure.code(),
                            std::string(base::on_windows ? "Set TEMP and TMP" : "Set TMPDIR") +
                                " to a folder that you can write in, unlike " + parent.string());
  }
  std::filesystem::create_directory(folder / "work");
  return std::filesystem::canonical(folder);
}

/// `explain` goes on to name tools, which a person can't call.
std::string explain_to_user(const shell_registry::Error& error) {
  const auto* refused = std::get_if<shell_registry::error::NoIntegration>(&error);
  return refused != nullptr ? refused->program + ": " + cause_of(*refused) : explain(error);
}

}  // namespace

TrialFolder::TrialFolder() : path(make_trial_folder()) {}

TrialFolder::~TrialFolder() {
  base::remove_own(path);
}

template <class Result, class Start>
Result Trial::await(Start start) {
  // A shell whose start-up files hang is started a second time, without them. A stop may use up its grace.
  const auto& config = registry_.config();
  const auto limit = 2 * config.startup_timeout + config.grace + std::chrono::seconds(15);
  const auto deadline = shell_registry::Clock::now() + limit;
  // Shared, since the reply may come after this function has given up.
  const auto outcome = std::make_shared<std::optional<shell_registry::Outcome<Result>>>();
  shell_registry::Call<Result> call;
  call.reply = [outcome](shell_registry::Outcome<Result> given) { *outcome = std::move(given); };
  start(std::move(call));
  io_.restart();
  while (!*outcome && shell_registry::Clock::now() < deadline && !io_.stopped()) io_.run_one_until(deadline);
  if (!*outcome)
    throw std::runtime_error("There was no answer in " + base::seconds_text(limit) + " seconds.");
  if (const auto* error = std::get_if<shell_registry::Error>(&**outcome))
    throw std::runtime_error(explain_to_user(*error));
  return std::get<Result>(std::move(**outcome));
}

Trial::Trial(const shell_registry::Config& config, const TrialFolder& folder) : registry_(io_, config) {
  registry_.remove_at_exit(folder.path);
  if (const auto refused = registry_.set_workspace({folder.path / "work"}))
    throw std::runtime_error(explain_to_user(*refused));
  shell_registry::OpenRequest request;
  request.environment = {"SHELL_DOCTOR=" + folder.path.string()};
  shell_ = await<shell_registry::ShellInfo>([&](auto call) { registry_.open(request, std::move(call)); });
}

shell_registry::CommandResult Trial::run(const std::string& command, shell_registry::ExecuteRequest request) {
  request.command = command;
  request.shell = shell_.id;
  request.on_timeout = shell_registry::OnTimeout::interrupt;
  if (!request.timeout) request.timeout = std::chrono::seconds(10);
  return await<shell_registry::CommandResult>(
      [&](auto call) { registry_.execute(request, std::move(call)); });
}

shell_registry::CommandResult Trial::answer(const std::string& line) {
  shell_registry::InputRequest request;
  request.shell = shell_.id;
  request.text = line + "\r";
  request.timeout = std::chrono::seconds(10);
  return await<shell_registry::CommandResult>(
      [&](auto call) { registry_.send_input(request, std::move(call)); });
}

void Trial::close() {
  await<std::string>([&](auto call) { registry_.close(shell_.id, std::move(call)); });
}

}  // namespace server::setup

#pragma once

#include <filesystem>
#include <string>

#include <boost/asio/io_context.hpp>

#include "server/setup/trial_commands.hpp"
#include "shell_registry/registry.hpp"

namespace server::setup {

/// A private folder that goes when this object does.
struct TrialFolder {
  TrialFolder();
  TrialFolder(const TrialFolder&) = delete;
  ~TrialFolder();

  const std::filesystem::path path;
};

/// One shell of a real Registry, driven call by call. Every function waits for a limited time, and throws
/// std::runtime_error with a sentence for a person.
class Trial {
 public:
  /// Opens the shell. Its workspace is the folder "work" in `folder`, which it knows as $SHELL_DOCTOR.
  Trial(const shell_registry::Config& config, const TrialFolder& folder);

  [[nodiscard]] const shell_registry::ShellInfo& shell() const { return shell_; }
  [[nodiscard]] const TrialCommands& commands() const { return trial_commands(shell_.type); }
  shell_registry::CommandResult run(const std::string& command, shell_registry::ExecuteRequest request = {});
  shell_registry::CommandResult answer(const std::string& line);
  void close();

 private:
  template <class Result, class Start>
  Result await(Start start);

  boost::asio::io_context io_{1};
  shell_registry::Registry registry_;
  shell_registry::ShellInfo shell_;
};

}  // namespace server::setup

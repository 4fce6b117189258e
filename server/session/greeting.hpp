#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/options.hpp"
#include "server/session/link.hpp"
#include "server/session/option_texts.hpp"

namespace server::session {

/// What a server tells the session that it joins.
struct Greeting {
  /// Of this process.
  static Greeting make(const std::string& name, const Options& given);
  /// The options that are not a client's to choose are taken from `session_options`.
  static Greeting decode(const Message& message, const Options& session_options);
  [[nodiscard]] Message encode() const;

  std::string session;
  OptionTexts safety;
  OptionTexts shared;
  Options options;
  /// The folders of --workspace with their links unresolved, for the sandbox to judge.
  std::vector<std::filesystem::path> sandboxed_workspace;
  std::map<std::string, std::string, std::less<>> environment;
  std::filesystem::path directory;
  /// Its stdin and stdout lead to sshd.
  bool relayed = false;
  /// It was in this session before, until the background process died.
  bool rejoining = false;
};

}  // namespace server::session

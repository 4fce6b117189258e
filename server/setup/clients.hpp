#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/setup/format.hpp"

namespace server::setup {

/// An MCP client, and where it keeps the servers for all of this user's projects.
struct KnownClient {
  using Words = std::vector<std::string>;

  std::string name;
  std::string program;
  std::filesystem::path file;
  /// Exists once the client has been used.
  std::filesystem::path folder;
  std::shared_ptr<const Format> format;
  /// The client replaces a variable that starts so in an entry, and has no escape for it. Empty if none.
  std::string variable_start;
  /// The arguments of `program` that add an entry and remove it, if it can.
  std::function<Words(const Entry&)> add;
  Words remove;
  /// Those commands write the values of variables into the file, in place of their names.
  bool writes_variables_out = false;
};

/// Their paths follow from this process's environment.
std::vector<KnownClient> known_clients();

}  // namespace server::setup

#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/setup/config_file.hpp"
#include "server/setup/needs.hpp"
#include "server/setup/replace/replacement.hpp"

namespace server::setup {

/// An MCP client, and where it keeps the servers for all of this user's projects.
struct KnownClient {
  std::string name;
  std::string program;
  /// A new entry goes in the first of these files. An old entry is found in any of them.
  std::vector<Place> places;
  /// A folder that exists once the client has been used.
  std::filesystem::path folder;
  /// Why the client would not see an entry on this machine, and what to do. Empty if it would.
  std::string why_absent{};
  /// How the variables start that the client expands in an entry, such as "${". They can't be escaped.
  Words variable_starts{};
  /// The arguments of `program` that add an entry and remove it, if it can.
  std::function<Words(const Entry&)> add{};
  Words remove{};
  /// The client's own commands write the values of variables into the file, in place of their names.
  bool writes_variables_out = false;
  /// The client passes a server only a few variables, such as HOME and PATH, and can't forward any other by
  /// name.
  bool passes_few_variables = false;
  Needs needs{};
  /// Null if the client has no shell that `setup --replace` could switch off.
  std::shared_ptr<const Replacement> replacement{};
};

/// The clients' paths follow from this process's environment.
std::vector<KnownClient> known_clients();

}  // namespace server::setup

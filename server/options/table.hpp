#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/options/options.hpp"

namespace server {

/// Whose value of an option counts, when several servers share a session.
enum class Scope {
  /// Each client has its own.
  client,
  /// The server that started the session decides for all.
  shared,
  /// A session's shells are open to all its clients, so they must all have asked for the same guards.
  must_match,
};

inline constexpr std::string_view variable_prefix = "SHELL_REGISTRY_";

struct Option {
  /// Its environment variable.
  [[nodiscard]] std::string variable() const;
  /// Whether this system can do what it asks for.
  [[nodiscard]] bool is_available() const;
  /// These three throw std::invalid_argument.
  void check_availability() const;
  void check_existence(const std::string& value) const;
  [[noreturn]] void reject(const std::string& value, const std::string& expected) const;

  std::string name;
  Scope scope;
  /// What --help calls its value. Empty for a flag.
  std::string type;
  std::string help;
  /// If set, it may be repeated, and its variable has this between the values.
  char separator = 0;
  std::string by_default;
  /// Checks and stores a value, and returns it in a spelling that means the same in any process.
  std::function<std::string(const Option& self, const std::string& value)> store;
  /// Its value is a path, so two spellings may mean the same.
  bool is_path = false;
  /// Its value must be an existing directory when it is given. A session goes on if that is removed later.
  bool must_exist = false;
  /// The heading under which --help lists it.
  std::string_view subject;
};

/// Every option of the server, in the order of --help. Each stores into `options`.
std::vector<Option> option_table(Options& options);
/// Throws std::invalid_argument, which names the option.
Options make_options(const Settings& settings);

}  // namespace server

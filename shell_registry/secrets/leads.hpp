#pragma once

// The secrets that are told by what comes before them: `TOKEN=`, `"password": "`, or `https://user:`.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/secrets/names.hpp"

namespace shell_registry {

/// How far before its place `find_lead` may look.
inline constexpr std::size_t lead_look_back = 128;

struct Lead {
  enum class Form {
    /// NAME=value, as `env` prints it.
    variable,
    /// Any other name with `=` or `:`, which may be source code.
    setting,
    /// `--token value`, or the `password value` of a .netrc file.
    argument,
    url,
  };

  std::size_t value_start = 0;
  std::string name;
  Form form = Form::setting;
  Telling telling = Telling::surely;
  /// What ends the value, if it is enclosed.
  char closer = 0;
  /// The name follows punctuation, so other settings may follow the value at once, as in a query string.
  bool is_in_list = false;
};

struct LeadSearch {
  std::optional<Lead> lead;
  /// No other lead is to be looked for before this place.
  std::size_t end = 0;
  /// The bytes have ended too early to tell.
  bool is_undecided = false;
};

/// Every lead has one of these.
std::vector<std::string> lead_keywords();

/// The lead whose keyword starts at `at`.
LeadSearch find_lead(std::string_view bytes, std::size_t at);

}  // namespace shell_registry

#pragma once

// A lead is text that shows that a secret follows: `TOKEN=`, `"password": "`, or `https://user:`.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/secrets/names.hpp"

namespace shell_registry {

/// How many bytes before `at` `find_lead` may read.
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
  /// The quote or other character that ends the value, or 0 if the value is not enclosed.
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

/// Every lead contains one of these texts.
std::vector<std::string> lead_keywords();

/// The lead whose keyword starts at `at`.
LeadSearch find_lead(std::string_view bytes, std::size_t at);

}  // namespace shell_registry

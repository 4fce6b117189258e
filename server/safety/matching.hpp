#pragma once

// Whether a command has the arguments that a pattern names. Deny rules, the list of destructive commands and
// that of wrappers are all such patterns.

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "server/safety/arguments.hpp"

namespace server {

/// `*` matches any text.
bool matches_wildcards(std::string_view pattern, std::string_view word);

/// What a word is taken for if only the shell can tell its value, as with `$verb`.
enum class Unexpanded {
  nothing,
  /// Any subcommand where one must stand, any option after dashes, and any value after an option.
  subcommand_or_option,
};

/// Whether `given` has every option of `wanted`, anywhere and in any spelling, and its operands in order.
/// Other operands may come between those, but not before a subcommand.
bool includes(const Arguments& given, const Arguments& wanted, Unexpanded unexpanded = Unexpanded::nothing);

/// Whether the first operand may be `pattern`.
bool starts_with_operand(const Arguments& given, std::string_view pattern);

/// The indexes of the words that may be the next operand after those that `patterns` match. There are several
/// if an unknown option may have a value.
std::vector<std::size_t> places_after(const Arguments& given, std::span<const std::string_view> patterns);

}  // namespace server

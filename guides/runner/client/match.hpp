#pragma once

#include <functional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace guide {

/// One comparison, in words.
struct Check {
  /// Such as `shells[0].status is "idle"`.
  std::string claim;
  bool passed;
  /// The actual value, in words.
  std::string found;
};

/// Decides a `{"$name": operand}` that stands in place of a value.
using Operators =
    std::function<bool(const std::string& name, const nlohmann::json& operand, const nlohmann::json& actual)>;

/// Checks that `wanted` is a subset of `actual`, leaf by leaf. An object may have more fields, an array must
/// have the same length, and `null` stands for an absent field. Strings must be equal.
[[nodiscard]] std::vector<Check> match(const nlohmann::json& actual, const nlohmann::json& wanted,
                                       const Operators& operators = {});

/// The checks that failed, a line each. Empty if none did.
[[nodiscard]] std::string describe_failures(const std::vector<Check>& checks);

}  // namespace guide

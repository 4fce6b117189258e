#pragma once

#include <string>

#include "guides/runner/client/client.hpp"

namespace guide {

/// Decides `$contains`, `$matches` and the rest, for `match`. Throws Mistake for an unknown operator, or an
/// operand that is unfit, whatever `actual` is.
bool apply_operator(const std::string& name, const Json& operand, const Json& actual);

/// Throws Mistake for any unfit operator, and any empty object, in an expectation.
void validate_expectation(const Json& wanted);

}  // namespace guide

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guides/runner/client/client.hpp"
#include "guides/runner/client/match.hpp"
#include "guides/runner/format/placeholders.hpp"

namespace guide {

/// A call block, ready to run. Expectations that it doesn't have are null.
struct Step {
  bool restart = false;
  std::string tool;
  Json arguments;

  /// What is expected of the structured result, of the text, and of the question that the person is asked.
  Json expect, text, question;
  bool expects_error = false;
  /// The person's answer. Without it, they decline.
  std::optional<bool> approve;
  /// How long to repeat the call until its checks pass.
  Seconds retry{0};

  /// `questions` are those that the person was asked during the call.
  [[nodiscard]] std::vector<Check> check(const ToolResult& result,
                                         const std::vector<std::string>& questions) const;
};

/// The JSON of a call block whose content starts at `line`. Throws Malformed.
[[nodiscard]] Json parse_call(const std::string& content, const std::filesystem::path& file, int line);

/// Throws Mistake.
[[nodiscard]] Step make_step(const Json& call, const Placeholders& placeholders);

}  // namespace guide

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/safety/destructive.hpp"

namespace server {

/// What the person is asked to approve. Its texts may hold any bytes.
struct Question {
  /// The command, or what stands for it. It is shown whole.
  std::string subject;
  /// Such as "Run this command?".
  std::string_view ask;
  /// A line each, such as "Directory: /src".
  std::vector<std::string> facts;
  Hazard hazard;
};

/// The subject comes first, since Claude Code shows only four lines. If it may not fit in those, a line
/// before it gives its size and its destructive part.
std::string wording(const Question& question);

}  // namespace server

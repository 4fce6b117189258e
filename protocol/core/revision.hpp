#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace mcp {

/// In order of age, so that "is this feature there yet" is a comparison.
enum class Revision { v2024_11_05, v2025_03_26, v2025_06_18, v2025_11_25, v2026_07_28 };

inline constexpr std::array<std::string_view, 5> revision_names{"2024-11-05", "2025-03-26", "2025-06-18",
                                                                "2025-11-25", "2026-07-28"};

constexpr std::string_view name_of(Revision revision) {
  return revision_names.at(static_cast<std::size_t>(revision));
}

constexpr std::optional<Revision> revision_named(std::string_view name) {
  const auto* found = std::ranges::find(revision_names, name);
  if (found == revision_names.end()) return std::nullopt;
  return static_cast<Revision>(found - revision_names.begin());
}

/// Modern revisions are the stateless ones: they have no handshake, and the server sends no requests in them.
constexpr bool is_modern(Revision revision) {
  return revision >= Revision::v2026_07_28;
}

}  // namespace mcp

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "guides/runner/client/client.hpp"

namespace guide {

struct CallBlock {
  int line;
  Json json;
};

/// A scenario as written: its texts may hold placeholders. A table makes one for each row.
struct Scenario {
  std::filesystem::path file;
  int line = 0;
  /// The file's stem; its path, if two guides of a run share a stem.
  std::string guide;
  std::string id, title;
  /// The row of its Examples table, from 1. It is 0 without a table.
  int row = 0;
  /// That row's cells, by the column's name in lower case.
  std::map<std::string, std::string> cells;

  std::vector<std::string> tags, server_options;
  Environment environment;
  std::vector<CallBlock> calls;

  // For a model.
  std::string task, expected_behavior;
  std::vector<std::string> criteria;
  /// The person's answers, in order.
  std::vector<bool> approvals;

  [[nodiscard]] std::string name() const { return guide + ":" + id + (row ? "#" + std::to_string(row) : ""); }
  [[nodiscard]] std::filesystem::path assets() const {
    return std::filesystem::absolute(file).lexically_normal().replace_extension();
  }
};

}  // namespace guide

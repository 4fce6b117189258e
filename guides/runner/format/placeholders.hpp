#pragma once

#include <filesystem>
#include <string>

#include "guides/runner/format/scenario.hpp"

namespace guide {

/// Fills in `[[asset:NAME]]`, `{{path:NAME}}`, `{{workspace}}`, `{{home}}` and `{{row:COLUMN}}`.
/// What is put in is never searched again. Everything here throws Mistake.
class Placeholders {
 public:
  Placeholders(const Scenario& scenario, std::filesystem::path workspace, std::filesystem::path home)
      : scenario_(scenario), workspace_(std::move(workspace)), home_(std::move(home)) {}

  [[nodiscard]] std::string fill(const std::string& text) const { return fill_text(text, false); }

  /// Fills every string. One that is only `{{row-json:COLUMN}}` becomes the cell's JSON value.
  /// In `arguments.command`, a path is quoted as far as its place in the command line needs.
  [[nodiscard]] Json fill_call(const Json& call) const;

 private:
  [[nodiscard]] Json fill_value(const Json& value) const;
  [[nodiscard]] std::string fill_text(const std::string& text, bool for_shell) const;
  [[nodiscard]] std::filesystem::path asset(const std::string& name) const;
  [[nodiscard]] const std::string& cell(const std::string& column) const;

  const Scenario& scenario_;
  std::filesystem::path workspace_, home_;
};

}  // namespace guide

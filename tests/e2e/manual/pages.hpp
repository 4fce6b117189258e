#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "guides/runner/format/markdown.hpp"

namespace manual {

using Lines = std::vector<std::string>;

struct Page {
  /// `name` is relative to the top of the project.
  explicit Page(const std::filesystem::path& name);

  /// The contents of the code blocks in this language.
  [[nodiscard]] std::vector<std::string> code(std::string_view language) const;

  std::filesystem::path file;
  std::string text;
  std::vector<guide::markdown::Block> blocks;
};

/// The README, and the pages under docs/.
[[nodiscard]] std::vector<Page> manual_pages();
[[nodiscard]] std::vector<Page> pages_in(const std::string& folder);

[[nodiscard]] Lines lines_of(std::string_view text);

}  // namespace manual

#include "tests/e2e/manual/pages.hpp"

#include "base/strings.hpp"
#include "guides/runner/client/scratch.hpp"

namespace manual {

Page::Page(const std::filesystem::path& name)
    : file(PROJECT_DIR / name),
      text(guide::read_file(file)),
      blocks(guide::markdown::parse(lines_of(text))) {}

std::vector<std::string> Page::code(std::string_view language) const {
  std::vector<std::string> contents;
  for (const auto& block : blocks) {
    const auto* code = std::get_if<guide::markdown::Verbatim>(&block.content);
    if (code != nullptr && code->info == language) contents.push_back(code->content);
  }
  return contents;
}

std::vector<Page> pages_in(const std::string& folder) {
  std::vector<Page> pages;
  for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(PROJECT_DIR) / folder)) {
    if (entry.path().extension() == ".md") pages.emplace_back(entry.path());
  }
  return pages;
}

std::vector<Page> manual_pages() {
  auto pages = pages_in("docs");
  pages.emplace_back("README.md");
  return pages;
}

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) lines.emplace_back(base::take_until(text, '\n'));
  return lines;
}

}  // namespace manual

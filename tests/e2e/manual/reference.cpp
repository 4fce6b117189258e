// The manual's reference pages agree with the code, and its links lead somewhere.

#include <algorithm>
#include <iterator>
#include <sstream>

#include <re2/re2.h>

#include "base/strings.hpp"
#include "server/options/table.hpp"
#include "tests/e2e/manual/pages.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace manual {
namespace {

/// The name that GitHub gives a heading in links.
std::string anchor_of(const std::string& heading) {
  std::string anchor = base::replace_all(base::lower_case(heading), " ", "-");
  RE2::GlobalReplace(&anchor, R"([^\w-])", "");
  return anchor;
}

bool has_anchor(const Page& page, const std::string& anchor) {
  return std::ranges::any_of(page.blocks, [&](const guide::markdown::Block& block) {
    const auto* heading = std::get_if<guide::markdown::Heading>(&block.content);
    return heading != nullptr && anchor_of(heading->text) == anchor;
  });
}

/// Without the code blocks, in which a lambda looks like a link.
std::string prose_of(const Page& page) {
  std::string text;
  for (const auto& block : page.blocks) {
    if (const auto* prose = std::get_if<guide::markdown::Prose>(&block.content)) text += prose->text + '\n';
  }
  return text;
}

/// The table row that has the tool's name, or else the section that is named after it.
std::string reference_for(const std::string& tool) {
  const std::string text = Page("docs/tools.md").text + Page("docs/files.md").text;
  std::string found;
  CHECK((RE2::PartialMatch(text, "(?m)^(\\| `" + tool + "` .*)", &found) ||
         RE2::PartialMatch(text, "(?s)\n## `" + tool + "`(.*?)\n## ", &found)));
  return found;
}

}  // namespace

TEST_CASE("The manual has every option, with the default that the code has") {
  const std::string page = Page("docs/options.md").text;
  server::Options defaults;
  for (const server::Option& option : server::option_table(defaults)) {
    INFO(option.name);
    std::string printed;
    CHECK(RE2::PartialMatch(page, "(?m)^\\|[^|]*`--" + option.name + "[ `][^|]*\\|([^|]*)\\|", &printed));
    CHECK(base::trim(printed) == option.by_default);
  }
}

TEST_CASE("The manual has every tool, with each of its arguments") {
  harness::Fixture t;
  const auto tools = t.start().result("tools/list").at("tools");
  REQUIRE_FALSE(tools.empty());
  for (const auto& tool : tools) {
    INFO(tool.at("name"));
    // The page on files names `shellId` and `inside` once, for all its tools.
    const std::string reference = reference_for(tool.at("name")) + "`shellId` `inside`";
    const auto arguments = tool.at("inputSchema").value("properties", harness::Json::object());
    for (const auto& argument : arguments.items())
      CHECK_THAT(reference, mentions("`" + argument.key() + "`"));
  }
}

TEST_CASE("Each link in the manual and the contributors' pages leads to a file and a heading") {
  auto pages = manual_pages();
  std::ranges::move(pages_in("contributing"), std::back_inserter(pages));
  pages.emplace_back("CHANGELOG.md");
  for (const Page& page : pages) {
    const std::string prose = prose_of(page);
    re2::StringPiece rest = prose;
    for (std::string path, anchor;
         RE2::FindAndConsume(&rest, R"(\]\(([\w./-]*)#?([\w-]*)\))", &path, &anchor);) {
      INFO(page.file << " links to " << path << "#" << anchor);
      const auto target = path.empty() ? page.file : page.file.parent_path() / path;
      CHECK((exists(target) && (anchor.empty() || has_anchor(Page(target), anchor))));
    }
  }
}

TEST_CASE("The manual stays short enough to be read") {
  std::ptrdiff_t words = 0;
  for (const Page& page : manual_pages()) {
    std::istringstream text(page.text);
    words += std::distance(std::istream_iterator<std::string>(text), {});
  }
  CHECK(words <= 15'000);
}

}  // namespace manual

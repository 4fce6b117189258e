#include "guides/runner/format/labels.hpp"

#include <re2/re2.h>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"
#include "guides/runner/format/markdown.hpp"

namespace guide {
namespace {

Label label_named(std::string name) {
  static const std::map<std::string, Label> labels = {
      {"tags", Label::tags},
      {"tag", Label::tags},
      {"server", Label::server},
      {"taskdescription", Label::task},
      {"task", Label::task},
      {"expectedbehavior", Label::expected_behavior},
      {"expectedbehaviour", Label::expected_behavior},
      {"successcriteria", Label::criteria},
      {"approvals", Label::approvals},
      {"examples", Label::examples},
  };
  std::erase_if(name, [](unsigned char c) { return !std::isalpha(c); });
  const auto found = labels.find(base::lower_case(name));
  return found == labels.end() ? Label::other : found->second;
}

/// A short value stands on the label's line, or in a list under it.
std::string short_value(const Section& section, const std::string& separator) {
  std::string value = section.lines.front();
  if (value.empty()) value = base::join(markdown::list_items(section.lines), separator);
  std::erase(value, '`');
  return std::string(base::trim(value));
}

std::vector<std::string> comma_list(const Section& section) {
  static const RE2 entry(R"(([^,\s](?:[^,]*[^,\s])?))");
  const std::string value = base::lower_case(short_value(section, ","));
  std::vector<std::string> entries;
  re2::StringPiece rest(value);
  for (std::string found; RE2::FindAndConsume(&rest, entry, &found);) entries.push_back(found);
  return entries;
}

void add_server_options(const Section& section, Scenario& scenario) {
  const auto words = split_words(short_value(section, " "));
  if (!words.empty() && !words.front().starts_with('-'))
    throw Mistake("Server takes the server's options, such as --timeout 2, not '" + words.front() + "'");
  scenario.server_options.insert(scenario.server_options.end(), words.begin(), words.end());
}

void add_approvals(const Section& section, Scenario& scenario) {
  for (const auto& answer : comma_list(section)) {
    if (answer != "yes" && answer != "no") throw Mistake("Approvals takes yes or no, not '" + answer + "'");
    scenario.approvals.push_back(answer == "yes");
  }
}

void add_paragraphs(const Section& section, std::string& text) {
  text = base::trim(text + "\n\n" + base::join(section.lines, "\n"));
}

}  // namespace

std::optional<Section> find_label(const std::string& line) {
  // **Name:** value, **Name**: value or Name: value, perhaps as a list item.
  static const RE2 labelled(
      R"(\s*([-*+]\s+)?([*_]*)([A-Za-z][A-Za-z _-]*?)\s*(?::[*_]+|[*_]*\s*:)\s*(.*?)\s*)");
  static const RE2 options(R"(^`?--[a-z])");
  std::string bullet, emphasis, name, value;
  if (!RE2::FullMatch(line, labelled, &bullet, &emphasis, &name, &value)) return std::nullopt;

  const Label label = label_named(name);
  const bool holds_options = RE2::PartialMatch(value, options);
  if (emphasis.empty()) {
    const bool prose = !bullet.empty() || label == Label::other || label == Label::examples ||
                       label == Label::approvals || (label == Label::server && !holds_options);
    if (prose) return std::nullopt;
  }
  if (label == Label::other) {
    if (!bullet.empty()) return std::nullopt;
    if (value.starts_with("--") && holds_options)
      throw Mistake("unknown label '" + name + "'; the server's options go after **Server:**");
  }
  return Section{label, {value}};
}

void apply_section(const Section& section, Scenario& scenario) {
  switch (section.label) {
    case Label::tags:
      for (auto& tag : comma_list(section)) scenario.tags.push_back(std::move(tag));
      break;
    case Label::server:
      return add_server_options(section, scenario);
    case Label::task:
      return add_paragraphs(section, scenario.task);
    case Label::expected_behavior:
      return add_paragraphs(section, scenario.expected_behavior);
    case Label::criteria:
      for (auto& item : markdown::list_items(section.lines)) scenario.criteria.push_back(std::move(item));
      break;
    case Label::approvals:
      return add_approvals(section, scenario);
    case Label::examples:
    case Label::other:
      break;
  }
}

}  // namespace guide

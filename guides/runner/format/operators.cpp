#include "guides/runner/format/operators.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"

namespace guide {
namespace {

/// A list, such as `notes`, reads as one item a line.
std::string searchable(const Json& actual) {
  if (actual.is_null()) return "";
  if (!actual.is_array()) return actual.is_string() ? actual.get<std::string>() : actual.dump();
  std::string text;
  for (const Json& item : actual) text += searchable(item) + "\n";
  return text;
}

std::vector<std::string> phrases_of(const std::string& name, const Json& operand) {
  const auto is_phrase = [](const Json& item) {
    return item.is_string() && !item.get<std::string>().empty();
  };
  if (operand.is_object() || operand.empty() || !std::all_of(operand.begin(), operand.end(), is_phrase))
    throw Mistake(name + " takes a string or a list of strings, none of them empty; got " + brief(operand));
  return {operand.begin(), operand.end()};
}

double number_of(const std::string& name, const Json& operand) {
  if (!operand.is_number()) throw Mistake(name + " takes a number; got " + brief(operand));
  return operand;
}

bool pattern_found(const std::string& source, const std::string& text) {
  const RE2 pattern("(?m)" + source, RE2::Quiet);
  if (!pattern.ok()) throw Mistake("bad pattern '" + source + "': " + pattern.error());
  return RE2::PartialMatch(text, pattern);
}

}  // namespace

bool apply_operator(const std::string& name, const Json& operand, const Json& actual) {
  const std::string text = searchable(actual);
  const auto every_phrase = [&](const auto& holds) {
    const auto phrases = phrases_of(name, operand);
    return std::ranges::count_if(phrases, holds) == std::ssize(phrases);
  };
  constexpr auto nowhere = std::string::npos;

  if (name == "$contains") return every_phrase([&](const auto& it) { return text.find(it) != nowhere; });
  if (name == "$lacks") return every_phrase([&](const auto& it) { return text.find(it) == nowhere; });
  if (name == "$mentions")
    return every_phrase(
        [&](const auto& it) { return base::lower_case(text).find(base::lower_case(it)) != nowhere; });
  if (name == "$matches")
    return every_phrase([&](const auto& it) { return pattern_found(it, text) && !actual.is_null(); });
  if (name == "$atLeast") return Json(number_of(name, operand)) <= actual && actual.is_number();
  if (name == "$atMost") return Json(number_of(name, operand)) >= actual && actual.is_number();
  if (name == "$length")
    return number_of(name, operand) == static_cast<double>(actual.size()) && actual.is_array();
  throw Mistake("unknown operator " + name +
                "; there are $contains, $lacks, $mentions, $matches, $atLeast, $atMost and $length");
}

void validate_expectation(const Json& wanted) {
  if (wanted.is_object() && wanted.empty()) throw Mistake("an empty {} checks nothing");
  if (!wanted.is_structured()) return;
  for (const auto& [key, value] : wanted.items()) {
    if (key.starts_with('$'))
      apply_operator(key, value, nullptr);
    else
      validate_expectation(value);
  }
}

}  // namespace guide

#include "guides/runner/client/match.hpp"

#include "guides/runner/client/client.hpp"

namespace guide {
namespace {

struct Matcher {
  void compare(const std::string& path, const Json& actual, const Json& wanted) {
    if (wanted.is_object() && !wanted.empty()) {
      for (const auto& [key, value] : wanted.items()) compare_field(path, actual, key, value);
    } else if (wanted.is_object()) {
      note(path + " is an object", actual.is_object(), actual);
    } else if (wanted.is_array() && !wanted.empty() && actual.is_array() && actual.size() == wanted.size()) {
      for (size_t i = 0; i < wanted.size(); ++i)
        compare(path + "[" + std::to_string(i) + "]", actual[i], wanted[i]);
    } else {
      note(path + " is " + (wanted.is_null() ? "absent" : brief(wanted)), actual == wanted, actual);
    }
  }

  void compare_field(const std::string& path, const Json& actual, const std::string& key,
                     const Json& wanted) {
    if (operators && key.starts_with('$'))
      return note(path + " " + key.substr(1) + " " + brief(wanted), operators(key, wanted, actual), actual);
    const std::string inner = path.empty() ? key : path + "." + key;
    compare(inner, actual.contains(key) ? actual[key] : Json(), wanted);
  }

  void note(std::string claim, bool passed, const Json& actual) {
    checks.push_back({std::move(claim), passed, actual.is_null() ? "nothing" : brief(actual)});
  }

  const Operators& operators;
  std::vector<Check> checks;
};

}  // namespace

std::vector<Check> match(const Json& actual, const Json& wanted, const Operators& operators) {
  Matcher matcher{operators};
  matcher.compare("", actual, wanted);
  return std::move(matcher.checks);
}

std::string describe_failures(const std::vector<Check>& checks) {
  std::string text;
  for (const auto& check : checks)
    if (!check.passed)
      text += (text.empty() ? "" : "\n") + ("expected " + check.claim + ", found " + check.found);
  return text;
}

}  // namespace guide

#include "guides/runner/format/step.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "guides/runner/format/input_files.hpp"
#include "guides/runner/format/operators.hpp"

namespace guide {
namespace {

constexpr int max_call_depth = 64;

void require_type(bool fits, const std::string& key, const std::string& type) {
  if (!fits) throw Mistake("\"" + key + "\" must be " + type);
}

/// Bare phrases are short for `$mentions`.
Json text_expectation(const std::string& key, const Json& value) {
  const Json wanted = value.is_object() ? value : Json::object({{"$mentions", value}});
  for (const auto& item : wanted.items())
    require_type(item.key().starts_with('$'), key, "phrases, or operators such as {\"$matches\": ...}");
  try {
    validate_expectation(wanted);
  } catch (const Mistake& mistake) {
    throw Mistake("in \"" + key + "\": " + mistake.what());
  }
  return wanted;
}

void set_key(Step& step, const std::string& key, const Json& value) {
  if (key == "tool") {
    require_type(value.is_string(), key, "a tool's name");
    step.tool = value;
  } else if (key == "arguments") {
    require_type(value.is_object(), key, "an object");
    step.arguments = value;
  } else if (key == "expect") {
    require_type(value.is_object(), key, "an object");
    validate_expectation(value);
    step.expect = value;
  } else if (key == "text") {
    step.text = text_expectation(key, value);
  } else if (key == "error") {
    step.expects_error = true;
    if (value != true) step.text = text_expectation(key, value);
  } else if (key == "approve") {
    require_type(value.is_boolean(), key, "true or false");
    step.approve = value.get<bool>();
  } else if (key == "question") {
    step.question = text_expectation(key, value);
  } else if (key == "retrySeconds") {
    require_type(value.is_number() && value > 0, key, "a number above 0");
    step.retry = Seconds(value.get<double>());
  } else {
    throw Mistake("unknown key \"" + key +
                  "\"; a call has tool, arguments, expect, text, error, approve, question and retrySeconds, "
                  "or is {\"restart\": true}");
  }
}

/// In a guide, the newlines that end an `output` don't count.
Json with_trimmed_output(Json value) {
  if (!value.is_structured()) return value;
  for (const auto& [key, field] : value.items()) {
    if (key == "output" && field.is_string()) {
      auto& text = field.get_ref<std::string&>();
      text.erase(text.find_last_not_of('\n') + 1);
    } else {
      field = with_trimmed_output(std::move(field));
    }
  }
  return value;
}

}  // namespace

Json parse_call(const std::string& content, const std::filesystem::path& file, int line) {
  // The parser would let the last of two equal keys win, and so drop a check.
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > max_call_depth) throw Malformed(file, line, "the call is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
      throw Malformed(file, line, "the key " + parsed.dump() + " is given twice");
    return true;
  };
  try {
    return Json::parse(content, watch);
  } catch (const Json::exception& error) {
    static const RE2 position(R"(^\[.*?\] (?:parse error at line (\d+), column \d+: )?)");
    std::string cause = error.what(), inner_line;
    RE2::PartialMatch(cause, position, &inner_line);
    RE2::Replace(&cause, position, "");
    throw Malformed(file, line + (inner_line.empty() ? 0 : std::stoi(inner_line) - 1),
                    "the call is not valid JSON: " + cause);
  }
}

Step make_step(const Json& call, const Placeholders& placeholders) {
  if (!call.is_object()) throw Mistake("a call block holds one JSON object");
  if (call == Json::object({{"restart", true}})) return {.restart = true};

  Step step{.arguments = Json::object()};
  const Json filled = placeholders.fill_call(call);
  for (const auto& [key, value] : filled.items()) set_key(step, key, value);

  if (step.tool.empty()) throw Mistake("the call names no \"tool\"");
  if (step.expects_error && (call.contains("expect") || call.contains("text")))
    throw Mistake(R"(an error has only its text: put the phrases in "error", without "expect" or "text")");
  if (!step.expects_error && step.expect.is_null() && step.text.is_null())
    throw Mistake(R"(the call checks nothing; give it "expect", "text" or "error")");
  if (!step.question.is_null() && !step.approve) throw Mistake(R"("question" needs "approve")");
  return step;
}

std::vector<Check> Step::check(const ToolResult& result, const std::vector<std::string>& questions) const {
  std::vector<Check> checks = {{expects_error ? "an error" : "no error", result.is_error == expects_error,
                                (result.is_error ? "the error " : "the result ") + brief(result.text)}};
  if (!checks.front().passed) return checks;
  if (approve)
    checks.push_back({"a question to the person", !questions.empty(), questions.empty() ? "none" : "one"});

  const auto add = [&](const Json& actual, const Json& wanted) {
    std::ranges::move(match(actual, wanted, apply_operator), std::back_inserter(checks));
  };
  if (!expect.is_null()) add(with_trimmed_output(result.data), with_trimmed_output(expect));
  if (!text.is_null()) add({{"text", result.text}}, {{"text", text}});
  if (!question.is_null()) add({{"question", questions}}, {{"question", question}});
  return checks;
}

}  // namespace guide

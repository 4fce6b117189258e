#include "protocol/arguments.hpp"

#include <array>
#include <cmath>

#include <nlohmann/json.hpp>

#include "base/strings.hpp"

namespace mcp {
namespace {

/// The largest integer that every JSON implementation holds exactly.
constexpr double max_exact_integer = 9007199254740991;

/// Parses a value that a model has wrapped in a string, such as "5" or "[\"a\"]". Anything else is returned
/// as it is.
Json unquoted(const Json& value) {
  // The framer's limits on depth and on the number of values did not apply inside the string, so bound its
  // size.
  constexpr std::size_t max_quoted_bytes = 65536;
  if (!value.is_string() || value.get_ref<const std::string&>().size() > max_quoted_bytes) return value;
  Json inner = Json::parse(value.get_ref<const std::string&>(), nullptr, false);
  if (inner.is_discarded()) return value;
  return inner;
}

/// 5 rather than 5.0.
Json plain_number(double number) {
  return number == std::floor(number) ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

[[noreturn]] void must_be(const Parameter& parameter, const std::string& expected) {
  throw BadArgument(std::string(parameter.name) + " must be " + expected + ".");
}

bool read_boolean(const Parameter& parameter, const Json& value) {
  const auto word = value.is_string() ? base::lower_case(base::trim(value.get_ref<const std::string&>()))
                                      : serialize(value);
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  must_be(parameter, "true or false");
}

double read_number(const Parameter& parameter, const Json& given) {
  const bool whole = parameter.type == Type::integer;
  const Json value = unquoted(given);
  const double number = value.is_number() ? value.get<double>() : NAN;
  if (number >= parameter.minimum.value_or(-HUGE_VAL) && number <= parameter.maximum.value_or(HUGE_VAL) &&
      (!whole || number == std::floor(number))) {
    return std::clamp(number, -max_exact_integer, max_exact_integer);
  }
  std::string expected = whole ? "an integer" : "a number";
  if (parameter.minimum) expected += ", at least " + serialize(plain_number(*parameter.minimum));
  if (parameter.maximum) expected += ", at most " + serialize(plain_number(*parameter.maximum));
  must_be(parameter, expected);
}

std::string read_string(const Parameter& parameter, const Json& value) {
  if (value.is_structured()) must_be(parameter, "a string");
  auto text = value.is_string() ? value.get<std::string>() : serialize(value);
  if (parameter.choices.empty()) return text;
  text = base::lower_case(base::trim(text));
  if (std::ranges::count(parameter.choices, text) == 0)
    must_be(parameter, base::join(parameter.choices, " or "));
  return text;
}

std::vector<std::string> read_strings(const Parameter& parameter, const Json& given) {
  const Json value = unquoted(given);
  if (given.is_string() && !value.is_array()) return {given.get<std::string>()};
  if (!value.is_array() || !std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string))) {
    must_be(parameter, "an array of strings");
  }
  return value.get<std::vector<std::string>>();
}

Value read_value(const Parameter& parameter, const Json& value) {
  if (parameter.type == Type::boolean) return read_boolean(parameter, value);
  if (parameter.type == Type::integer) return static_cast<std::int64_t>(read_number(parameter, value));
  if (parameter.type == Type::number) return read_number(parameter, value);
  if (parameter.type == Type::strings) return read_strings(parameter, value);
  return read_string(parameter, value);
}

void refuse_unknown(const std::vector<Parameter>& parameters, const Json& arguments) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> unknown;
  for (auto given = arguments.begin(); given != arguments.end() && unknown.size() < most_named; ++given) {
    if (std::ranges::count(parameters, given.key(), &Parameter::name) == 0) {
      unknown.push_back(serialize(base::clip(given.key())));
    }
  }
  if (unknown.empty()) return;
  std::vector<std::string_view> valid(parameters.size());
  std::ranges::transform(parameters, valid.begin(), &Parameter::name);
  throw BadArgument(
      "Unknown argument " + base::join(unknown) + ". " +
      (valid.empty() ? "This tool takes none." : "Valid arguments: " + base::join(valid) + "."));
}

}  // namespace

Json input_schema(const std::vector<Parameter>& parameters) {
  constexpr std::array type_names{"boolean", "integer", "number", "string", "array"};
  Json schema{{"type", "object"}, {"properties", Json::object()}};
  if (std::ranges::all_of(parameters, &Parameter::is_listed)) schema["additionalProperties"] = false;
  for (const auto& parameter : parameters) {
    if (!parameter.is_listed) continue;
    Json& property = schema["properties"][parameter.name];
    property["type"] = type_names.at(static_cast<std::size_t>(parameter.type));
    if (!parameter.description.empty()) property["description"] = parameter.description;
    if (parameter.type == Type::strings) property["items"]["type"] = "string";
    if (parameter.minimum) property["minimum"] = plain_number(*parameter.minimum);
    if (parameter.maximum) property["maximum"] = plain_number(*parameter.maximum);
    if (!parameter.choices.empty()) property["enum"] = parameter.choices;
    if (parameter.required) schema["required"].push_back(parameter.name);
  }
  return schema;
}

std::vector<std::optional<Value>> read_arguments(const std::vector<Parameter>& parameters,
                                                 const Json& arguments) {
  refuse_unknown(parameters, arguments);
  std::vector<std::optional<Value>> values;
  values.reserve(parameters.size());
  for (const auto& parameter : parameters) {
    const Json& value = member(arguments, parameter.name);
    if (!is_blank(value) || (value.is_string() && parameter.may_be_empty)) {
      values.emplace_back(read_value(parameter, value));
    } else if (parameter.required) {
      throw BadArgument(std::string(parameter.name) + " is required" +
                        (value.is_string() ? ", and can't be empty." : "."));
    } else {
      values.emplace_back();
    }
  }
  return values;
}

}  // namespace mcp

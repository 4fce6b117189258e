#pragma once

// A tool's arguments, declared once. The schema, the parsing and the error messages all come from that.

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/jsonrpc.hpp"
#include "protocol/link.hpp"

namespace mcp {

enum class Type { boolean, integer, number, string, strings };
using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>>;

struct Parameter {
  std::string_view name;
  /// Empty if the name says it all.
  std::string description;
  bool required = false;
  /// Models send "" for an argument that they mean to leave out. This takes it as a value instead.
  bool may_be_empty = false;
  std::optional<double> minimum;
  std::optional<double> maximum;
  /// Matched in any letter case.
  std::vector<std::string_view> choices;
  /// `Binding` sets this from the type of the field.
  Type type = Type::string;
  /// If false, the schema leaves the parameter out, but a call may still pass it.
  bool is_listed = true;
};

/// Says what is wrong with a call's arguments, in words for a model.
struct BadArgument : std::runtime_error {
  using runtime_error::runtime_error;
};

Json input_schema(const std::vector<Parameter>& parameters);
/// One entry for each parameter. Takes "5" for 5, "false" for false, and null for absent. Throws BadArgument.
std::vector<std::optional<Value>> read_arguments(const std::vector<Parameter>& parameters,
                                                 const Json& arguments);

/// How a field of type T is filled: its `type` on the wire, and `decode`, which may throw BadArgument.
template <class T>
struct Codec;

template <class T, Type wire_type>
struct PlainCodec {
  static constexpr Type type = wire_type;
  static T decode(Value value) { return std::get<T>(std::move(value)); }
};
template <>
struct Codec<bool> : PlainCodec<bool, Type::boolean> {};
template <>
struct Codec<std::string> : PlainCodec<std::string, Type::string> {};
template <>
struct Codec<std::vector<std::string>> : PlainCodec<std::vector<std::string>, Type::strings> {};
template <class T>
struct Codec<std::optional<T>> : Codec<T> {};

/// The parameter's range must fit T.
template <std::integral T>
struct Codec<T> {
  static constexpr Type type = Type::integer;
  static T decode(const Value& value) { return static_cast<T>(std::get<std::int64_t>(value)); }
};

/// Durations are capped at a year, so that adding one to a time can't overflow.
inline Duration from_seconds(double seconds) {
  using Seconds = std::chrono::duration<double>;
  return std::chrono::round<Duration>(std::min<Seconds>(Seconds(seconds), std::chrono::years(1)));
}

template <>
struct Codec<Duration> {
  static constexpr Type type = Type::number;
  static Duration decode(const Value& value) { return from_seconds(std::get<double>(value)); }
};

/// A parameter, and the field of `Arguments` that it fills.
template <class Arguments>
struct Binding {
  template <class T, class Owner>
  Binding(T Owner::* field, Parameter declared)
      : parameter(std::move(declared)), store([field](Arguments& arguments, Value&& value) {
          arguments.*field = Codec<T>::decode(std::move(value));
        }) {
    parameter.type = Codec<T>::type;
  }

  Parameter parameter;
  std::function<void(Arguments&, Value&&)> store;
};

}  // namespace mcp

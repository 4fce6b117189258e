#include "server/setup/needs.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <spdlog/fmt/fmt.h>

#include "base/strings.hpp"
#include "server/options/duration.hpp"
#include "server/setup/arguments.hpp"
#include "shell_registry/config.hpp"

namespace server::setup {
namespace {

constexpr double long_wait_seconds = 600;
const std::string hiding_field = "omit_tools_from";

std::string number_text(double number) {
  return fmt::format("{:.15g}", number);
}

/// The times that an entry states, in seconds.
struct Waits {
  std::optional<double> client;
  std::optional<double> server;
  /// It may be one that only the client can work out, such as ${WAIT}.
  bool server_is_given = false;
};

Waits waits_of(const Needs& needs, const Value& fields, const Words& args) {
  Waits waits;
  if (const Value& timeout = value_at(fields, {needs.timeout.field}); timeout.is_number())
    waits.client = timeout.get<double>() / needs.timeout.units_a_second;
  if (const auto given = option_in(args, value_at(fields, {needs.environment}), "max-wait")) {
    waits.server_is_given = true;
    waits.server = parse_seconds(*given);
    if (waits.server && !std::isfinite(*waits.server)) waits.server.reset();
  }
  return waits;
}

/// The client's timeout that `setup` writes. The spare minute is for starting a shell and stopping a command.
double timeout_for(std::optional<double> max_wait) {
  constexpr double longest_wait = 20 * 24 * 3600;  // JavaScript's timers overflow at 25 days.
  return std::ceil(std::clamp(max_wait.value_or(0), long_wait_seconds, longest_wait)) + 60;
}

double max_wait_under(std::optional<double> timeout) {
  if (!timeout || *timeout <= 0) return long_wait_seconds;
  return std::min(long_wait_seconds, *timeout - std::min(10.0, *timeout / 2));
}

Words missing_hiding_places(const Needs& needs, const Value& fields) {
  Words missing = needs.hiding_places;
  const Words present = strings_in(value_at(fields, {hiding_field}));
  std::erase_if(missing, [&](const std::string& place) { return has_word(present, place); });
  return missing;
}

Words missing_variables(const Needs& needs, const Format& format, const std::string& text) {
  if (!needs.withheld) return {};
  const Value fields = format.other_fields(text);
  Words present = keys_of(value_at(fields, {needs.environment}));
  for (const Value& item : value_at(fields, {needs.forwarding_list})) {
    // Codex also takes {name = "NAME", source = "local"}.
    for (auto& name : strings_in(item.is_object() ? value_at(item, {"name"}) : item))
      present.push_back(std::move(name));
  }
  Words missing = needs.withheld(format.get(text, {}));
  std::erase_if(missing, [&](const std::string& name) { return has_word(present, name); });
  return missing;
}

}  // namespace

std::string with_needs_met(const Needs& needs, const Format& format, const std::string& text, Entry entry) {
  const Value fields = format.other_fields(text);
  std::optional<double> timeout;
  if (!needs.timeout.field.empty()) {
    const Waits before = waits_of(needs, fields, format.find(text).value_or(Entry()).args);
    const Waits given = waits_of(needs, fields, entry.args);
    // A timeout that an earlier `setup` wrote follows --max-wait. Any other is the user's choice.
    const bool chosen = fields.contains(needs.timeout.field) && before.client != timeout_for(before.server);
    if (!chosen) timeout = timeout_for(given.server);
    if (!given.server_is_given) {
      entry.args.insert(entry.args.begin(),
                        {"--max-wait", number_text(max_wait_under(chosen ? before.client : timeout))});
    }
  }

  std::string edited = format.with(text, entry);
  if (timeout) {
    edited = format.set(edited, format.in_entry({needs.timeout.field}),
                        number_text(*timeout * needs.timeout.units_a_second));
  }
  edited = format.prepend(edited, format.in_entry({hiding_field}), missing_hiding_places(needs, fields));
  const Words variables = missing_variables(needs, format, text);
  if (!needs.forwarding_list.empty())
    return format.prepend(edited, format.in_entry({needs.forwarding_list}), variables);
  for (const auto& name : variables) {
    const auto reference = literal("$" + name);
    edited = format.set(edited, format.in_entry({needs.environment, name}), reference);
  }
  return edited;
}

Words unmet_needs(const Needs& needs, const Format& format, const std::string& text) {
  Words unmet;
  if (!missing_hiding_places(needs, format.other_fields(text)).empty())
    unmet.emplace_back("its tools are deferred, so the model must search for them");
  if (const Words variables = missing_variables(needs, format, text); !variables.empty()) {
    unmet.push_back(
        "the client withholds " + variables.front() +
        (variables.size() > 1 ? " and " + base::counted(variables.size() - 1, "other variable") : ""));
  }
  return unmet;
}

std::optional<std::string> timeout_conflict(const Needs& needs, const Format& format,
                                            const std::string& text) {
  if (needs.timeout.field.empty()) return std::nullopt;
  const Waits waits = waits_of(needs, format.other_fields(text), format.find(text).value_or(Entry()).args);
  const double client = waits.client.value_or(needs.timeout.default_seconds);
  const double server =
      waits.server.value_or(std::chrono::duration<double>(shell_registry::Config().max_wait).count());
  if (client > server) return std::nullopt;
  return "the client gives up on a call after " + number_text(client) + " seconds (" + needs.timeout.field +
         "), but --max-wait is " + number_text(server);
}

std::optional<std::string> why_calls_fail(const Needs& needs, const Format& format, const std::string& text) {
  if (!needs.obstacle) return std::nullopt;
  const Value fields = format.other_fields(text);
  const Words args = format.find(text).value_or(Entry()).args;
  return needs.obstacle(format.get(text, {}),
                        option_in(args, value_at(fields, {needs.environment}), "isolate").has_value());
}

}  // namespace server::setup

#include "shell_registry/dialects/state_merge.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// A far shell's word for a kind is not trusted.
constexpr std::array attachment_kinds{"traps", "limits", "completions", "styles"};
/// `cd` sets it, so where a shell has started says nothing about it. It may be a variable or an option.
constexpr std::string_view previous_directory = "OLDPWD";

template <class Map>
std::optional<std::string_view> look_up(const Map& map, std::string_view name) {
  const auto found = map.find(name);
  return found != map.end() ? std::optional<std::string_view>(found->second) : std::nullopt;
}

Overlay differences(const Declarations& before, const Declarations& after) {
  Overlay overlay;
  for (const auto& [name, code] : after) {
    if (look_up(before, name) != code) overlay.emplace(name, code);
  }
  for (const auto& [name, code] : before) {
    if (!after.contains(name)) overlay.emplace(name, std::nullopt);
  }
  return overlay;
}

/// The result refers to the overlay's texts.
Declarations overlaid(Declarations all, const Overlay& overlay) {
  for (const auto& [name, code] : overlay) {
    all.erase(name);
    if (code) all.emplace(name, *code);
  }
  return all;
}

void carry(std::string_view name, const Declarations& source, Overlay& overlay) {
  overlay[std::string(name)] = look_up(source, name);
}

StateChange::Edits edits_between(const Declarations& present, const Declarations& wanted) {
  StateChange::Edits edits;
  for (auto& [name, code] : differences(present, wanted)) {
    if (present.contains(name)) edits.remove.push_back(name);
    if (code) edits.set.emplace(name, std::move(*code));
  }
  return edits;
}

Definitions owned(const Declarations& declarations) {
  Definitions definitions;
  for (const auto& entry : declarations) definitions.emplace(entry);
  return definitions;
}

Declarations variables_at_start(const StateFormat& format, const Baseline& start) {
  return overlaid(format.declarations(*start.state.variables), start.adopted);
}

std::optional<std::string> exported(const StateFormat& format, const Declarations& variables,
                                    std::string_view name) {
  const auto statement = look_up(variables, name);
  return statement ? format.exported_value(*statement) : std::nullopt;
}

/// If `list` is the list of folders `before` with more at its ends, the same with `after` in the middle.
std::optional<std::string> rebased(std::string_view name, const std::optional<std::string>& list,
                                   std::optional<std::string_view> before,
                                   std::optional<std::string_view> after) {
  const bool is_list = name.ends_with("PATH") || name.ends_with("_DIRS");
  if (!is_list || !list || !before || !after || before == after || after->empty()) return std::nullopt;
  const std::size_t at = (':' + *list + ':').find(':' + std::string(*before) + ':');
  if (at == std::string::npos) return std::nullopt;
  return std::string(*list).replace(at, before->size(), *after);
}

void merge_variables(const Dialect& dialect, const StateHistory& source, const StateHistory& target,
                     const Names& kept, Merge& merge) {
  const StateFormat& format = dialect.state();
  const Declarations source_start = variables_at_start(format, source.start);
  const Declarations source_now = format.declarations(*source.now.variables);
  const Declarations start = variables_at_start(format, target.start);
  const Declarations present = format.declarations(*target.now.variables);

  Overlay overlay = differences(source_start, source_now);
  for (const std::string& name : source.start.chosen) carry(name, source_now, overlay);
  carry(previous_directory, source_now, overlay);
  for (auto& [name, statement] : overlay) {
    merge.chosen.insert(name);
    if (!source_start.contains(name) || look_up(source_start, name) == statement) continue;
    if (const auto list = rebased(name, exported(format, source_now, name),
                                  exported(format, source_start, name), exported(format, start, name)))
      statement = dialect.set_variable(name, *list);
  }
  for (const std::string& name : kept) carry(name, present, overlay);
  merge.change.variables = edits_between(present, overlaid(start, overlay));
}

StateChange::Edits merge_functions(const StateFormat& format, const StateHistory& source,
                                   const StateHistory& target) {
  if (source.now.functions == source.start.state.functions &&
      target.now.functions == target.start.state.functions)
    return {};
  const auto define_as_in = [&](const Declarations& origins, std::string_view name, std::string& code) {
    code = format.define_at(look_up(origins, name).value_or(""), code);
  };
  Overlay overlay = differences(format.functions(source.start.state), format.functions(source.now));
  const Declarations source_origins = lines_by_name(*source.now.origins);
  for (auto& [name, code] : overlay) {
    if (code) define_as_in(source_origins, name, *code);
  }
  auto edits =
      edits_between(format.functions(target.now), overlaid(format.functions(target.start.state), overlay));
  const Declarations own_origins = lines_by_name(*target.start.state.origins);
  for (auto& [name, code] : edits.set) {
    if (!overlay.contains(name)) define_as_in(own_origins, name, code);
  }
  return edits;
}

Definitions merge_aliases(const StateFormat& format, const StateHistory& source, const StateHistory& target) {
  const Overlay overlay =
      differences(format.aliases(*source.start.state.aliases), format.aliases(*source.now.aliases));
  return owned(overlaid(format.aliases(*target.start.state.aliases), overlay));
}

Definitions merge_options(const StateFormat& format, const StateHistory& source, const StateHistory& target) {
  const Declarations source_now = format.options(*source.now.options);
  const Declarations present = format.options(*target.now.options);
  Overlay overlay = differences(format.options(*source.start.state.options), source_now);
  carry(previous_directory, source_now, overlay);
  for (const auto& [name, statement] : present) {
    if (format.is_own_option(name)) carry(name, present, overlay);
  }
  return owned(overlaid(format.options(*target.start.state.options), overlay));
}

/// Each line of the listings, with the kind that it stands under. The script's own traps are left out.
std::set<std::pair<std::string_view, std::string_view>> attachments_of(const ShellState& state) {
  std::set<std::pair<std::string_view, std::string_view>> attachments;
  std::string_view kind;
  for (std::string_view lines = *state.attachments; !lines.empty();) {
    const std::string_view line = base::take_until(lines, '\n');
    if (line.starts_with('#') && std::ranges::count(attachment_kinds, line.substr(1)) > 0) {
      kind = line.substr(1);
    } else if (!line.empty() && line.find("__sr") == std::string_view::npos) {
      attachments.emplace(kind, line);
    }
  }
  return attachments;
}

std::vector<std::string> kinds_left_behind(const StateHistory& source, const StateHistory& target) {
  const auto at_start = attachments_of(source.start.state);
  const auto present = attachments_of(target.now);
  std::set<std::string_view> kinds;
  for (const auto& each : attachments_of(source.now)) {
    if (!each.first.empty() && !at_start.contains(each) && !present.contains(each)) kinds.insert(each.first);
  }
  return {kinds.begin(), kinds.end()};
}

/// A shell may list the keys of an associative array in any order.
bool have_same_bytes(std::string_view one, std::string_view other) {
  std::array<long, 256> surplus{};
  for (const unsigned char byte : one) ++surplus[byte];
  for (const unsigned char byte : other) --surplus[byte];
  return std::ranges::count(surplus, 0) == std::ssize(surplus);
}

bool can_be_assigned(std::string_view name) {
  return !name.empty() && !base::is_digit(name[0]) && std::ranges::all_of(name, base::is_name_part);
}

}  // namespace

Merge merge_states(const Dialect& dialect, const StateHistory& source, const StateHistory& target,
                   const Names& kept) {
  const StateFormat& format = dialect.state();
  Merge merge{.change = {.functions = merge_functions(format, source, target),
                         .aliases = merge_aliases(format, source, target),
                         .options = merge_options(format, source, target)},
              .left_behind = kinds_left_behind(source, target)};
  merge_variables(dialect, source, target, kept, merge);
  return merge;
}

std::vector<std::string> not_restored(const StateFormat& format, const StateChange& change,
                                      const ShellState& source, const ShellState& result) {
  std::vector<std::string> names;
  const Declarations variables = format.declarations(*result.variables);
  for (const auto& [name, statement] : change.variables.set) {
    const auto found = look_up(variables, name);
    // One that ends its line was written here, and the shell would list it in other words.
    const bool alike =
        found && (*found == statement || statement.ends_with('\n') || have_same_bytes(statement, *found));
    if (!alike && name != previous_directory) names.push_back(name);
  }
  if (change.functions.set.empty()) return names;

  const Declarations functions = format.functions(result);
  const Declarations origins = lines_by_name(*result.origins);
  const Declarations source_origins = lines_by_name(*source.origins);
  for (const auto& [name, code] : change.functions.set) {
    const auto found = look_up(functions, name);
    if (!found) {
      names.push_back(name);
    } else if (format.needs_origin(*found) && look_up(origins, name) != look_up(source_origins, name)) {
      names.push_back("the source file of " + name);
    }
  }
  return names;
}

StateChange change_of_environment(const Dialect& dialect, const StateHistory& shell,
                                  const Environment& before, const Environment& after, const Names& kept) {
  const StateFormat& format = dialect.state();
  const Declarations start = variables_at_start(format, shell.start);
  const Declarations present = format.declarations(*shell.now.variables);
  StateChange change{.aliases = owned(format.aliases(*shell.now.aliases)),
                     .options = owned(format.options(*shell.now.options))};
  for (const auto& [name, value] :
       differences({before.begin(), before.end()}, {after.begin(), after.end()})) {
    if (!can_be_assigned(name) || kept.contains(name) || name == previous_directory ||
        format.is_own_variable(name))
      continue;
    const auto inherited = look_up(before, name);
    const auto now = exported(format, present, name);
    const bool is_untouched = !shell.start.chosen.contains(name) &&
                              look_up(present, name) == look_up(start, name) &&
                              (inherited ? now == inherited : !present.contains(name));
    const auto wanted = is_untouched ? value : rebased(name, now, inherited, value);
    if (wanted) change.variables.set.emplace(name, dialect.set_variable(name, *wanted));
    if (is_untouched && !wanted) change.variables.remove.push_back(name);
  }
  return change;
}

void record_adoption(const StateFormat& format, const StateChange& change, const ShellState& before,
                     const ShellState& after, Baseline& start) {
  const Declarations at_start = variables_at_start(format, start);
  const Declarations earlier = format.declarations(*before.variables);
  const Declarations present = format.declarations(*after.variables);
  Overlay adopted = start.adopted;
  const auto record = [&](const std::string& name) {
    if (look_up(earlier, name) == look_up(at_start, name)) carry(name, present, adopted);
  };
  for (const std::string& name : change.variables.remove) record(name);
  for (const auto& [name, statement] : change.variables.set) record(name);
  start.adopted = std::move(adopted);
}

}  // namespace shell_registry

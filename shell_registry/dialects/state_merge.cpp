#include "shell_registry/dialects/state_merge.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// The kinds that a note may name. Any other heading is ignored, since a far shell is not trusted.
constexpr std::array attachment_kinds{"traps", "limits", "completions", "styles"};
/// A copy always gets its source's OLDPWD, even if that is as it was at the start, since the copy's own `cd`
/// has replaced it. It may be a variable or an option.
constexpr std::string_view previous_directory = "OLDPWD";
/// This variable names a terminal, so a copy gets its own terminal there.
constexpr std::string_view terminal_variable = "GPG_TTY";

/// How many missing names are collected. It is more than a note shows.
constexpr std::size_t max_missing = 500;

/// Declarations in which empty code stands for a thing that has gone.
using Overlay = Declarations;

/// Visits each name that either has, with its code in each. That is empty where the name is missing.
void pair_up(const Declarations& left, const Declarations& right, const auto& visit) {
  auto next = left.begin();
  for (const auto& [name, code] : right) {
    for (; next != left.end() && next->first < name; ++next)
      visit(next->first, next->second, std::string_view());
    visit(name, next != left.end() && next->first == name ? (next++)->second : std::string_view(), code);
  }
  for (; next != left.end(); ++next) visit(next->first, next->second, std::string_view());
}

std::vector<Declaration> differences(const Declarations& before, const Declarations& after) {
  std::vector<Declaration> changed;
  pair_up(before, after, [&](auto name, auto earlier, auto later) {
    if (earlier != later) changed.emplace_back(name, later);
  });
  return changed;
}

Declarations overlaid(const Declarations& below, const Overlay& overlay) {
  std::vector<Declaration> all;
  pair_up(below, overlay, [&](auto name, auto code, auto instead) {
    if (!instead.empty() || !overlay.contains(name)) all.emplace_back(name, instead.empty() ? code : instead);
  });
  return Declarations(std::move(all));
}

/// The entry of an overlay that makes `name` as it is in `source`, which may lack it.
Declaration as_in(const Declarations& source, std::string_view name) {
  return {name, source.find(name).value_or("")};
}

StateChange::Edits edits_between(const Declarations& present, const Declarations& wanted) {
  std::vector<std::string_view> remove;
  std::vector<Declaration> set;
  pair_up(present, wanted, [&](auto name, auto earlier, auto later) {
    if (earlier != later && !earlier.empty()) remove.push_back(name);
    if (earlier != later && !later.empty()) set.emplace_back(name, later);
  });
  return {std::move(remove), Declarations(std::move(set))};
}

Declarations variables_at_start(const StateFormat& format, const Baseline& start) {
  return overlaid(format.declarations(*start.state.variables),
                  Overlay({start.adopted.begin(), start.adopted.end()}));
}

std::optional<std::string> exported(const StateFormat& format, const Declarations& variables,
                                    std::string_view name) {
  const auto statement = variables.find(name);
  return statement ? format.exported_value(*statement) : std::nullopt;
}

/// If `list` is the list of folders `before` with more at its ends, the same with `after` in the middle.
std::optional<std::string> rebased(std::string_view name, const std::optional<std::string>& list,
                                   std::optional<std::string_view> before,
                                   std::optional<std::string_view> after, char separator) {
  const bool is_list = name.ends_with("PATH") || name.ends_with("_DIRS");
  if (!is_list || !list || !before || !after || before == after || after->empty()) return std::nullopt;
  const std::size_t at = (separator + *list + separator).find(separator + std::string(*before) + separator);
  if (at == std::string::npos) return std::nullopt;
  return std::string(*list).replace(at, before->size(), *after);
}

void merge_variables(const Dialect& dialect, const StateHistory& source, const StateHistory& target,
                     const Names& kept, std::string_view terminal, Merge& merge) {
  const StateFormat& format = dialect.state();
  const Declarations source_start = variables_at_start(format, source.start);
  const Declarations source_now = format.declarations(*source.now.variables);
  const Declarations start = variables_at_start(format, target.start);
  const Declarations present = format.declarations(*target.now.variables);

  std::vector<Declaration> changed = differences(source_start, source_now);
  for (const auto& [name, nothing] : lines_by_name(*source.start.chosen)) {
    if (source_start.find(name) == source_now.find(name)) changed.push_back(as_in(source_now, name));
  }
  if (source_start.find(previous_directory) == source_now.find(previous_directory))
    changed.push_back(as_in(source_now, previous_directory));
  bool has_own_terminal = false;
  for (auto& [name, statement] : changed) {
    merge.chosen.append(name) += '\n';
    has_own_terminal |= name == terminal_variable;
    if (source_start.find(name).value_or(statement) == statement) continue;
    if (const auto list =
            rebased(name, exported(format, source_now, name), exported(format, source_start, name),
                    exported(format, start, name), dialect.path_separator()))
      statement = merge.change.keep(dialect.set_variable(name, *list));
  }
  for (const std::string& name : kept) changed.push_back(as_in(present, name));
  changed.push_back(has_own_terminal ? Declaration(terminal_variable, merge.change.keep(dialect.set_variable(
                                                                          terminal_variable, terminal)))
                                     : as_in(present, terminal_variable));
  merge.change.variables = edits_between(present, overlaid(start, Overlay(std::move(changed))));
}

void merge_functions(const StateFormat& format, const StateHistory& source, const StateHistory& target,
                     StateChange& change) {
  if (source.now.functions == source.start.state.functions &&
      target.now.functions == target.start.state.functions)
    return;
  const Declarations source_origins = lines_by_name(*source.now.origins);
  const Declarations own_origins = lines_by_name(*target.start.state.origins);
  const auto define_as_in = [&](const Declarations& origins, Declaration& function) {
    function.second =
        change.keep(format.define_at(origins.find(function.first).value_or(""), function.second));
  };
  std::vector<Declaration> changed =
      differences(format.functions(source.start.state), format.functions(source.now));
  for (Declaration& function : changed) {
    if (!function.second.empty()) define_as_in(source_origins, function);
  }
  const Overlay overlay(std::move(changed));
  change.functions =
      edits_between(format.functions(target.now), overlaid(format.functions(target.start.state), overlay));
  std::vector<Declaration> defined(change.functions.set.begin(), change.functions.set.end());
  for (Declaration& function : defined) {
    if (!overlay.contains(function.first)) define_as_in(own_origins, function);
  }
  change.functions.set = Declarations(std::move(defined));
}

Declarations merge_aliases(const StateFormat& format, const StateHistory& source,
                           const StateHistory& target) {
  const Overlay overlay(
      differences(format.aliases(*source.start.state.aliases), format.aliases(*source.now.aliases)));
  return overlaid(format.aliases(*target.start.state.aliases), overlay);
}

Declarations merge_options(const StateFormat& format, const StateHistory& source,
                           const StateHistory& target) {
  const Declarations source_now = format.options(*source.now.options);
  std::vector<Declaration> changed = differences(format.options(*source.start.state.options), source_now);
  changed.push_back(as_in(source_now, previous_directory));
  for (const Declaration& option : format.options(*target.now.options)) {
    if (format.is_own_option(option.first)) changed.push_back(option);
  }
  return overlaid(format.options(*target.start.state.options), Overlay(std::move(changed)));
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

}  // namespace

Merge merge_states(const Dialect& dialect, const StateHistory& source, const StateHistory& target,
                   const Names& kept, std::string_view terminal) {
  const StateFormat& format = dialect.state();
  Merge merge;
  merge_variables(dialect, source, target, kept, terminal, merge);
  merge_functions(format, source, target, merge.change);
  merge.change.aliases = merge_aliases(format, source, target);
  merge.change.options = merge_options(format, source, target);
  merge.left_behind = kinds_left_behind(source, target);
  return merge;
}

std::vector<std::string> not_restored(const StateFormat& format, const StateChange& change,
                                      const ShellState& source, const ShellState& result) {
  std::vector<std::string> names;
  const Declarations variables = format.declarations(*result.variables);
  for (const auto& [name, statement] : change.variables.set) {
    const auto found = variables.find(name);
    // A statement that ends in a newline was written by `set_variable`, and the shell would list it in other
    // words.
    const bool alike =
        found && (*found == statement || statement.ends_with('\n') || have_same_bytes(statement, *found));
    if (!alike && name != previous_directory && names.size() < max_missing) names.emplace_back(name);
  }
  if (change.functions.set.empty()) return names;

  const Declarations functions = format.functions(result);
  const Declarations origins = lines_by_name(*result.origins);
  const Declarations source_origins = lines_by_name(*source.origins);
  for (const auto& [name, code] : change.functions.set) {
    if (names.size() == max_missing) break;
    const auto found = functions.find(name);
    if (!found) {
      names.emplace_back(name);
    } else if (format.needs_origin(*found) && origins.find(name) != source_origins.find(name)) {
      names.push_back("the source file of " + std::string(name));
    }
  }
  return names;
}

StateChange change_of_environment(const Dialect& dialect, const StateHistory& shell,
                                  const Environment& before, const Environment& after, const Names& kept) {
  const StateFormat& format = dialect.state();
  const Declarations start = variables_at_start(format, shell.start);
  const Declarations present = format.declarations(*shell.now.variables);
  const Declarations chosen = lines_by_name(*shell.start.chosen);
  StateChange change;
  change.aliases = format.aliases(*shell.now.aliases);
  change.options = format.options(*shell.now.options);

  Environment both = before;
  both.insert(after.begin(), after.end());
  const auto value_in = [](const Environment& environment, std::string_view name) {
    const auto found = environment.find(name);
    return found != environment.end() ? std::optional(found->second) : std::nullopt;
  };
  std::vector<Declaration> set;
  for (const auto& [name, either] : both) {
    const auto inherited = value_in(before, name);
    const auto value = value_in(after, name);
    if (inherited == value || !base::is_variable_name(name) || kept.contains(name) ||
        name == previous_directory || name == terminal_variable || format.is_own_variable(name))
      continue;
    const auto now = exported(format, present, name);
    const bool is_untouched = !chosen.contains(name) && present.find(name) == start.find(name) &&
                              (inherited ? now == inherited : !present.contains(name));
    const auto wanted = is_untouched ? value : rebased(name, now, inherited, value, dialect.path_separator());
    if (wanted) set.emplace_back(change.keep(name), change.keep(dialect.set_variable(name, *wanted)));
    if (is_untouched && !wanted) change.variables.remove.push_back(change.keep(name));
  }
  change.variables.set = Declarations(std::move(set));
  return change;
}

void record_adoption(const StateFormat& format, const StateChange& change, const ShellState& before,
                     const ShellState& after, Baseline& start) {
  const Declarations at_start = variables_at_start(format, start);
  const Declarations earlier = format.declarations(*before.variables);
  const Declarations present = format.declarations(*after.variables);
  auto adopted = start.adopted;
  const auto record = [&](std::string_view name) {
    if (earlier.find(name) == at_start.find(name))
      adopted[std::string(name)] = present.find(name).value_or("");
  };
  for (const std::string_view name : change.variables.remove) record(name);
  for (const auto& [name, statement] : change.variables.set) record(name);
  start.adopted = std::move(adopted);
}

}  // namespace shell_registry

#include "shell_registry/dialects/bash_groups.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/strings.hpp"
#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

// The redirections keep these out of a trace.
constexpr std::string_view after_group = R"( }; { \__sr_passed; } 2>&-)";
constexpr std::string_view before_next = R"({ \__sr_next && ((1)); } 2>&-; )";
constexpr std::string_view at_end = R"(; { \__sr_reached_end && ((1)); } 2>&-)";

struct Group {
  std::string_view::iterator begin;
  std::string_view::iterator end;
  bool terminated;
};

bool may_change_parsing(const Statement& statement) {
  return std::ranges::any_of(statement.programs, [&](std::string_view program) {
    if (program.starts_with('\\')) program.remove_prefix(1);
    const auto mentions = [&](const char* text) {
      return statement.text.find(text) != std::string_view::npos;
    };
    if (program == "set") return mentions("v") || mentions("posix");
    const auto builtins = {"alias", "unalias", "shopt", "source", ".", "eval", "builtin"};
    return std::ranges::count(builtins, program) > 0;
  });
}

}  // namespace

std::string group_statements(std::string_view command) {
  const bool may_set_trap = Dialect::may_set_exit_trap(command);
  if (!may_set_trap && base::trim(command).find('\n') == std::string_view::npos) return std::string(command);

  std::vector<Group> groups;
  bool may_join = false;
  std::size_t in_last_group = 0;
  const Remainder remainder = read_statements(command, [&](const Statement& statement) {
    if (!may_join || statement.has_pattern_list) {
      groups.push_back({statement.text.begin()});
      in_last_group = 0;
    }
    groups.back().end = statement.text.end();
    groups.back().terminated = statement.terminated;
    may_join = !may_change_parsing(statement);
    ++in_last_group;
  });

  // Nothing follows the last part, so it needs braces only if it may be several statements.
  const bool reports_end = may_set_trap && !groups.empty() && remainder.kind == Remainder::Kind::none;
  bool several = in_last_group > 1 || reports_end;
  if (remainder.kind != Remainder::Kind::none) {
    groups.push_back({remainder.text.begin()});
    several = remainder.kind == Remainder::Kind::unreadable &&
              base::trim(remainder.text).find('\n') != std::string_view::npos;
  }

  std::string text;
  std::string_view::iterator copied = command.begin();
  for (const Group& group : groups) {
    const bool last = &group == &groups.back();
    text.append(std::exchange(copied, group.begin), group.begin);
    if (&group != &groups.front()) text += before_next;
    if (!last || several) text += "{ ";
    if (last) break;
    text.append(std::exchange(copied, group.end), group.end).append(group.terminated ? "" : ";") +=
        after_group;
  }
  text.append(copied, command.end());
  // Two line breaks, since a backslash may take the first.
  if (several) text += "\n\n}";
  if (reports_end) text += at_end;
  return text;
}

}  // namespace shell_registry

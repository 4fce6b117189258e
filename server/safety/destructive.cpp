#include "server/safety/destructive.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <re2/re2.h>

#include "base/strings.hpp"
#include "server/safety/arguments.hpp"
#include "server/safety/destructive_commands.hpp"
#include "server/safety/matching.hpp"
#include "server/safety/program_runs.hpp"

namespace server {
namespace {

HazardKind hazard_if(bool condition, std::string_view hazard) {
  return condition ? HazardKind(hazard) : std::nullopt;
}

/// `src/`, `*.c`, `utf8.c` and `Makefile`, but not the branches `feature/login`, `v1.2` and `release-1.x`.
bool looks_like_path(std::string_view word) {
  static const RE2 path(R"(^[./~:]|/$|/\.|[*?[]|\.[a-zA-Z]\w*$|(?:^|/)(?:[A-Z][a-z]+file|README|LICENSE)$)");
  static const RE2 version(R"(\d\.(?i:x|(?:alpha|beta|rc|pre|dev|post|final|release)\d*)$)");
  return RE2::PartialMatch(word, path) && !RE2::PartialMatch(word, version);
}

/// Given paths, `git checkout` overwrites them. Given only a branch, it refuses to lose anything.
bool checks_out_paths(const Arguments& git) {
  const auto verb = std::ranges::find(git.operands, "checkout", &Operand::text);
  if (!starts_with_operand(git, "checkout") || git.find("-b -B --orphan") != nullptr) return false;
  if (const CommandOption* dashes = git.find("--")) return git.operands.back().at > dashes->at;
  const auto operands = git.operands.end() - verb - 1;
  return operands > 1 || (operands == 1 && looks_like_path(git.operands.back().text));
}

/// `find -type d -empty -delete` does what `rmdir` does, unless an operator lets other files through.
bool finds_only_empty_folders(Words words) {
  const Words tests(words.begin(), std::ranges::find(words, "-delete"));
  const auto is_folder_test = [](const std::string& a, const std::string& b) {
    return a == "-type" && b == "d";
  };
  const auto is_negated = [](const std::string& a, const std::string& b) {
    return among(a, "! -not") && among(b, "-type -empty ( ! -not");
  };
  return has_word(tests, "-empty") && std::ranges::adjacent_find(tests, is_folder_test) != tests.end() &&
         std::ranges::adjacent_find(tests, is_negated) == tests.end() && !has_word(words, "-o -or ,");
}

HazardKind removal_hazard(const ProgramRun& run, const Arguments& arguments) {
  if (run.program == "find")
    return hazard_if(arguments.has("-delete") && !finds_only_empty_folders(run.arguments), removes_by_force);
  // Remove-Item expands a glob itself, even one in quotes.
  const bool expands = run.has_glob || run.program == "remove-item";
  const bool many = run.on_listed_files || (expands && std::ranges::any_of(run.arguments, is_glob));
  return hazard_if(many && !arguments.has("-whatif"), "removes many files at once");
}

/// The hazard of writing to this path.
HazardKind output_hazard(std::string_view path) {
  constexpr std::array disks{"/dev/sd",     "/dev/hd", "/dev/vd",      "/dev/xvd",  "/dev/nvme",
                             "/dev/mmcblk", "/dev/md", "/dev/mapper/", "/dev/disk/"};
  return hazard_if(std::ranges::any_of(disks, [&](const char* disk) { return path.starts_with(disk); }),
                   "overwrites a disk");
}

HazardKind content_hazard(std::string_view program, Words arguments) {
  if (program == "dd") {
    return hazard_if(
        has_prefix(arguments, "of=") && !has_word(arguments, "of=/dev/null of=/dev/stdout of=/dev/stderr"),
        "overwrites a file or disk");
  }
  if (program == "tee") {
    const auto is_disk = [](const std::string& path) { return output_hazard(path).has_value(); };
    return hazard_if(std::ranges::any_of(arguments, is_disk), "overwrites a disk");
  }
  if (among(program, "cp mv") && arguments.size() >= 2) {
    const std::string& emptying = program == "mv" ? arguments.back() : arguments[arguments.size() - 2];
    return emptying == "/dev/null" ? destroys_contents : output_hazard(arguments.back());
  }
  return hazard_if(program == "truncate" && !has_prefix(arguments, "+") && !has_prefix(arguments, "-s+"),
                   destroys_contents);
}

HazardKind system_hazard(std::string_view program, Words arguments) {
  if (among(program, "fdisk sfdisk cfdisk gdisk sgdisk parted")) {
    const bool only_prints =
        has_word(arguments, "-l --list") || (arguments.size() <= 3 && has_word(arguments, "print"));
    return hazard_if(!only_prints, disk_tool);
  }
  if (program == "kill")
    return hazard_if(arguments.size() >= 2 && arguments.back() == "-1", "ends all processes");
  return hazard_if(program.starts_with("mkfs."), disk_tool);
}

/// Whether text for the client of an SQL database, of Redis or of MongoDB removes whole tables.
bool drops_data(std::string_view text) {
  // `truncate` must have a table's name after it, since the program of that name has an option.
  static const RE2 drops(
      R"((?im)^\s*(?:drop\s+(?:table|database|schema)\b|truncate\s+["`\w]|flush(?:all|db)\b))"
      R"(|\bdb\.(?:dropDatabase|\S+\.drop)\()");
  static const RE2 deletes(R"((?im)^\s*delete\s+from\b)");
  static const RE2 condition(R"((?i)\bwhere\b)");
  while (!text.empty()) {
    const std::string_view statement = base::take_until(text, ';');
    if (RE2::PartialMatch(statement, drops)) return true;
    if (RE2::PartialMatch(statement, deletes) && !RE2::PartialMatch(statement, condition)) return true;
  }
  return false;
}

bool client_drops_data(const ProgramRun& run, const Arguments& arguments) {
  const auto in_value = [](const CommandOption& option) { return drops_data(option.value.value_or("")); };
  return drops_data(run.input) || std::ranges::any_of(run.arguments, drops_data) ||
         std::ranges::any_of(arguments.options, in_value);
}

HazardKind program_hazard(const ProgramRun& run) {
  const Arguments arguments = read_arguments(run.program, run.arguments);
  if (arguments.has("--help -help") || first_word(run.arguments) == "--version") return std::nullopt;
  if (const auto hazard = listed_hazard(run.program, arguments)) return hazard;
  if (const auto hazard = run.is_windows_form ? listed_windows_hazard(run.program, arguments) : std::nullopt)
    return hazard;

  // The programs below can't be judged by a pattern in the table.
  if (run.program == "git") return hazard_if(checks_out_paths(arguments), discards_changes);
  if (among(run.program, "rm unlink remove-item find")) return removal_hazard(run, arguments);
  if (among(run.program, "psql mysql mariadb sqlite3 duckdb redis-cli valkey-cli mongo mongosh"))
    return hazard_if(client_drops_data(run, arguments), deletes_data);
  if (const auto hazard = content_hazard(run.program, run.arguments)) return hazard;
  return system_hazard(run.program, run.arguments);
}

}  // namespace

bool is_destructive(const ProgramRun& run) {
  return program_hazard(run).has_value();
}

Hazard find_hazard(std::string_view script, base::System system) {
  Hazard found;
  const auto on_run = [&](const ProgramRun& run) {
    if (const auto kind = found ? std::nullopt : program_hazard(run)) {
      const std::string_view space = run.arguments.empty() ? "" : " ";
      found = {*kind, std::string(run.program).append(space) + base::join(run.arguments, " ")};
      // The person should see the words that were written, and not their canonical form.
      if (system == base::System::windows) found->command = base::join(run.written.words, " ");
    }
  };
  const auto on_output = [&](std::string_view path) {
    if (const auto kind = found ? std::nullopt : output_hazard(path))
      found = {*kind, ">" + std::string(path)};
  };
  try {
    visit_programs(script, {on_run, on_output}, system);
  } catch (const TooComplex&) {
    if (!found) found = {.kind = "too complex to judge"};
  }
  return found;
}

Hazard find_typed_hazard(std::string_view text) {
  if (Hazard hazard = find_hazard(text)) return hazard;
  return drops_data(text) ? Hazard({deletes_data, std::string(base::trim(text))}) : std::nullopt;
}

}  // namespace server

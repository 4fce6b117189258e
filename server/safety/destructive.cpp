#include "server/safety/destructive.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "server/safety/simple_commands.hpp"
#include "server/safety/wrappers.hpp"

namespace server {
namespace {

/// What makes a command destructive, in a few words of static text.
using HazardKind = std::optional<std::string_view>;

constexpr std::string_view discards_changes = "discards uncommitted changes";
constexpr std::string_view removes_by_force = "recursive or forced removal";

HazardKind hazard_if(bool condition, std::string_view hazard) {
  return condition ? HazardKind(hazard) : std::nullopt;
}

/// `src/`, `*.c` and `main.c`, but not the branches `feature/login`, `v1.2` and `release-1.x`.
bool looks_like_path(std::string_view word) {
  if (word.starts_with('.') || word.ends_with('/') || word.find('*') != std::string_view::npos) return true;
  const auto dot = word.rfind('.');
  return dot != std::string_view::npos && !base::is_digit(word[dot - 1]) &&
         std::ranges::all_of(word.substr(dot + 1), base::is_letter);
}

/// Given paths, `git checkout` overwrites them. Given only a branch, it refuses to lose anything.
bool checkout_overwrites(Words arguments) {
  if (has_option(arguments, "f", {"force", "ours", "theirs"}, "bB")) return true;
  if (has_option(arguments, "bB", {"orphan"})) return false;
  if (const auto dashes = std::ranges::find(arguments, "--"); dashes != arguments.end())
    return dashes + 1 != arguments.end();
  const Words operands = without_options(arguments, "--conflict");
  return !operands.empty() &&
         (looks_like_path(operands.front()) || !without_options(without_first(operands), "").empty());
}

HazardKind git_push_hazard(Words arguments) {
  const auto has = [&](std::string_view letters, std::initializer_list<std::string_view> names) {
    return has_option(arguments, letters, names, "o");
  };
  if (has("n", {"dry-run"})) return std::nullopt;
  if (has("f", {"force-with-lease", "mirror"}) || has_prefix(arguments, "+")) return "forced push";
  return hazard_if(has("d", {"delete", "prune"}) || has_prefix(arguments, ":"), "deletes a remote branch");
}

HazardKind git_hazard(std::string_view verb, Words rest) {
  const bool forced = has_option(rest, "f", {"force"}, "cCes");
  const bool for_real = !has_option(rest, "n", {"dry-run"}, "e");
  const std::string_view action = first_word(rest);

  if (verb == "reset") return hazard_if(has_option(rest, "", {"hard"}), discards_changes);
  if (verb == "checkout") return hazard_if(checkout_overwrites(rest), discards_changes);
  if (verb == "switch") return hazard_if(forced || has_word(rest, "--discard-changes"), discards_changes);
  if (verb == "restore") {
    return hazard_if(!has_option(rest, "S", {"staged"}, "s") || has_option(rest, "W", {"worktree"}, "s"),
                     discards_changes);
  }
  if (verb == "rm") return hazard_if(forced && for_real && !has_word(rest, "--cached"), discards_changes);
  if (verb == "stash") return hazard_if(among(action, "drop clear"), discards_changes);
  if (among(verb, "worktree submodule"))
    return hazard_if(forced && among(action, "remove deinit"), discards_changes);
  if (verb == "clean") return hazard_if(forced && for_real, "removes untracked files");
  if (verb == "branch") {
    return hazard_if(has_option(rest, "D", {}, "u") || (forced && has_option(rest, "d", {"delete"})),
                     "deletes a branch by force");
  }
  if (verb == "update-ref") return hazard_if(has_option(rest, "d"), "deletes a branch by force");
  if (verb == "push") return git_push_hazard(rest);
  const bool forgets = (verb == "reflog" && among(action, "expire delete")) || verb == "prune" ||
                       (verb == "gc" && has_word(rest, "--prune=now --prune=all"));
  if (forgets) return hazard_if(for_real, "makes lost commits unrecoverable");
  return hazard_if(among(verb, "filter-branch filter-repo") && !has_word(rest, "--analyze --dry-run"),
                   "rewrites history");
}

HazardKind removal_hazard(const ProgramRun& run) {
  const auto& [program, arguments, input, on_listed_files] = run;
  if (among(program, "rm unlink")) {
    if (has_option(arguments, "rRf", {"recursive", "force"})) return removes_by_force;
    const auto is_all = [](const std::string& word) { return program_name(word) == "*"; };
    return hazard_if(on_listed_files || std::ranges::any_of(arguments, is_all), "removes many files at once");
  }
  if (program == "remove-item") {
    return hazard_if(std::ranges::any_of(arguments,
                                         [](const std::string& word) {
                                           return among(base::lower_case(word),
                                                        "-r -rec -recurse -fo -force");
                                         }) &&
                         !has_word(arguments, "-WhatIf -whatif"),
                     removes_by_force);
  }
  if (program == "find") return hazard_if(has_word(arguments, "-delete"), removes_by_force);
  if (program != "rsync") return hazard_if(program == "rimraf", removes_by_force);
  return hazard_if((has_word(arguments, "--del") || has_prefix(arguments, "--delete")) &&
                       !has_option(arguments, "n", {"dry-run", "list-only"}, "ef"),
                   removes_by_force);
}

/// Of writing to this path.
HazardKind output_hazard(std::string_view path) {
  constexpr std::array disks{"/dev/sd",     "/dev/hd", "/dev/vd",      "/dev/xvd",  "/dev/nvme",
                             "/dev/mmcblk", "/dev/md", "/dev/mapper/", "/dev/disk/"};
  return hazard_if(std::ranges::any_of(disks, [&](const char* disk) { return path.starts_with(disk); }),
                   "overwrites a disk");
}

HazardKind content_hazard(std::string_view program, Words arguments) {
  constexpr std::string_view destroys = "destroys a file's contents";
  if (among(program, "chmod chown chgrp"))
    return hazard_if(has_option(arguments, "R", {"recursive"}), "recursive change of permissions");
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
    return emptying == "/dev/null" ? destroys : output_hazard(arguments.back());
  }
  if (program == "truncate")
    return hazard_if(!has_prefix(arguments, "+") && !has_prefix(arguments, "-s+"), destroys);
  return hazard_if(program == "shred", destroys);
}

HazardKind system_hazard(std::string_view program, Words arguments) {
  if (program.starts_with("mkfs.") ||
      among(program, "mkfs mke2fs mkswap mkdosfs blkdiscard lvremove vgremove pvremove") ||
      (program == "wipefs" && has_option(arguments, "ao", {"all", "offset"}) &&
       !has_option(arguments, "n")) ||
      (program == "cryptsetup" && has_word(arguments, "luksFormat luksErase erase")) ||
      (among(program, "zfs zpool") && first_word(arguments) == "destroy")) {
    return "disk tool";
  }
  if (among(program, "fdisk sfdisk cfdisk gdisk sgdisk parted")) {
    const bool only_prints =
        has_word(arguments, "-l --list") || (arguments.size() <= 3 && has_word(arguments, "print"));
    return hazard_if(!only_prints, "disk tool");
  }
  if (among(program, "shutdown reboot halt poweroff") ||
      (program == "systemctl" && has_word(arguments, "reboot halt poweroff"))) {
    return hazard_if(!has_word(arguments, "-c --show"), "stops the machine");
  }
  if (program == "kill")
    return hazard_if(arguments.size() >= 2 && arguments.back() == "-1", "ends all processes");
  return hazard_if(program == "userdel" || (program == "crontab" && has_option(arguments, "r", {}, "u")),
                   "deletes data or resources");
}

bool deletes_from_docker(Words words) {
  if (first_word(words) == "compose") words = from_subcommand("docker", without_first(words));
  const std::string_view noun = first_word(words);
  if (among(noun, "system volume image container network builder buildx")) words = without_first(words);
  const std::string_view verb = first_word(words);
  if (verb == "down") return has_option(words, "v", {"volumes"});
  return verb == "prune" ||
         (among(verb, "rm remove") && (noun == "volume" || has_option(words, "fv", {"force", "volumes"})));
}

bool deletes_from_aws(Words words) {
  const std::string_view verb = first_word(without_first(words));
  if (first_word(words) != "s3") return verb.starts_with("delete-") || verb.starts_with("terminate-");
  return verb == "rb" || (verb == "rm" && has_word(words, "--recursive")) || has_word(words, "--delete");
}

/// `sql` is an argument or the input of a database's client.
bool drops_data(std::string_view sql) {
  const std::string lower = base::lower_case(sql);
  for (std::string_view rest = lower; !rest.empty();) {
    const std::string_view statement = base::trim(base::take_until(rest, ';'));
    for (const char* start : {"drop table", "drop database", "drop schema", "truncate "}) {
      if (statement.starts_with(start)) return true;
    }
    if (statement.starts_with("delete from") && statement.find("where") == std::string_view::npos)
      return true;
  }
  return false;
}

bool deletes_resources(const ProgramRun& run) {
  const std::string_view program = run.program;
  const Words words = from_subcommand(program, run.arguments);
  const std::string_view verb = first_word(words);
  if (has_word(run.arguments, "--dry-run --dryrun --dry-run=client --dry-run=server --dry-run=true"))
    return false;

  if (among(program, "docker podman nerdctl docker-compose podman-compose"))
    return deletes_from_docker(words);
  if (among(program, "kubectl oc helm")) return among(verb, "delete uninstall");
  if (among(program, "terraform tofu pulumi"))
    return verb == "destroy" || (verb == "apply" && has_word(words, "-destroy"));
  if (program == "aws") return deletes_from_aws(words);
  if (among(program, "gcloud az")) return has_word(words, "delete");
  if (program == "gsutil") return verb == "rb" || (verb == "rm" && has_option(words, "rR"));
  if (program == "gh") return among(verb, "repo release") && first_word(without_first(words)) == "delete";
  if (program == "npm") return verb == "unpublish";
  if (program == "redis-cli") return has_word(words, "flushall flushdb FLUSHALL FLUSHDB");
  if (among(program, "psql mysql mariadb sqlite3"))
    return drops_data(run.input) || std::ranges::any_of(words, drops_data);
  return program == "dropdb";
}

/// Of one program, apart from whatever it runs in turn.
HazardKind program_hazard(const ProgramRun& run) {
  const Words options(run.arguments.begin(), std::ranges::find(run.arguments, "--"));
  if (has_word(options, "--help") || first_word(options) == "--version") return std::nullopt;
  if (run.program == "git") {
    const Words words = from_subcommand(run.program, run.arguments);
    return git_hazard(first_word(words), without_first(words));
  }
  if (const auto hazard = removal_hazard(run)) return hazard;
  if (const auto hazard = content_hazard(run.program, run.arguments)) return hazard;
  if (const auto hazard = system_hazard(run.program, run.arguments)) return hazard;
  return hazard_if(deletes_resources(run), "deletes data or resources");
}

}  // namespace

Hazard find_hazard(std::string_view script) {
  Hazard found;
  const auto on_run = [&](const ProgramRun& run) {
    if (const auto kind = found ? std::nullopt : program_hazard(run)) {
      const std::string_view space = run.arguments.empty() ? "" : " ";
      found = {*kind, std::string(run.program).append(space) + base::join(run.arguments, " ")};
    }
  };
  const auto on_output = [&](std::string_view path) {
    if (const auto kind = found ? std::nullopt : output_hazard(path))
      found = {*kind, ">" + std::string(path)};
  };
  try {
    visit_programs(script, {on_run, on_output});
  } catch (const TooComplex&) {
    if (!found) found = {.kind = "too complex to judge"};
  }
  return found;
}

}  // namespace server

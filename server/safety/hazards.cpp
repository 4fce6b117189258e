#include "server/safety/hazards.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"

namespace server {
namespace {

/// Whether an option before "--" is one of `letters`, alone or in a cluster, or one of the long `names`,
/// which may be shortened or have a value.
bool has_option(Words arguments, std::string_view letters,
                std::initializer_list<std::string_view> names = {}) {
  const auto matches = [&](std::string_view word) {
    if (!word.starts_with("--"))
      return word.starts_with('-') && word.find_first_of(letters) != std::string_view::npos;
    const auto given = word.substr(2, word.find('=') - 2);
    return std::ranges::any_of(names, [&](std::string_view name) { return name.starts_with(given); });
  };
  return std::any_of(arguments.begin(), std::ranges::find(arguments, "--"), matches);
}

bool has_word(Words arguments, std::string_view list) {
  return std::ranges::any_of(arguments, [&](const std::string& word) { return among(word, list); });
}

bool has_prefix(Words arguments, std::string_view prefix) {
  return std::ranges::any_of(arguments, [&](const std::string& word) { return word.starts_with(prefix); });
}

Hazard hazard_if(bool condition, std::string_view hazard) {
  return condition ? Hazard(hazard) : std::nullopt;
}

Hazard git_hazard(Words words) {
  while (!words.empty() && words.front().starts_with('-')) {
    const bool has_value =
        among(words.front(), "-C -c --git-dir --work-tree --namespace") && words.size() > 1;
    words = words.subspan(has_value ? 2 : 1);
  }
  if (words.empty()) return std::nullopt;
  const std::string& verb = words.front();
  const Words rest = words.subspan(1);
  const bool forced = has_option(rest, "f", {"force", "force-with-lease"});
  const bool for_real = !has_option(rest, "n", {"dry-run"});
  constexpr std::string_view discards = "discards uncommitted changes";

  if (verb == "reset") return hazard_if(has_option(rest, "", {"hard"}), discards);
  if (verb == "checkout") return hazard_if(forced || has_word(rest, "-- ."), discards);
  if (verb == "switch") return hazard_if(forced || has_word(rest, "--discard-changes"), discards);
  if (verb == "restore") {
    return hazard_if(!has_option(rest, "S", {"staged"}) || has_option(rest, "W", {"worktree"}), discards);
  }
  if (verb == "stash") return hazard_if(!rest.empty() && among(rest.front(), "drop clear"), discards);
  if (verb == "clean") return hazard_if(forced && for_real, "removes untracked files");
  if (verb == "branch") {
    return hazard_if(has_option(rest, "D") || (forced && has_option(rest, "d", {"delete"})),
                     "deletes a branch by force");
  }
  if (verb == "push" && for_real) {
    if (forced || has_option(rest, "", {"mirror"}) || has_prefix(rest, "+")) return "forced push";
    return hazard_if(has_option(rest, "d", {"delete"}) || has_prefix(rest, ":"), "deletes a remote branch");
  }
  return hazard_if(among(verb, "filter-branch filter-repo"), "rewrites history");
}

Hazard file_hazard(std::string_view program, Words arguments) {
  constexpr std::string_view removal = "recursive or forced removal";
  if (program == "rm") return hazard_if(has_option(arguments, "rRf", {"recursive", "force"}), removal);
  if (base::lower_case(program) == "remove-item")
    return hazard_if(has_option(arguments, "RF") || has_word(arguments, "-recurse -force -r"), removal);
  if (program == "find") return hazard_if(has_word(arguments, "-delete"), removal);
  if (program == "rsync") {
    return hazard_if(has_prefix(arguments, "--del") && !has_option(arguments, "n", {"dry-run"}), removal);
  }
  if (among(program, "chmod chown chgrp")) {
    return hazard_if(has_option(arguments, "R", {"recursive"}), "recursive change of permissions");
  }
  if (program == "dd") {
    return hazard_if(has_prefix(arguments, "of=") && !has_word(arguments, "of=/dev/null of=/dev/stdout"),
                     "overwrites a file or disk");
  }
  return hazard_if(among(program, "shred truncate"), "destroys a file's contents");
}

Hazard system_hazard(std::string_view program, Words arguments) {
  if (program.starts_with("mkfs.") ||
      among(program, "mkfs mke2fs mkswap mkdosfs wipefs blkdiscard lvremove vgremove pvremove")) {
    return "disk tool";
  }
  if (among(program, "fdisk sfdisk cfdisk gdisk sgdisk parted")) {
    return hazard_if(!has_word(arguments, "-l --list"), "disk tool");
  }
  if (among(program, "shutdown reboot halt poweroff") ||
      (program == "systemctl" && has_word(arguments, "reboot halt poweroff"))) {
    return "stops the machine";
  }
  const Words verbs = arguments.first(std::min<std::size_t>(arguments.size(), 2));
  return hazard_if(program == "dropdb" || (program == "crontab" && has_option(arguments, "r")) ||
                       (program == "kubectl" && has_word(arguments, "delete")) ||
                       (among(program, "terraform tofu") && has_word(arguments, "destroy -destroy") &&
                        !has_word(verbs, "plan")) ||
                       (among(program, "docker podman") &&
                        (has_word(verbs, "prune") || (has_word(verbs, "volume") && has_word(verbs, "rm")))),
                   "deletes data or resources");
}

}  // namespace

bool among(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    if (base::take_until(list, ' ') == word) return true;
  }
  return false;
}

Hazard program_hazard(std::string_view program, Words arguments) {
  if (!arguments.empty() && among(arguments.front(), "--help --version")) return std::nullopt;
  if (program == "git") return git_hazard(arguments);
  if (program == "tee") {
    return hazard_if(
        std::ranges::any_of(arguments, [](const auto& path) { return output_hazard(path).has_value(); }),
        "overwrites a disk");
  }
  const Hazard hazard = file_hazard(program, arguments);
  return hazard ? hazard : system_hazard(program, arguments);
}

Hazard output_hazard(std::string_view path) {
  constexpr std::array disks{"/dev/sd",     "/dev/hd", "/dev/vd",      "/dev/xvd",  "/dev/nvme",
                             "/dev/mmcblk", "/dev/md", "/dev/mapper/", "/dev/disk/"};
  return hazard_if(std::ranges::any_of(disks, [&](const char* disk) { return path.starts_with(disk); }),
                   "overwrites a disk");
}

}  // namespace server

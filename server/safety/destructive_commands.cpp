#include "server/safety/destructive_commands.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "server/safety/matching.hpp"

namespace server {
namespace {

struct DestructiveCommand {
  /// Separated by spaces. The options in `patterns` are read by the first program's `Usage`.
  std::string_view programs;
  /// Each is matched as a deny rule is. Commas separate them, and `a|b` is either word.
  std::string_view patterns;
  std::string_view kind;
  /// The names of options that make it harmless.
  std::string_view unless;
};

constexpr std::string_view resets_database = "resets a database";
constexpr std::string_view stops_machine = "stops the machine";

constexpr auto destructive_commands = std::to_array<DestructiveCommand>({
    {"rm unlink", "--recursive|--force", removes_by_force},
    {"remove-item", "-recurse|-force", removes_by_force, "-whatif"},
    {"rimraf", "", removes_by_force},
    {"rsync", "--delete", removes_by_force, "--dry-run --list-only"},
    {"chmod chown chgrp", "--recursive", "recursive change of permissions"},
    {"shred", "", destroys_contents},

    {"git", "reset --hard, switch --force, stash drop|clear", discards_changes},
    {"git", "checkout --force|--ours|--theirs|--patch|--pathspec-from-file=*", discards_changes},
    {"git", "restore --worktree, worktree remove --force, submodule deinit --force", discards_changes},
    {"git", "restore", discards_changes, "--staged"},
    {"git", "rm --force", discards_changes, "--dry-run --cached"},
    {"git", "clean --force", "removes untracked files", "--dry-run"},
    {"git", "branch --delete --force, update-ref -d", "deletes a branch by force"},
    {"git", "push --force", "forced push", "--dry-run"},
    {"git", "push --delete", "deletes a remote branch", "--dry-run"},
    {"git", "reflog expire|delete, prune, gc --prune=now|--prune=all", "makes lost commits unrecoverable",
     "--dry-run"},
    {"git", "filter-branch|filter-repo", "rewrites history", "--analyze --dry-run"},

    {"mkfs mke2fs mkswap mkdosfs blkdiscard lvremove vgremove pvremove", "", disk_tool},
    {"wipefs", "--all|--offset=*", disk_tool, "--no-act"},
    {"cryptsetup", "luksFormat|luksErase|erase", disk_tool},
    {"zfs zpool", "destroy", disk_tool},
    {"shutdown reboot halt poweroff", "", stops_machine, "-c --show"},
    {"systemctl", "reboot|halt|poweroff", stops_machine, "--dry-run"},
    {"crontab", "-r", deletes_data},
    {"userdel dropdb", "", deletes_data},

    {"docker podman nerdctl",
     "system|volume|image|container|network|builder|buildx prune, volume rm|remove, rm --force|--volumes, "
     "container|image|network|compose rm|remove --force|--volumes, compose down --volumes",
     deletes_data, "--dry-run"},
    {"docker-compose podman-compose", "down --volumes, rm --force|--volumes", deletes_data, "--dry-run"},
    {"kubectl oc helm", "delete|uninstall", deletes_data, "--dry-run"},
    {"terraform tofu terragrunt", "destroy, apply -destroy", deletes_data},
    {"pulumi", "destroy", deletes_data, "--preview-only"},
    {"aws", "* delete-*|terminate-*, s3 rb, s3 rm --recursive, s3 --delete", deletes_data,
     "--dry-run --dryrun"},
    {"gcloud az", "delete", deletes_data, "--dry-run --dryrun"},
    {"gsutil", "rb, rm --recursive", deletes_data},
    {"gh", "repo|release delete", deletes_data},
    {"npm", "unpublish", deletes_data, "--dry-run"},

    {"prisma", "migrate reset, db push --force-reset|--accept-data-loss", resets_database},
    {"supabase", "db reset, stop --no-backup", resets_database},
    {"rails rake",
     "db:reset*|db:drop*|db:purge*|db:setup*|db:truncate_all|db:migrate:reset*|db:seed:replant|"
     "db:schema:load*|db:structure:load*, db:migrate VERSION=0",
     resets_database, "--dry-run --tasks --describe"},
    {"manage.py django-admin django", "flush|reset_db|reset_schema, migrate zero", resets_database, "--plan"},
    {"alembic", "downgrade base", resets_database, "--sql"},
    {"flask", "db downgrade base", resets_database, "--sql"},
    {"artisan sail", "migrate:fresh|migrate:refresh|migrate:reset|db:wipe", resets_database, "--pretend"},
    {"console symfony", "doctrine:database:drop|doctrine:schema:drop", resets_database, "--dump-sql"},
    {"console symfony", "doctrine:fixtures:load", resets_database, "--append"},
    {"wp", "db reset|drop|clean", resets_database},
    {"mix", "ecto.reset*|ecto.drop*, ecto.rollback --all, do ecto.reset*|ecto.drop*", resets_database},
    {"flyway", "clean", resets_database},
    {"liquibase", "drop-all|dropAll", resets_database},
    {"mvn mvnw gradle gradlew", "flyway:clean|*flywayClean|liquibase:dropAll", resets_database, "--dry-run"},
    {"sequelize sequelize-cli", "db:drop|db:migrate:undo:all|db:seed:undo:all", resets_database},
    {"typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", "schema:drop", resets_database},
    {"mikro-orm", "schema:drop|schema:fresh|migration:fresh", resets_database, "--dump"},
    {"ace", "migration:fresh|migration:refresh|migration:reset|db:wipe|db:truncate", resets_database},
    {"knex", "migrate:rollback --all", resets_database},
    {"drizzle-kit", "push --force", resets_database},
    {"dotnet", "ef database drop, ef database update 0", resets_database, "--dry-run"},
    {"diesel sqlx", "database reset|drop, db reset|drop", resets_database},
    {"dbmate migrate mysqladmin", "drop", resets_database},
    {"heroku", "pg:reset", resets_database},
    // What a project's script does is not known, but these names leave little doubt.
    {"npm pnpm yarn bun", "db:reset|db:drop, run db:reset|db:drop", resets_database},
    {"make", "db-reset|db-drop|reset-db", resets_database, "--dry-run"},
});

/// Spelled as `canonical_windows_command` has them.
constexpr auto destructive_windows_commands = std::to_array<DestructiveCommand>({
    // Without a drive, `format` is likely a project's own script.
    {"format", "*:|*:/|//?/volume*|$*", disk_tool},
    {"diskpart format-volume clear-disk initialize-disk remove-partition", "", disk_tool, "--whatif"},
    {"robocopy", "--mir|--purge", removes_by_force, "--l"},
    {"clear-content", "", destroys_contents, "--whatif"},
    {"cipher", "--w", destroys_contents},
    {"icacls cacls", "--t --grant|--deny|--remove|--reset|--setowner|--g|--p",
     "recursive change of permissions"},
    {"takeown", "--r", "recursive change of permissions"},
    {"stop-computer restart-computer", "", stops_machine, "--whatif"},
    {"clear-recyclebin remove-localuser", "", deletes_data, "--whatif"},
    {"reg sc vssadmin wbadmin", "delete", deletes_data},
    {"bcdedit schtasks", "--delete", deletes_data},
    {"wsl", "--unregister", deletes_data},
});

/// The pattern's words, once for each choice among its alternatives.
std::vector<std::vector<std::string>> choices_of(std::string_view pattern) {
  std::vector<std::vector<std::string>> choices(1);
  for (const std::string_view alternatives : split_words(pattern)) {
    std::vector<std::vector<std::string>> longer;
    for (const std::string_view word : split(alternatives, '|')) {
      for (const auto& choice : choices) longer.emplace_back(choice).emplace_back(word);
    }
    choices = std::move(longer);
  }
  return choices;
}

/// The parsed patterns of one row of the table.
class ReadPatterns {
 public:
  explicit ReadPatterns(const DestructiveCommand& command) {
    const std::string_view program = split_words(command.programs).front();
    for (const std::string_view pattern : split(command.patterns, ',')) {
      for (auto& words : choices_of(pattern)) words_.push_back(std::move(words));
    }
    for (const auto& words : words_) read_.push_back(read_arguments(program, words));
  }
  ReadPatterns(const ReadPatterns&) = delete;

  [[nodiscard]] bool match(const Arguments& given) const {
    return std::ranges::any_of(read_, [&](const Arguments& wanted) { return includes(given, wanted); });
  }

 private:
  std::vector<std::vector<std::string>> words_;
  /// Holds views into `words_`.
  std::vector<Arguments> read_;
};

HazardKind hazard_in(std::span<const DestructiveCommand> table, std::string_view program,
                     const Arguments& arguments) {
  // Each row is read when it is first needed, so that a server holds only those of the programs in use.
  thread_local std::map<const DestructiveCommand*, ReadPatterns> patterns;
  for (const DestructiveCommand& command : table) {
    if (!among(program, command.programs) || arguments.has(command.unless)) continue;
    if (patterns.try_emplace(&command, command).first->second.match(arguments)) return command.kind;
  }
  return std::nullopt;
}

}  // namespace

HazardKind listed_hazard(std::string_view program, const Arguments& arguments) {
  return hazard_in(destructive_commands, program, arguments);
}

HazardKind listed_windows_hazard(std::string_view program, const Arguments& arguments) {
  return hazard_in(destructive_windows_commands, program, arguments);
}

}  // namespace server

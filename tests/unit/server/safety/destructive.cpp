#include "server/safety/destructive.hpp"

#include <utility>

#include "server/limits.hpp"
#include "tests/support/catch.hpp"

// These scripts are only read, never run.

namespace server::test {
namespace {

void check_scripts(bool destructive, std::initializer_list<const char*> scripts) {
  for (const char* script : scripts) {
    CAPTURE(script);
    CHECK(find_hazard(script).has_value() == destructive);
  }
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("Programs are judged by their arguments") {
  check_scripts(true, {"rm -r a",
                       "rm a -vf",
                       "/bin/rm --recur a",
                       "find . -delete",
                       "rsync -a --delete-after a b",
                       "chmod -R 0 a",
                       "dd if=a of=b",
                       "mkfs.ext4 a",
                       "wipefs -a a",
                       "shred a",
                       "fdisk a",
                       "echo 0 >/dev/sdz",
                       "echo 0 | tee /dev/nvme9n9",
                       "git reset --hard",
                       "git -C a -c b=c clean -xdf",
                       "git push -f",
                       "git push --force-with-lease=a",
                       "git push origin +a",
                       "git push origin :a",
                       "git checkout -- a",
                       "git restore a",
                       "git branch -D a",
                       "git stash drop",
                       "crontab -r",
                       "docker system prune",
                       "Remove-Item -Recurse a"});
  check_scripts(false, {"rm a",
                        "rm -i a",
                        "rm -- -rf",
                        "rm --help -r",
                        "rmdir a",
                        "firm -rf",
                        "grep -rf a b",
                        "chmod -r a",
                        "dd if=a of=/dev/null",
                        "fdisk -l",
                        "cat </dev/sdz",
                        "rsync -n --delete a b",
                        "git reset --soft",
                        "git clean -nf",
                        "git push --follow-tags",
                        "git push origin a:b",
                        "git checkout -b fix",
                        "git restore --staged a",
                        "git branch -d a",
                        "git stash",
                        "git -C",
                        "git",
                        "git commit -m 'reset --hard'",
                        "docker run --rm a",
                        "terraform plan -destroy",
                        ""});
}

TEST_CASE("Near neighbours are told apart") {
  const std::pair<const char*, const char*> pairs[] = {
      {"find . -name x | xargs rm", "find . -name x | xargs ls"},
      {"ls | parallel rm", "rm a b c"},
      {"ls | xargs sh -c 'rm \"$@\"' sh", "sh -c 'rm \"$@\"' sh a"},
      {"rm build/*", "rm build/a.o"},
      {"git checkout HEAD file.c", "git checkout -b fix origin/main"},
      {"git checkout main.c", "git checkout release-1.x"},
      {"git checkout src/", "git checkout feature/login"},
      {"git checkout -qf main", "git checkout -bfeature"},
      {"git checkout --theirs a", "git checkout --track origin/a"},
      {"git checkout main -- a", "git checkout main --"},
      {"git switch -f main", "git switch -cfix"},
      {"git rm -rf .", "git rm -rf --cached ."},
      {"git clean -fenode_modules", "git clean -n -efoo"},
      {"git push --prune", "git push -oforce"},
      {"git worktree remove -f a", "git worktree add -f a"},
      {"git reflog expire --all", "git reflog show"},
      {"git gc --prune=now", "git gc"},
      {"git reset --hard", "git reset --hard --help"},
      {"docker compose -f a.yml down -v", "docker compose down"},
      {"docker-compose down --volumes", "docker run -v a:b prune"},
      {"docker --context a volume rm b", "docker volume ls"},
      {"docker rm -f a", "docker rm a"},
      {"docker exec -u me box rm -rf a", "docker exec rm ls -rf"},
      {"rsync -a --del a b", "rsync -a --delay-updates a/ b/"},
      {"kubectl -n a delete pod x --dry-run=none", "kubectl delete pod x --dry-run=client"},
      {"helm uninstall a", "kubectl auth can-i delete pods"},
      {"terraform -chdir=a apply -destroy", "terraform workspace select destroy"},
      {"aws --profile a s3 rm s3://b --recursive", "aws s3 rm s3://b --recursive --dryrun"},
      {"aws ec2 terminate-instances", "aws ec2 describe-instances"},
      {"psql -c 'begin; DROP TABLE a'", "psql -c \"select 'drop table'\""},
      {"echo 'delete from a' | sqlite3 b", "sqlite3 b 'delete from a where id = 1'"},
      {"mv a /dev/null", "cp a /dev/null"},
      {"cp a.iso /dev/sdz", "cp /dev/sdz a.iso"},
      {"truncate -s 0 a", "truncate -s +1M a"},
      {"wipefs --all a", "wipefs a"},
      {"kill -9 -1", "kill -1 123"},
      {"shutdown -h now", "shutdown -c"},
      {"f() { shutdown; }", "shutdown() { echo bye; }"},
      {"function f () { reboot; }", "function reboot () { echo bye; }"},
      {"echo 'rm -rf a' | sh", "echo 'rm -rf a' || sh"},
      {"remove-item a -recurse", "Remove-Item a -Filter b"},
  };
  for (const auto& [slip, harmless] : pairs) {
    check_scripts(true, {slip});
    check_scripts(false, {harmless});
  }
}

TEST_CASE("Removing by a glob is destructive") {
  check_scripts(true, {"rm *.log", "rm -v a b?.txt", "rm log.[0-9]", "rm -- \"$dir\"/*.o", "sudo rm /a/*.gz",
                       "ssh box 'rm *.log'", "for f in a *.log; do rm \"$f\"; done", "Remove-Item '*.log'"});
  check_scripts(false, {"rm '*.log'", "rm 'app/[id].tsx'", "rm a\\*", "ls *.log; rm a", "[ -f a ] && rm a",
                        "for f in a b; do rm \"$f\"; done", "Remove-Item *.log -WhatIf"});
}

TEST_CASE("Removing only empty folders is not destructive") {
  check_scripts(false,
                {"find a -type d -empty -delete", "find . -empty -not -path './.git/*' -type d -delete"});
  check_scripts(true, {"find a -empty -delete", "find a -type d -delete", "find a -delete -type d -empty",
                       "find a -type d ! -empty -delete", "find a -type d -empty -o -name b -delete",
                       "find a -type d,f -empty -delete", "find -- a -delete"});
}

TEST_CASE("Checking out over a path is destructive") {
  check_scripts(true, {"git checkout .", "git checkout -- f", "git checkout HEAD f", "git checkout src/a.c",
                       "git checkout base64.cpp", "git checkout a.mp3", "git checkout app/.env",
                       "git checkout Makefile", "git -C a checkout -q HEAD~2 f", "git checkout -p",
                       "git checkout --pathspec-from-file a", "git restore -s HEAD f", "git restore -SW f"});
  check_scripts(false,
                {"git checkout main", "git checkout -q main", "git checkout -", "git checkout v1.2",
                 "git checkout v5.0.0.beta1", "git checkout HEAD~2", "git checkout -B a origin/a",
                 "git checkout", "git restore -S f", "git log checkout a.c", "git -C a.b checkout main"});
}

TEST_CASE("Resetting a database is destructive") {
  const std::pair<const char*, const char*> pairs[] = {
      {"npx prisma@latest migrate reset", "npx prisma migrate deploy"},
      {"pnpm prisma db push --force-reset", "pnpm prisma db push"},
      {"npm exec prisma db push -- --accept-data-loss", "npx prisma migrate dev --name reset"},
      {"bunx supabase --workdir a db reset", "supabase db reset --help"},
      {"bin/rails db:drop db:create", "bin/rails db:create db:migrate"},
      {"bundle exec rake log:clear db:reset", "rake -T db:reset"},
      {"docker compose run --rm web rails db:schema:load", "rails db:schema:dump"},
      {"uv run python3.12 manage.py flush --noinput", "python manage.py migrate"},
      {"python -m django migrate shop zero", "./manage.py test flush"},
      {"poetry run alembic -c a.ini downgrade base", "alembic upgrade head"},
      {"php artisan migrate:fresh --seed", "php artisan migrate:reset --pretend"},
      {"vendor/bin/sail artisan db:wipe", "sail artisan migrate"},
      {"php bin/console doctrine:database:drop --force", "php bin/console doctrine:database:create"},
      {"MIX_ENV=test mix ecto.reset", "mix ecto.migrate"},
      {"mix do compile, ecto.drop, ecto.create", "mix help ecto.drop"},
      {"flyway -url=a clean migrate", "flyway migrate"},
      {"./mvnw compile flyway:clean", "./mvnw clean"},
      {"npx sequelize-cli db:migrate:undo:all", "npx sequelize-cli db:migrate"},
      {"npm run typeorm -- -d a.ts schema:drop", "yarn typeorm migration:run"},
      {"dotnet ef database drop", "dotnet ef database update"},
      {"npm run db:reset", "npm run db:seed"},
      {"mysql -e'DROP  DATABASE a'", "mysql -e 'show databases'"},
      {"mongosh --eval='db.dropDatabase()'", "mongosh --eval 'db.a.find()'"},
      {"redis-cli -n 1 FlushDB", "redis-cli get a"},
  };
  for (const auto& [reset, harmless] : pairs) {
    check_scripts(true, {reset});
    check_scripts(false, {harmless});
  }
}

TEST_CASE("An option makes a command harmless only while it is in force") {
  check_scripts(true, {"git push -f --dry-run --no-dry-run", "git clean -f -e -n", "git push -f -o --help",
                       "kubectl delete pod a --dry-run=false", "rm -r -- --help"});
}

TEST_CASE("Typed text may be for a shell or for a database's client") {
  for (const char* text :
       {"rm *.log\n", "git checkout .\n", "rails db:reset\n", "DROP DATABASE shop;\n",
        "\\c shop\ntruncate orders;\n", "delete from orders;\n", "FLUSHALL\n", "db.orders.drop()\n"}) {
    CAPTURE(text);
    CHECK(find_typed_hazard(text).has_value());
  }
  for (const char* text :
       {"y\n", "select 'drop table';\n", "delete from orders\nwhere id = 1;\n", "truncate -s +1M a\n"}) {
    CAPTURE(text);
    CHECK_FALSE(find_typed_hazard(text).has_value());
  }
}

TEST_CASE("The destructive part is named") {
  CHECK(find_hazard("make\nsudo /bin/rm -rf 'a b'; shred c").value().command == "rm -rf a b");
  CHECK(find_hazard("echo 0 >/dev/sdz").value().command == ">/dev/sdz");
}

TEST_CASE("Commands are found wherever a shell would run them") {
  check_scripts(true, {"a && rm -rf a",
                       "a|rm -rf a",
                       "a &\nrm -rf a\r\n",
                       "(rm -rf a)",
                       "{ rm -rf a; }",
                       "! rm -rf a",
                       "if a; then rm -rf a; fi",
                       "for a in b; do rm -rf $a; done",
                       "f() { rm -rf a; }",
                       "function f { rm -rf a; }",
                       "case a in (b|c) d;; e) rm -rf a;; esac",
                       "case a in b) c;; esac; rm -rf a",
                       "echo $(case a in b) rm -rf a;; esac)",
                       "echo \"$(rm -rf a)\"",
                       "echo `rm -rf a`",
                       "cat <(rm -rf a)",
                       "echo ${a:-$(rm -rf a)}",
                       "A=$(rm -rf a)",
                       "A='b c' rm -rf a",
                       "\\rm -rf a",
                       "'r'\"m\" $'-rf' a",
                       "rm \\\n -rf a",
                       "2>&1 >b rm &>c -rf a",
                       "echo a#b; rm -rf a",
                       "((a << 2))\nrm -rf a",
                       "echo $((a << 2))\nrm -rf a",
                       "cat <<-E\n\tit's\n\tE\nrm -rf a",
                       "cat <<E\n$(rm -rf a)\nE",
                       "# it's\nrm -rf a"});
}

TEST_CASE("Wrappers are seen through") {
  check_scripts(true, {"sudo -Eu me -- rm -rf a",
                       "env -i -u B A=1 rm -rf a",
                       "env -S 'rm -rf a'",
                       "xargs -0 -I {} rm -rf {}",
                       "xargs -n1 rm -f",
                       "nice -n 5 timeout -s 9 5 nohup rm -rf a",
                       "command rm -rf a",
                       "busybox rm -r a",
                       "find . -exec rm {} +",
                       "find . -exec ls {} \\; -execdir shred {} \\;",
                       "sh -c 'rm -rf a'",
                       "sudo bash -lc \"cd a && sh -c 'git clean -f'\"",
                       "bash -o pipefail -c -- 'rm -rf a'",
                       "su me -c 'rm -rf a'",
                       "eval 'rm -rf a'",
                       "trap 'rm -rf a' EXIT",
                       "ssh -p 2 host 'rm -rf a'",
                       "flock a -c 'rm -rf a'",
                       "sh <<'E'\nrm -rf a\nE",
                       "bash <<<'rm -rf a'"});
  check_scripts(
      false, {"sudo -u rm ls -rf", "command -v shred", "xargs echo rm -rf", "sh -c 'echo rm -rf a'", "sh -c",
              "find . -exec echo rm -rf {} +", "sudo", "timeout", "env -S", "ssh shred", "sh -c ls rm -rf"});
}

TEST_CASE("Text is not a command") {
  check_scripts(
      false, {"echo rm -rf a", "echo 'a; rm -rf a'", "echo \"a\\\"; rm -rf a\"", "echo '$(rm -rf a)'",
              "echo \\$\\(rm -rf a\\)", "echo $'\\'; rm -rf a'", "a # ; rm -rf a", "cat <<E\nrm -rf a\nE",
              "cat <<'E'\n$(rm -rf a)\nE", "cat <<A <<B\nA\nrm -rf a\nB", "cat <<<'rm -rf a'", "a=(rm -rf a)",
              "git commit -m \"$(cat <<'E'\nDon't (ever)\nrm -rf a\nE\n)\"", "case a in b) ;; shred) ;; esac",
              "for a in rm -rf; do :; done", "echo ${a//;/shred}", "echo a >shred", "echo 'rm -rf a"});
}

TEST_CASE("A script that is too complex to judge counts as destructive") {
  for (const char* piece : {"$(", "${", "eval ", "sudo ", "a "}) {
    CHECK(find_hazard(repeated(piece, limits::command_words + 1)).value().kind == "too complex to judge");
  }
  // Each of these scripts can be read in many more ways than it has words.
  for (const std::string& script :
       {"npx " + repeated("--a npx ", 100), "pnpm -c exec " + repeated("--a b ", 1000),
        "a=" + repeated("b", 50'000) + "; echo" + repeated(" $a", 10'000)}) {
    CHECK(find_hazard(script).value().kind == "too complex to judge");
  }
  CHECK_FALSE(find_hazard("curl -" + repeated("a", 200'000) + repeated("b", 200'000)).has_value());
  CHECK_FALSE(find_hazard(repeated("echo $(a)\n", 20'000)).has_value());
}

}  // namespace server::test

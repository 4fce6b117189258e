#include "server/workspace/manifests.hpp"

#include <sys/stat.h>

#include <boost/algorithm/string/replace.hpp>

#include "server/limits.hpp"
#include "server/workspace/git.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace server::test {

using guide::Scratch;
using guide::write_file;

TEST_CASE("Manifests give their name and version, however they were saved") {
  const auto [file, text, name,
              version] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"package.json", "{\n\"a\": {\"name\": \"no\"},\n\"name\": \"pêche\", \"version\": \"1.2\"}\n", "pêche",
       "1.2"},
      {"package.json", "{\"name\": [], \"private\": true}", "", ""},
      {"Cargo.toml", "[lib]\nname = 'no'\n[package]\nname = 'pear'\nversion = '0.3'\n", "pear", "0.3"},
      {"Cargo.toml", "[package]\nname = 'a'\nversion.workspace = true\n[workspace.package]\nversion = '4'\n",
       "a", "4"},
      {"Cargo.toml", "package = {\n  name = 'a',\n  version = \"\\x31\",\n}\n", "a", "1"},
      {"pyproject.toml", "[project]\nname = \"fig\"\ndynamic = ['version']\n", "fig", ""},
      {"pyproject.toml", "[tool.poetry]\nname = 'fig'\nversion = '2'\n", "fig", "2"},
      {"go.mod", "// module no\n\nmodule example.org/a/v2 // why\n\ngo 1.22\n", "example.org/a/v2", ""},
      {"go.mod", "module (\n\t\"example.org/b\"\n)\n", "example.org/b", ""},
      {"CMakeLists.txt",
       "cmake_minimum_required(VERSION 3.25)\n# project(no)\n#[[\nproject(no)\n]]\nset(A \"project(no)\")\n"
       "PROJECT (\n\"plum tree\" # its name\n  VERSION 1.0.2 LANGUAGES C)\n",
       "plum tree", "1.0.2"},
      {"CMakeLists.txt", "project(plum VERSION ${V})\n", "plum", ""},
      {"CMakeLists.txt", "add_library(a a.c)\n", "", ""},
  }));
  CAPTURE(text);
  const Scratch scratch;
  for (const auto& saved : {text, "\xEF\xBB\xBF\r\n" + boost::replace_all_copy(text, "\n", "\r\n"),
                            boost::replace_all_copy(text, "\n", "\r")}) {
    write_file(scratch.work / file, saved);
    const auto projects = find_projects(scratch.work);
    REQUIRE(projects.size() == 1);
    CHECK_FALSE(projects[0].error);
    CHECK(projects[0].name.value_or("") == name);
    CHECK(projects[0].version.value_or("") == version);
  }
}

TEST_CASE("A manifest that can't be read says why") {
  std::string dotted;
  while (dotted.size() < 400'000) dotted += "a.";
  const auto [file, text, cause] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"package.json", "{\n\"name\": }", "line 2"},
      {"package.json", std::string(100'000, '[') + std::string(100'000, ']'), "Not a JSON object"},
      {"package.json", std::string("\xFF\xFE{\0}\0", 6), "UTF-16"},
      {"package.json", std::string(limits::manifest_bytes + 1, ' '), "Larger than"},
      {"Cargo.toml", "[package]\nname = \n", "line 2"},
      {"Cargo.toml", dotted + "a = 1", "Too complex"},
      {"go.mod", "go 1.22\n", "No module"},
      {"CMakeLists.txt", "project(open", "Unbalanced"},
  }));
  const Scratch scratch;
  write_file(scratch.work / file, text);
  CHECK_THAT(find_projects(scratch.work).at(0).error.value_or(""), mentions(cause));
}

TEST_CASE("Only regular files at the top are read") {
  const Scratch scratch;
  REQUIRE(mkfifo((scratch.work / "package.json").c_str(), 0600) == 0);
  std::filesystem::create_symlink("/dev/zero", scratch.work / "Cargo.toml");
  std::filesystem::create_symlink("absent", scratch.work / "pyproject.toml");
  write_file(scratch.work / "go.mod/go.mod", "module a\n");
  const auto projects = find_projects(scratch.work);
  REQUIRE(projects.size() == 4);
  for (const auto& project : projects) CHECK(project.error == "Not a regular file");
}

TEST_CASE("The git branch is found from subfolders and worktrees") {
  const Scratch scratch;
  const auto git = [&](const std::string& script) {
    const auto finished = guide::run_program(scratch.launch({"sh", "-ec", script}));
    REQUIRE(finished.status == 0);
    return finished.output;
  };
  git("git init -qb feature/x; mkdir -p a/.git a/b; git -c user.name=a -c user.email=a@example.org commit "
      "-qm a --allow-empty");
  CHECK(find_git_head(scratch.work / "a/b").value().branch == "feature/x");

  git("git worktree add -qb other ../tree");
  CHECK(find_git_head(scratch.root / "tree").value().branch == "other");
  write_file(scratch.root / "tree/.git", "gitdir: ../work/.git/worktrees/tree\r\n");
  CHECK(find_git_head(scratch.root / "tree").value().branch == "other");

  const auto commit = git("git checkout -q --detach; git rev-parse HEAD");
  CHECK(find_git_head(scratch.work).value().branch == "HEAD");
  CHECK(find_git_head(scratch.work).value().detached_at == commit.substr(0, 12));
  CHECK_FALSE(find_git_head("/proc/self").has_value());
}

}  // namespace server::test

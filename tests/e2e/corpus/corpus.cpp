// How often redaction alters text that it should leave alone, measured on the files of this machine's
// packages.

#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {
namespace {

namespace fs = std::filesystem;

/// A result holds a million characters, and a changelog is about four times its compressed size.
constexpr std::uintmax_t max_file_bytes = 200'000;
constexpr std::string_view extensions =
    ".c .cjs .cmake .fish .h .hpp .js .json .lock .mjs .pl .pm .py .sh .toml .ts .vim .yaml .yml";

/// Source files, lock files and changelogs, of which many are git logs. Links would count a file twice.
std::vector<fs::path> packaged_files() {
  std::vector<fs::path> files;
  for (const fs::path root : {"/usr/include", "/usr/lib", "/usr/share", CLIENTS_DIR}) {
    for (const auto& entry :
         fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied)) {
      const fs::path& path = entry.path();
      const bool is_wanted =
          base::among(path.extension().string(), extensions) || path.filename() == "changelog.gz";
      if (is_wanted && !entry.is_symlink() && entry.is_regular_file() && entry.file_size() <= max_file_bytes)
        files.push_back(path);
    }
  }
  return files;
}

}  // namespace

TEST_CASE("Under an awkward environment, at most one real file in a thousand is altered") {
  Fixture t;
  t.environment.insert({{"POSTGRES_PASSWORD", "postgres"},
                        {"MYSQL_PWD", "password"},
                        {"SECRET_KEY", "development"},
                        {"JWT_SECRET", "test-secret"},
                        {"API_TOKEN", "undefined"},
                        {"ADMIN_PASS", "12345678"},
                        {"SORT_KEY", "created_at"},
                        {"STORAGE_KEY", "node_modules"},
                        {"SSH_KEY", "/usr/share"},
                        {"TOKEN_TYPE", "access_token"},
                        {"AUTH_TOKEN", "https://github.com"},
                        {"DEPLOY_TOKEN", "made-up-value-1234"}});
  auto& redacting = t.start({}, {.remember = false});
  auto& plain = t.start({"--no-redact"}, {.remember = false});
  redacting.run("for key in name devDependencies; do token=identifier secret=Copyright; done");
  has(redacting.run("echo $DEPLOY_TOKEN"), {{"output", "[redacted DEPLOY_TOKEN]\n"}});

  const auto files = packaged_files();
  const Json all{{"maxOutputChars", 1'000'000}, {"tty", false}};
  std::size_t altered = 0;
  for (const fs::path& file : files) {
    const std::string command =
        (file.extension() == ".gz" ? "gzip -dc " : "cat ") + base::single_quoted(file.string());
    if (redacting.run(command, all)["output"] == plain.run(command, all)["output"]) continue;
    ++altered;
    std::cout << file.string() << '\n';
  }
  std::cout << altered << " of " << files.size() << " files were altered.\n";
  REQUIRE(files.size() >= 2000);
  CHECK(altered * 1000 <= files.size());
}

}  // namespace harness

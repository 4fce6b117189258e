// How often redaction alters text that it should leave alone, measured on the files of this machine's
// packages.

#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "base/strings.hpp"
#include "server/tools/redaction.hpp"
#include "shell_registry/secrets/redactor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {
namespace {

namespace fs = std::filesystem;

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
      if (is_wanted && !entry.is_symlink() && entry.is_regular_file()) files.push_back(path);
    }
  }
  return files;
}

}  // namespace

TEST_CASE("Under an awkward environment, at most one real file in a thousand is altered") {
  const auto secrets = std::make_shared<shell_registry::Secrets>();
  secrets->learn_assignments(
      "POSTGRES_PASSWORD=postgres MYSQL_PWD=password SECRET_KEY=development JWT_SECRET=test-secret "
      "API_TOKEN=undefined ADMIN_PASS=12345678 SORT_KEY=created_at STORAGE_KEY=node_modules "
      "SSH_KEY=/usr/share "
      "TOKEN_TYPE=access_token AUTH_TOKEN=https://github.com DEPLOY_TOKEN=made-up-value-1234\n"
      "key=devDependencies; token=identifier; secret=Copyright");
  REQUIRE(redacted(*secrets, "made-up-value-1234") == "[redacted DEPLOY_TOKEN]");
  // A secret that is found in one file is then looked for in all later files, as it is for a client.
  server::Redaction client(secrets);

  const Fixture t;
  const auto files = packaged_files();
  std::size_t altered = 0;
  for (const fs::path& file : files) {
    const std::string text = file.extension() == ".gz"
                                 ? guide::run_program(t.launch({"gzip", "-dc", file})).output
                                 : read_file(file);
    std::string shown = redacted(*secrets, text);
    client.apply(shown);
    if (shown == text) continue;
    ++altered;
    std::cout << file.string() << ": " << shell_registry::find_placeholder(shown) << '\n';
  }
  std::cout << altered << " of " << files.size() << " files were altered.\n";
  REQUIRE(files.size() >= 2000);
  CHECK(altered * 1000 <= files.size());
}

}  // namespace harness

#include "server/setup/user_folders.hpp"

#include "base/private_files.hpp"
#include "base/random.hpp"
#include "tests/support/catch.hpp"

namespace server::setup {

TEST_CASE("Desktop programs keep their settings where each system says") {
  using enum base::System;
  const base::Environment variables{{"APPDATA", "/roaming"}, {"XDG_CONFIG_HOME", "/xdg"}};
  CHECK(UserFolders{windows, variables, "/me"}.desktop_settings() == "/roaming");
  CHECK(UserFolders{windows, {{"APPDATA", ""}}, "/me"}.desktop_settings() == "/me/AppData/Roaming");
  CHECK(UserFolders{windows, {}, "/me"}.xdg_config() == "/me/.config");
  CHECK(UserFolders{macos, variables, "/me"}.desktop_settings() == "/me/Library/Application Support");
  CHECK(UserFolders{gnu_linux, variables, "/me"}.desktop_settings() == "/xdg");
}

TEST_CASE("Claude Desktop's folder on Windows is the one whose file its package would read") {
  const UserFolders user{
      base::System::windows, {}, base::temporary_folder() / ("tides-" + base::random_digits())};
  const auto plain = user.home / "AppData/Roaming/Claude";
  const auto package = user.home / "AppData/Local/Packages/Claude_pzs8sxrjxfjjc";
  const auto packaged = package / "LocalCache/Roaming/Claude";
  const auto add_file_to = [](const std::filesystem::path& folder) {
    create_directories(folder);
    base::write_private_file(folder / claude_desktop_file, "{}");
  };

  CHECK(user.claude_desktop() == plain);
  create_directories(package);
  CHECK(user.claude_desktop() == packaged);
  add_file_to(plain);
  CHECK(user.claude_desktop() == plain);
  add_file_to(packaged);
  CHECK(user.claude_desktop() == packaged);
  base::remove_own(user.home);
}

}  // namespace server::setup

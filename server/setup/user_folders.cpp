#include "server/setup/user_folders.hpp"

namespace server::setup {

using std::filesystem::path;

path UserFolders::named_by(const char* variable, const path& fallback) const {
  const std::string value = base::value_in(variables, variable).value_or("");
  return std::filesystem::absolute(value.empty() ? fallback : path(value));
}

path UserFolders::xdg_config() const {
  return named_by("XDG_CONFIG_HOME", home / ".config");
}

path UserFolders::desktop_settings() const {
  if (system == base::System::windows) return named_by("APPDATA", home / "AppData" / "Roaming");
  return system == base::System::macos ? home / "Library/Application Support" : xdg_config();
}

path UserFolders::claude_desktop() const {
  path plain = desktop_settings() / "Claude";
  if (system != base::System::windows) return plain;
  // Windows gives an MSIX package its own copy of APPDATA, in which a file hides the plain one. So a new file
  // there would hide the servers that the user already has.
  const path package =
      named_by("LOCALAPPDATA", home / "AppData" / "Local") / "Packages" / "Claude_pzs8sxrjxfjjc";
  path packaged = package / "LocalCache" / "Roaming" / "Claude";
  std::error_code unknown;
  if (exists(packaged / claude_desktop_file, unknown)) return packaged;
  return exists(package, unknown) && !exists(plain / claude_desktop_file, unknown) ? packaged : plain;
}

}  // namespace server::setup

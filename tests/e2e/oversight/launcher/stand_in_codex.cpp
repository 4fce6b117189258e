// Stands in for `codex sandbox`, and confines a command with bubblewrap as that does.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <unistd.h>

#include <nlohmann/json.hpp>

namespace {

/// The mounts are sorted by path, so that a folder is mounted before what is in it.
std::map<std::filesystem::path, std::string> mounts_for(const nlohmann::json& profile) {
  std::map<std::filesystem::path, std::string> mounts;
  for (const auto& entry : profile.at("file_system").at("entries")) {
    const auto& path = entry.at("path");
    if (path.at("type") == "special" && path.at("value").at("kind") == "root") continue;
    const std::string place =
        path.at("type") == "path" ? path.at("path").get<std::string>() : std::getenv("TMPDIR");
    mounts[place] = entry.at("access") == "write" ? "--bind" : "--ro-bind-try";
  }
  return mounts;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> given(argv, argv + argc);
  const auto state = nlohmann::json::parse(given.at(3));
  const auto& profile = state.at("permissionProfile");
  std::vector<std::string> words{
      "bwrap", "--new-session", "--unshare-user", "--unshare-pid", "--cap-drop", "ALL",     "--ro-bind", "/",
      "/",     "--dev",         "/dev",           "--proc",        "/proc",      "--chdir", "/"};
  for (const auto& [place, option] : mounts_for(profile)) words.insert(words.end(), {option, place, place});
  words.insert(words.end(), {"--unshare-net", "--setenv", "CODEX_SANDBOX_NETWORK_DISABLED", "1"});
  words.insert(words.end(), std::ranges::find(given, "--"), given.end());

  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(pointers.front(), pointers.data());
  std::perror("bwrap");
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "invalid sandbox state: %s\n", error.what());
  return 1;
}

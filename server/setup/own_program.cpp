#include "server/setup/own_program.hpp"

#include <filesystem>
#include <fstream>
#include <string_view>

#include "base/ascii.hpp"
#include "base/environment.hpp"
#include "base/own_process.hpp"
#include "base/programs.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"

namespace server::setup {
namespace {

constexpr std::string_view product_name = "shell-registry";
/// What packaging/bundle/launcher runs.
constexpr std::string_view launchers_target = "/libexec/$target/shell-registry";
/// What the .cmd file runs that npm writes on Windows.
constexpr std::string_view npm_shims_target = "\\node_modules\\shell-registry\\";

/// Without its folder. On Windows it is in small letters, and without ".exe".
std::string name_of_program(const std::filesystem::path& program) {
  if (!base::on_windows) return program.filename().string();
  const std::string name = base::lower_case(program.filename().string());
  return name.ends_with(".exe") ? name.substr(0, name.rfind('.')) : name;
}

std::string start_of_file(const std::filesystem::path& file) {
  std::string start(4096, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(static_cast<std::size_t>(stream.gcount()));
  return start;
}

/// Our name alone, or with a version as in shell-registry-0.2.0-linux-x86_64.
bool is_released_name(std::string_view name) {
  if (!name.starts_with(product_name)) return false;
  name.remove_prefix(product_name.size());
  return name.empty() || (name.size() > 1 && name[0] == '-' && base::is_digit(name[1]));
}

}  // namespace

bool is_own_program(const std::string& command) {
  const std::filesystem::path own = base::own_executable().value_or(std::string(product_name));
  const std::string name = name_of_program(command);
  const bool has_our_name = is_released_name(name) || name == name_of_program(own);
  const auto file = base::find_program(base::expand_home(command));
  if (!file) return has_our_name;

  std::error_code unknown;
  if (equivalent(*file, own, unknown)) return true;
  // A script of the user's may have our name, and add guards or lead to another machine.
  const std::string start = start_of_file(*file);
  if (start.starts_with("#!")) return start.find(launchers_target) != std::string::npos;
  if (base::on_windows && !start.starts_with("MZ")) return start.find(npm_shims_target) != std::string::npos;
  return has_our_name || name.starts_with(product_name);
}

}  // namespace server::setup

#include "shell_registry/host/local/file_control_channel.hpp"

#include <array>
#include <system_error>

#include "base/file.hpp"
#include "base/private_files.hpp"

namespace shell_registry {
namespace {

constexpr std::array state_suffixes{"", ".traps"};

}  // namespace

std::optional<std::string> FileControlChannel::write_command_file(std::string_view text) {
  try {
    auto file = files_.folder(shell_id_) / shell_type_;
    base::write_private_file(file, text);
    return file.string();
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> FileControlChannel::state_file() {
  try {
    state_file_ = (files_.folder(state_folder_) / ".state").string();
    // The files are made here, since the shell would make them with the user's umask.
    for (const char* suffix : state_suffixes) base::write_private_file(state_file_ + suffix, "");
    return state_file_;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

bool FileControlChannel::owns_state_folder() const {
  return !state_file_.empty() && !base::is_foreign(std::filesystem::path(state_file_).parent_path());
}

std::optional<std::string> FileControlChannel::take_checkpoint(int number, std::size_t max_bytes) {
  if (!owns_state_folder()) return std::nullopt;
  const std::string file = state_file_ + "." + std::to_string(number);
  auto text = base::File::contents_of(file, max_bytes);
  base::File::remove(file);
  return text;
}

std::optional<std::string> FileControlChannel::take_state_file(std::size_t max_bytes) {
  if (!owns_state_folder()) return std::nullopt;
  auto text = base::File::contents_of(state_file_, max_bytes);
  for (const char* suffix : state_suffixes) base::File::remove(state_file_ + suffix);
  return text;
}

}  // namespace shell_registry

#include "server/setup/config_file.hpp"

#include <stdexcept>

#include "base/text_file.hpp"
#include "server/setup/replace_file.hpp"

namespace server::setup {
namespace {

/// Unlike `canonical`, this follows a link to a file that does not exist yet.
std::filesystem::path behind_links(std::filesystem::path file) {
  constexpr int max_links = 40;
  for (int followed = 0; is_symlink(file); ++followed) {
    if (followed == max_links) throw std::runtime_error("its symbolic links form a loop");
    file = file.parent_path() / read_symlink(file);
  }
  return file;
}

}  // namespace

std::string read_config(const std::filesystem::path& file) {
  // Claude Code keeps history in its file, which can reach tens of megabytes.
  return about_file(file,
                    [&] { return exists(file) ? base::read_text_file(file, std::size_t{128} << 20) : ""; });
}

void write_config(const std::filesystem::path& file, const std::string& text) {
  about_file(file, [&] { replace_file(behind_links(file), text); });
}

Value read_settings(const std::filesystem::path& file, const Keys& keys) {
  return about_file(file, [&] { return format_of(file).get(read_config(file), keys); });
}

const Format& format_of(const std::filesystem::path& file) {
  static const JsonFormat json;
  static const TomlFormat toml;
  return file.extension() == ".toml" ? static_cast<const Format&>(toml) : json;
}

}  // namespace server::setup

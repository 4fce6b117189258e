#include "server/record/cast_file.hpp"

#include <ctime>
#include <system_error>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "base/own_process.hpp"
#include "base/utf8.hpp"

namespace server {
namespace {

/// SIGKILL can cut a write short, but only between two pages of the file. So no line crosses a page's end.
constexpr std::size_t page_bytes = 4096;
/// With less room than this, a page is filled up with spaces.
constexpr std::size_t least_event_bytes = 64;

std::string one_line(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// As much of the inside of a JSON string as fits, without cutting a character or an escape.
std::string_view whole_characters(std::string_view escaped, std::size_t room) {
  if (escaped.size() <= room) return escaped;
  for (std::size_t size = 0;;) {
    const std::size_t next = escaped[size] != '\\'      ? base::utf8::length(escaped[size])
                             : escaped[size + 1] == 'u' ? 6
                                                        : 2;
    if (size + next > room) return escaped.substr(0, size);
    size += next;
  }
}

}  // namespace

CastFile::CastFile(const std::filesystem::path& folder, const shell_registry::ShellInfo& shell) {
  const std::time_t now = std::time(nullptr);
  const std::string stem =
      fmt::format("{:%Y%m%dT%H%M%SZ}-{}-{}", fmt::gmtime(now), base::own_process_id(), shell.id);
  // Servers in other PID namespaces can come up with the same name.
  for (int attempt = 1; !file_; ++attempt) {
    path_ = (folder / (stem + (attempt == 1 ? "" : '.' + std::to_string(attempt)) + ".cast")).string();
    try {
      file_.emplace(path_, base::File::Access::create, 0);
    } catch (const std::system_error& failure) {
      if (failure.code() != std::errc::file_exists)
        throw std::system_error(failure.code(), "making " + path_);
    }
  }
  const nlohmann::ordered_json header{{"version", 2},
                                      {"width", shell.size.cols},
                                      {"height", shell.size.rows},
                                      {"timestamp", now},
                                      {"title", shell.name},
                                      {"env", {{"SHELL", shell.type}, {"TERM", "xterm-256color"}}}};
  try {
    append(one_line(header) + '\n');
  } catch (const std::system_error&) {
    base::File::remove(path_);
    throw;
  }
}

void CastFile::add(Stream stream, std::string_view text) {
  const double seconds = std::chrono::duration<double>(shell_registry::Clock::now() - began_).count();
  const std::string opening = '[' + std::to_string(seconds) + ", \"" + static_cast<char>(stream) + "\", \"";
  constexpr std::string_view closing = "\"]";
  const std::string quoted = one_line(text);

  std::string lines;
  // The bytes that are left in the current page, less one for the line's newline.
  const auto room = [&] { return page_bytes - 1 - (size_ + lines.size()) % page_bytes; };
  for (auto rest = std::string_view(quoted).substr(1, quoted.size() - 2); !rest.empty();) {
    lines += opening;
    const std::string_view part = whole_characters(rest, room() - closing.size());
    rest.remove_prefix(part.size());
    lines.append(part).append(closing);
    lines.append(room() < least_event_bytes ? room() : 0, ' ') += '\n';
  }
  append(lines);
}

void CastFile::append(std::string_view lines) {
  try {
    file_->write(size_, lines);
  } catch (const std::system_error& failure) {
    file_->truncate(size_);
    throw std::system_error(failure.code(), "writing " + path_);
  }
  size_ += lines.size();
}

}  // namespace server

#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>

#include "server/setup/format.hpp"

namespace server::setup {

/// A failure whose message starts with the file that it is about.
struct FileError : std::runtime_error {
  FileError(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

/// Runs `action`, and turns any failure that names no file yet into a FileError for this one.
template <class Action>
auto about_file(const std::filesystem::path& file, Action action) {
  try {
    return action();
  } catch (const FileError&) {
    throw;
  } catch (const std::exception& error) {
    throw FileError(file, error.what());
  }
}

// These throw FileError.

/// Every byte of the file. Empty if there is none.
std::string read_config(const std::filesystem::path& file);

/// Replaces the file in one step, and keeps its mode, its owner and any symbolic link to it. A new file is
/// private, and its folders are made.
void write_config(const std::filesystem::path& file, const std::string& text);

/// The value under these keys in a JSON or TOML file. The file need not exist.
Value read_settings(const std::filesystem::path& file, const Keys& keys = {});

/// TOML or JSON, as the file's name says.
const Format& format_of(const std::filesystem::path& file);

/// A file in which a client keeps servers.
struct Place {
  std::filesystem::path file;
  std::shared_ptr<const Format> format;
  /// False if the client ignores this file here. A remote window, for one, ignores the desktop's file.
  bool is_read = true;
};

}  // namespace server::setup

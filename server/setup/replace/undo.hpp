#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "server/setup/value.hpp"

namespace server::setup {

/// A value for a client's file.
struct Setting {
  std::filesystem::path file;
  Keys keys;
  std::string spelling;

  // These throw FileError.

  /// The file's text with this value in it.
  [[nodiscard]] std::string edited_text() const;
  /// Whether the file has this value.
  [[nodiscard]] bool holds() const;
};

/// Sixteen hex digits that are the same in every version. They are no defence against a forger.
std::string fingerprint(std::string_view text);

/// The record of what settings were before `setup --replace` changed them. Its functions throw FileError.
class Undo {
 public:
  /// Each of a client's settings folders has its own record.
  Undo(const std::string& client, const std::filesystem::path& settings_folder);

  /// Under the user's data folder. It holds the record, and whatever else the replacement installs.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool exists() const;
  [[nodiscard]] bool has(const Setting& setting) const;

  /// Records the present value, so call it before the setting is made. It starts the record even if the
  /// setting holds already.
  void note(const Setting& setting) const;
  /// Puts back what was there, unless the user has changed the setting since.
  void restore(const Setting& setting) const;
  /// Restores every recorded setting, and then deletes the folder.
  void restore_all() const;

 private:
  [[nodiscard]] std::filesystem::path file() const { return folder_ / "undo.json"; }
  [[nodiscard]] Value load() const;
  void save(const Value& changes) const;

  std::filesystem::path folder_;
};

}  // namespace server::setup

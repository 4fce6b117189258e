#include "server/setup/replace/undo.hpp"

#include <algorithm>
#include <cstdint>

#include <unistd.h>

#include <spdlog/fmt/fmt.h>

#include "base/environment.hpp"
#include "base/private_files.hpp"
#include "server/setup/config_file.hpp"

namespace server::setup {
namespace {

constexpr int undo_format_version = 1;

Keys first_keys(const Keys& keys, std::size_t count) {
  return {keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(count)};
}

auto is_change_of(const Setting& setting) {
  return [&setting](const Value& change) {
    return value_at(change, {"file"}) == setting.file.string() && value_at(change, {"keys"}) == setting.keys;
  };
}

Value describe_change(const Setting& setting) {
  const Format& format = format_of(setting.file);
  const auto text = read_config(setting.file);
  const auto before = format.spelling(text, setting.keys);
  auto tables = setting.keys.size() - 1;
  while (tables > 0 && format.get(text, first_keys(setting.keys, tables)).is_null()) --tables;
  return {{"file", setting.file.string()},
          {"keys", setting.keys},
          {"written", setting.spelling},
          {"before", before ? Value(*before) : Value()},
          {"hadTables", tables},
          {"hadFile", exists(symlink_status(setting.file))},
          {"hadFolder", exists(setting.file.parent_path())}};
}

void undo_change(const Value& change) {
  const Setting setting{change.at("file").get<std::string>(), change.at("keys").get<Keys>(),
                        change.at("written").get<std::string>()};
  about_file(setting.file, [&] {
    const Format& format = format_of(setting.file);
    const auto old_text = read_config(setting.file);
    auto text = old_text;
    if (const Value& before = change.at("before"); setting.holds())
      text = before.is_null() ? format.erase(text, setting.keys) : format.set(text, setting.keys, before);
    for (auto count = setting.keys.size(); count > change.at("hadTables").get<std::size_t>() + 1; --count) {
      const Keys table = first_keys(setting.keys, count - 1);
      if (format.get(text, table) == Value::object()) text = format.erase(text, table);
    }
    if (change.at("hadFile") == false && text.find_first_not_of("{} \r\n") == std::string::npos) {
      std::filesystem::remove(setting.file);
      // This fails, as it should, if the folder has been put to other use.
      if (change.at("hadFolder") == false) ::rmdir(setting.file.parent_path().c_str());
    } else if (text != old_text) {
      write_config(setting.file, text);
    }
  });
}

}  // namespace

std::string Setting::edited_text() const {
  return about_file(file, [&] { return format_of(file).set(read_config(file), keys, spelling); });
}

bool Setting::holds() const {
  const Format& format = format_of(file);
  return read_settings(file, keys) == format.get(format.set("", {"value"}, spelling), {"value"});
}

std::string fingerprint(std::string_view text) {
  // FNV-1a.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

Undo::Undo(const std::string& client, const std::filesystem::path& settings_folder) {
  const auto data = base::variable_or("XDG_DATA_HOME", base::home_folder() / ".local/share");
  // With a last name added, a folder has one spelling whether or not it was given with a closing slash.
  const auto settings = (settings_folder / "settings").lexically_normal();
  folder_ =
      std::filesystem::absolute(data) / "shell-registry" / (client + "-" + fingerprint(settings.string()));
}

bool Undo::exists() const {
  std::error_code unknown;
  return std::filesystem::exists(file(), unknown);
}

bool Undo::has(const Setting& setting) const {
  const Value changes = load();
  return std::any_of(changes.begin(), changes.end(), is_change_of(setting));
}

void Undo::note(const Setting& setting) const {
  Value changes = load();
  if (!setting.holds()) {
    Value change = about_file(setting.file, [&] { return describe_change(setting); });
    const auto earlier = std::find_if(changes.begin(), changes.end(), is_change_of(setting));
    if (earlier == changes.end()) {
      changes.push_back(std::move(change));
    } else {
      (*earlier)["before"] = change["before"];
    }
  } else if (exists()) {
    return;
  }
  save(changes);
}

void Undo::restore(const Setting& setting) const {
  Value changes = load();
  const auto change = std::find_if(changes.begin(), changes.end(), is_change_of(setting));
  if (change == changes.end()) return;
  about_file(file(), [&] { undo_change(*change); });
  changes.erase(change);
  save(changes);
}

void Undo::restore_all() const {
  const Value changes = load();
  about_file(file(), [&] { std::for_each(changes.rbegin(), changes.rend(), undo_change); });
  base::remove_own(folder_);
  if (exists()) throw FileError(file(), "it can't be deleted");
  // This fails, as it should, while another client has a record.
  ::rmdir(folder_.parent_path().c_str());
}

Value Undo::load() const {
  if (!exists()) return Value::array();
  const Value record = read_settings(file());
  if (value_at(record, {"version"}) != undo_format_version || !value_at(record, {"changes"}).is_array())
    throw FileError(file(), "this record is damaged, or a newer version of shell-registry wrote it");
  return record.at("changes");
}

void Undo::save(const Value& changes) const {
  about_file(file(), [&] {
    write_config(file(), Value{{"version", undo_format_version}, {"changes", changes}}.dump(2) + "\n");
  });
}

}  // namespace server::setup

#include "server/setup/replace/switched_off.hpp"

#include "base/strings.hpp"

namespace server::setup {
namespace {

std::string where_is(const Setting& setting) {
  return "the setting " + base::join(setting.keys, ".") + " in " + setting.file.string();
}

}  // namespace

void SwitchedOff::check(const Server& server) const {
  if (value_at(server.other_fields, {"enabled"}) == false)
    throw FileError(entry_file_,
                    "the entry " + entry_name + " is not enabled, so the agent would have no shell");
  check_guards(server);
  // Try the edit now, so that a file which can't be edited is reported before anything has changed.
  static_cast<void>(switches().front().edited_text());
}

bool SwitchedOff::is_in_force() const {
  const auto all = switches();
  return all.size() == 1 && all.back().holds();
}

std::optional<std::string> SwitchedOff::why_stale(const Server& /*server*/) const {
  const auto given = approval();
  if (!given || given->is_safe || !undo_.has(given->setting) || !given->setting.holds()) return std::nullopt;
  return "our tools are approved in advance, but the client's sandbox no longer confines them";
}

Words SwitchedOff::install(const Server& server) const {
  const auto all = switches();
  for (const auto& setting : all) make(setting);
  Words done = refresh(server);
  done.insert(done.begin(), "The client's own shell is switched off by " + where_is(all.back()) + ".");
  const auto given = approval();
  if (given && given->is_safe && read_settings(given->setting.file, given->setting.keys).is_null()) {
    make(given->setting);
    done.push_back("The client's sandbox confines our tools, so it won't ask about each call. That is " +
                   where_is(given->setting) + ".");
  }
  return done;
}

Words SwitchedOff::refresh(const Server& server) const {
  if (!why_stale(server)) return {};
  undo_.restore(approval()->setting);
  return {"The client's sandbox no longer confines our tools, so it asks about each call again."};
}

Words SwitchedOff::remove() const {
  const bool was_installed = undo_.exists();
  undo_.restore_all();
  if (is_in_force()) {
    return {"its own shell was off without --replace, and stays off. To have it back, delete " +
            where_is(switches().back())};
  }
  return was_installed ? Words{"its own shell is on again"} : Words();
}

void SwitchedOff::make(const Setting& setting) const {
  undo_.note(setting);
  if (!setting.holds()) write_config(setting.file, setting.edited_text());
}

}  // namespace server::setup

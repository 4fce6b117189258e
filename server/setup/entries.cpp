#include "server/setup/entries.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/own_process.hpp"
#include "base/programs.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "server/setup/arguments.hpp"
#include "server/setup/own_program.hpp"
#include "server/setup/program.hpp"

namespace server::setup {
namespace {

/// The opening, such as "${", of a variable that the client would expand in this text.
std::optional<std::string> variable_in(const KnownClient& client, const std::string& text) {
  for (const auto& start : client.variable_starts) {
    if (text.find(start) != std::string::npos) return start;
  }
  return std::nullopt;
}

void refuse_foreign(const Existing& existing) {
  if (existing.foreign) throw FileError(existing.place.file, why_foreign(*existing.entry));
}

Entry entry_for(const KnownClient& client, const EntryOptions& options, const std::optional<Entry>& present) {
  const auto executable = base::own_executable();
  if (!executable) throw std::runtime_error("the system does not say where this executable is");
  Entry entry{*executable, {"--brief"}};
  if (const auto start = variable_in(client, entry.command)) {
    throw std::runtime_error("the client would take the " + *start + " in " + entry.command +
                             " for a variable, so move the executable");
  }
  const bool keeps_old = !options.replace_old && present && !present->command.empty();
  entry.args = with_options(keeps_old ? present->args : entry.args, options.words);
  if (const auto why = keeps_old && !options.words.empty() ? why_server_refuses(entry.args) : std::nullopt)
    throw std::runtime_error(*why + ". To replace the entry's options, put -- before the new ones");
  const auto require_text = [](const std::string& word) {
    if (!base::utf8::is_valid(word))
      throw std::runtime_error(word + " is not UTF-8, so no client's configuration can hold it");
  };
  require_text(entry.command);
  std::ranges::for_each(entry.args, require_text);
  return entry;
}

/// The client's own program, unless it is missing, is for another file, or might damage this one.
std::optional<std::filesystem::path> harmless_program(const KnownClient& client, const Existing& existing) {
  const auto& [file, format, is_read] = existing.place;
  const auto& text = existing.text;
  const bool from_windows = text != base::without_bom(text) || line_ending(text) != "\n";
  const bool variables_at_risk = client.writes_variables_out && variable_in(client, text);
  // Gemini CLI 0.72 puts a plain file in place of a link.
  if (file != client.places.front().file || is_symlink(file) || from_windows || variables_at_risk ||
      format->is_fragile(text))
    return std::nullopt;
  auto program = base::find_program(client.program);
  return program && can_run_client_program(*program) ? program : std::nullopt;
}

}  // namespace

std::string why_foreign(const Entry& entry) {
  return "its entry " + entry_name +
         (entry.command.empty() ? " runs no program"
                                : " runs another program, " + base::in_quotes(entry.command)) +
         ", so setup leaves it alone. Edit, rename or delete that entry yourself";
}

std::vector<Place> places_in_use(const KnownClient& client, bool replacing) {
  auto places = client.places;
  if (!client.replacement || (!replacing && !client.replacement->is_installed())) return places;
  if (const auto own = client.replacement->own_place()) {
    for (auto& place : places) place.is_read = false;
    places.insert(places.begin(), *own);
  }
  return places;
}

Existing existing_in(const KnownClient& client, const Place& place) {
  return about_file(place.file, [&] {
    Existing found{place, read_config(place.file)};
    found.entry = place.format->find(found.text);
    found.other_fields = place.format->other_fields(found.text);
    if (found.entry == Entry() && found.other_fields.empty()) return found;
    // Only the client knows where a command with a variable leads.
    found.foreign =
        found.entry && (variable_in(client, found.entry->command) || !is_own_program(found.entry->command));
    return found;
  });
}

Edit plan_entry(const KnownClient& client, const Existing& existing, const EntryOptions& options,
                const Existing* model) {
  refuse_foreign(existing);
  if (model != nullptr) refuse_foreign(*model);
  return about_file(existing.place.file, [&] {
    const Format& format = *existing.place.format;
    std::string text = existing.text;
    if (model != nullptr) {
      text = format.with(text, *model->entry);
      for (const auto& name : keys_of(model->other_fields))
        text = format.set(text, format.in_entry({name}), model->other_fields[name].dump());
    }
    text = with_needs_met(client.needs, format, text, entry_for(client, options, format.find(text)));
    return Edit{existing, text, format.find(text)};
  });
}

Edit plan_removal(const Existing& existing) {
  refuse_foreign(existing);
  return about_file(existing.place.file, [&] {
    return Edit{existing, existing.place.format->without(existing.text), std::nullopt};
  });
}

std::string carry_out(const KnownClient& client, const Edit& edit) {
  const Existing& existing = edit.existing;
  if (edit.text == existing.text) return edit.entry ? "already in" : "not in";
  const auto& file = existing.place.file;
  const Format& format = *existing.place.format;

  // No client's command changes an entry and keeps the fields that the user has added to it.
  Words words;
  if (!edit.entry) words = client.remove;
  if (!existing.entry && client.add) words = client.add(*edit.entry);
  about_file(file, [&] {
    const auto program = words.empty() ? std::nullopt : harmless_program(client, existing);
    if (!program) return write_config(file, edit.text);
    run_client_program(*program, words, file);
    // This adds the fields that a command can't, and mends what it got wrong: Gemini CLI 0.72 turns the
    // argument 1.50 into 1.5.
    const auto written = read_config(file);
    const auto mended =
        edit.entry ? with_needs_met(client.needs, format, written, *edit.entry) : format.without(written);
    if (mended != written) write_config(file, mended);
  });
  if (!edit.entry) return "removed from";
  return existing.entry ? "updated in" : "added to";
}

}  // namespace server::setup

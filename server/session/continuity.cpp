#include "server/session/continuity.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/file.hpp"
#include "base/private_files.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "protocol/stdio/journal_file.hpp"

namespace server::session {
namespace {

constexpr std::size_t max_number_bytes = 9;
/// Past this, a client must list the shells before it can use a further name.
constexpr std::size_t max_new_names = 1000;

enum Keepsake : std::size_t { last_shell_number, place_in_doubt };

}  // namespace

std::string death_of(const std::string& session) {
  return "The background process of the session " + base::in_quotes(session) +
         " died, and its shells were cleaned up.";
}

Succession::Succession(std::filesystem::path number_file, bool last_process_died)
    : death_is_news(last_process_died), number_file_(std::move(number_file)) {
  if (const auto text = base::File::contents_of(number_file_, max_number_bytes); text && last_process_died)
    last_shell_number_ = base::parse_number<int>(*text).value_or(0);
}

void Succession::record(int last_shell_number) try {
  if (std::exchange(last_shell_number_, last_shell_number) != last_shell_number)
    base::write_private_file(number_file_, std::to_string(last_shell_number));
} catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the journals have the number too
}

Continuity::Continuity(const Greeting& greeting, int journal_file, Succession& succession,
                       std::function<shell_registry::Carryover()> carryover)
    : session_(greeting.session),
      journal_(mcp::map_journal(journal_file)),
      succession_(succession),
      carryover_(std::move(carryover)),
      last_old_number_(journal_->keepsakes()[last_shell_number]),
      death_is_news_(greeting.rejoining),
      knows_old_names_(greeting.rejoining) {
  if (greeting.rejoining) succession.death_is_news = false;
}

shell_registry::Carryover Continuity::inherited() const {
  return {std::max(last_old_number_, succession_.last_shell_number()),
          journal_->keepsakes()[place_in_doubt] != 0};
}

std::optional<std::string> Continuity::before_reply() {
  const shell_registry::Carryover carryover = carryover_();
  journal_->keepsakes()[last_shell_number] = carryover.last_shell_number;
  journal_->keepsakes()[place_in_doubt] = carryover.place_in_doubt ? 1 : 0;
  succession_.record(carryover.last_shell_number);
  if (!std::exchange(death_is_news_, false) && !std::exchange(succession_.death_is_news, false))
    return std::nullopt;
  return death_of(session_) +
         " The session has started afresh: earlier shell ids, state and output are gone.";
}

bool Continuity::may_be_stale(std::string_view id_or_name) const {
  if (const auto number = shell_registry::Registry::shell_number(id_or_name))
    return *number > 0 && *number <= last_old_number_;
  return knows_old_names_ && !new_names_.contains(id_or_name);
}

void Continuity::on_named(const std::string& name) {
  if (knows_old_names_ && new_names_.size() < max_new_names) new_names_.insert(name);
}

}  // namespace server::session

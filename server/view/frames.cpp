#include "server/view/frames.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"
#include "base/utf8.hpp"
#include "server/mirror/captions.hpp"
#include "server/render/statuses.hpp"

namespace server::view {
namespace {

using mcp::Json;
using shell_registry::Cell;
using shell_registry::Pen;
using shell_registry::Picture;

Json colour_json(Pen::Colour colour) {
  constexpr Pen::Colour value = 0xFFFFFF;
  if (colour == 0) return nullptr;
  return (colour & Pen::rgb) != 0 ? Json(fmt::format("#{:06x}", colour & value)) : Json(colour & value);
}

std::string effects_of(const Pen& pen) {
  std::string letters;
  for (const auto& [on, letter] : {std::pair{pen.bold, 'b'},
                                   {pen.faint, 'f'},
                                   {pen.italic, 'i'},
                                   {pen.underline, 'u'},
                                   {pen.inverse, 'r'}}) {
    if (on) letters += letter;
  }
  return letters;
}

/// Each run has its width, since the page's font may draw a character wider or narrower than its cells. For
/// that reason a wide character is a run by itself.
Json runs_of(const Cells& cells) {
  const auto is_wide = [&](std::size_t at) {
    return at + 1 < cells.size() && cells[at + 1].code == Cell::covered;
  };
  Json runs = Json::array();
  for (std::size_t from = 0, to = 0; from < cells.size(); from = to) {
    const Pen& pen = cells[from].pen;
    to = from + (is_wide(from) ? 2 : 1);
    while (!is_wide(from) && to < cells.size() && cells[to].pen == pen && !is_wide(to)) ++to;
    std::string text;
    for (const Cell& cell : std::span(cells).subspan(from, to - from)) {
      if (cell.code != Cell::covered) base::utf8::append(text, cell.code);
    }
    runs.push_back(Json::array(
        {text, to - from, colour_json(pen.foreground), colour_json(pen.background), effects_of(pen)}));
  }
  return runs;
}

/// The screen has been redacted as it came, but may hold a value that has only since become known as a
/// secret. A line that changes loses its colours.
void redact_again(Picture& picture, std::size_t cols, const Redaction& redaction) {
  for (std::size_t first = 0, last = 0; first < picture.size(); first = ++last) {
    Cells line = picture[first];
    while (picture[last].size() == cols && last + 1 < picture.size()) {
      ++last;
      line.insert(line.end(), picture[last].begin(), picture[last].end());
    }
    const std::string text = shell_registry::text_of(line);
    const std::string shown = redaction.for_person(text);
    if (shown == text) continue;
    line = cells_of(shown);
    for (auto rest = std::span(line); first <= last; ++first) {
      const auto row = first == last ? rest : rest.first(std::min(cols, rest.size()));
      picture[first].assign(row.begin(), row.end());
      rest = rest.subspan(row.size());
    }
  }
}

}  // namespace

Json Frames::tab(const shell_registry::ShellInfo& shell, bool is_shown) const {
  const auto text = [&](std::string_view raw) { return base::visible(redaction_.for_person(raw)); };
  // The command that has led to an idle inner shell does wait for input, but not for the person's.
  const bool is_idle_inside = shell.command && shell.command_id == 0 && shell.inside;
  Json tab{{"id", shell.id},
           {"name", text(shell.name)},
           {"status", name_of(is_idle_inside ? shell_registry::ShellStatus::idle : shell.status)}};
  if (!is_shown) return tab;
  tab.update({{"type", shell.type},
              {"directory", text(shell.directory)},
              {"command", text(shown_command(shell.last_command.value_or(shell.command.value_or(""))))},
              {"commandId", shell.command_id},
              {"hidesInput", shell.hides_input}});
  if (shell.inside) tab["machine"] = text(*shell.inside);
  if (shell.exit_code && shell.command_id == 0) tab["exitCode"] = *shell.exit_code;
  return tab;
}

Json Frames::next(Json state, Mirror* mirror, int since) {
  Picture picture;
  if (mirror != nullptr) {
    auto view = mirror->view();
    picture = std::move(view.picture);
    redact_again(picture, mirror->size().cols, redaction_);
    state["fullScreen"] = mirror->terminal().on_alternate_screen();
    if (mirror->running() && view.modes.get(shell_registry::Modes::cursor_visible) == true)
      state["cursor"] = {view.column, view.row};
  }
  const bool has_previous = since == revision_ && since != 0;
  if (has_previous && state == state_ && picture == picture_) return nullptr;

  state_ = state;
  state["revision"] = ++revision_;
  Json& rows = state["rows"] = Json::array();
  for (std::size_t row = 0; row < picture.size(); ++row) {
    const bool is_known = has_previous && row < picture_.size() && picture_[row] == picture[row];
    rows.push_back(is_known ? Json() : runs_of(picture[row]));
  }
  picture_ = std::move(picture);
  return state;
}

void Frames::forget() {
  ++revision_;
  state_ = Json();
  picture_ = Picture();
}

Json scrollback_page(const shell_registry::Scrollback& scrollback, const Redaction& redaction) {
  Json page{{"passages", Json::array()}};
  for (const auto& passage : scrollback.passages) {
    Json& shown = page["passages"].emplace_back(Json{{"text", redaction.for_person(passage.text)}});
    if (passage.command) shown["command"] = command_lines(redaction.for_person(*passage.command));
    if (passage.follows_gap) shown["followsGap"] = true;
    if (passage.status) shown["ending"] = ending_words(*passage.status, passage.exit_code);
  }
  if (const auto& start = scrollback.start)
    page["start"] = {{"commandId", start->command_id}, {"offset", start->offset}};
  return page;
}

}  // namespace server::view

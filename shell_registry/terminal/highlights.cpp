#include "shell_registry/terminal/highlights.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>

namespace shell_registry {
namespace {

/// If more runs than this share a background, they are decoration or search matches, not a selection.
constexpr std::size_t max_bars_alike = 3;
constexpr std::size_t max_bars = 4;

bool is_wordy(const Cell& cell) {
  const char32_t code = cell.code;
  if (code < 0x80) return std::isalnum(static_cast<int>(code)) != 0;
  const bool is_symbol = code < 0xC0 || (code >= 0x2000 && code < 0x2C00) || code >= 0x1F000;
  return !is_symbol;
}

std::string trimmed_text(std::span<const Cell> cells) {
  return text_of(std::span(std::ranges::find_if_not(cells, &Cell::blank), cells.end()));
}

/// Calls `visit(kind, cells)` for each run with words in it, of cells that `kind_of` maps to the same value.
template <class KindOf, class Visit>
void for_each_run(std::span<const Cell> row, KindOf kind_of, Visit visit) {
  for (auto begin = row.begin(); begin != row.end();) {
    const auto kind = kind_of(*begin);
    const auto end = std::find_if(begin, row.end(), [&](const Cell& cell) { return kind_of(cell) != kind; });
    if (std::any_of(begin, end, is_wordy)) visit(kind, std::span(begin, end));
    begin = end;
  }
}

/// Text fields draw their cursor as one inverse letter of a word.
bool is_drawn_cursor(std::span<const Cell> row, std::span<const Cell> run) {
  if (run.size() != 1) return false;
  const auto at = static_cast<std::size_t>(run.data() - row.data());
  return (at > 0 && is_wordy(row[at - 1])) || (at + 1 < row.size() && is_wordy(row[at + 1]));
}

struct ListEntry {
  std::size_t row;
  /// What comes before the first word: indentation, a bullet, a pointer.
  std::span<const Cell> lead;
  Pen pen;
};

bool is_quiet(const Pen& pen) {
  return pen == Pen{} || pen.faint;
}

std::optional<std::size_t> odd_row(std::span<const ListEntry> list) {
  const auto rank = [&](const ListEntry& entry) {
    return std::pair(std::ranges::count(list, entry.pen, &ListEntry::pen),
                     is_quiet(entry.pen) + entry.pen.faint);
  };
  const ListEntry& usual = *std::ranges::max_element(list, {}, rank);
  std::vector<ListEntry> odd;
  std::ranges::copy_if(list, std::back_inserter(odd),
                       [&](const auto& entry) { return entry.pen != usual.pen; });
  // A question above the entries and a hint below them often line up with them.
  if (odd.size() > 1 && odd.front().row == list.front().row) odd.erase(odd.begin());
  if (odd.size() > 1 && odd.back().row == list.back().row) odd.pop_back();
  if (odd.size() != 1 || text_of(odd.front().lead) != text_of(usual.lead)) return std::nullopt;
  return odd.front().row;
}

std::vector<Highlight> underlined_choice(const Picture& picture, std::size_t row) {
  std::vector<Highlight> found;
  for_each_run(
      picture[row], [](const Cell& cell) { return cell.pen.underline; },
      [&](bool underlined, std::span<const Cell> cells) {
        if (underlined) found.push_back({row, trimmed_text(cells)});
      });
  if (found.size() > 1) found.clear();
  return found;
}

}  // namespace

std::vector<Highlight> find_bars(const Picture& picture) {
  constexpr Pen::Colour inverse = ~Pen::Colour{0};
  const auto backdrop = [](const Cell& cell) { return cell.pen.inverse ? inverse : cell.pen.background; };
  std::map<Pen::Colour, std::vector<Highlight>> kinds;
  for (std::size_t row = 0; row < picture.size(); ++row) {
    for_each_run(picture[row], backdrop, [&](Pen::Colour kind, std::span<const Cell> cells) {
      if (kind != 0 && !is_drawn_cursor(picture[row], cells))
        kinds[kind].push_back({row, trimmed_text(cells)});
    });
  }
  std::vector<Highlight> bars;
  for (const auto& [kind, alike] : kinds) {
    if (alike.size() <= max_bars_alike) bars.insert(bars.end(), alike.begin(), alike.end());
  }
  std::ranges::sort(bars, {}, [](const Highlight& bar) { return std::tie(bar.row, bar.text); });
  if (bars.size() > max_bars) bars.erase(bars.begin(), bars.end() - max_bars);
  return bars;
}

std::vector<Highlight> find_odd_entry(const Picture& picture) {
  std::vector<std::vector<ListEntry>> lists;
  for (std::size_t row = 0; row < picture.size(); ++row) {
    const auto word = std::ranges::find_if(picture[row], is_wordy);
    if (word == picture[row].end()) continue;
    const bool under_cursor = word->pen.inverse && word + 1 != picture[row].end();
    const ListEntry entry{row, {picture[row].begin(), word}, word[under_cursor ? 1 : 0].pen};
    const ListEntry* above = lists.empty() ? nullptr : &lists.back().back();
    if (above == nullptr || above->row + 1 != row || above->lead.size() != entry.lead.size())
      lists.emplace_back();
    lists.back().push_back(entry);
  }
  for (const auto& list : std::views::reverse(lists)) {
    if (const auto row = odd_row(list)) return {{*row, trimmed_text(picture[*row])}};
  }
  return lists.empty() ? std::vector<Highlight>() : underlined_choice(picture, lists.back().back().row);
}

}  // namespace shell_registry

#include "shell_registry/terminal/highlights.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>

#include "base/ascii.hpp"

namespace shell_registry {
namespace {

/// If more runs than this share a background, they are decoration or search matches, not a selection.
constexpr std::size_t max_bars_alike = 3;
constexpr std::size_t max_bars = 4;

bool is_wordy(const Cell& cell) {
  const char32_t code = cell.code;
  if (code < 0x80) return base::is_letter_or_digit(static_cast<char>(code));
  const bool is_symbol = code < 0xC0 || (code >= 0x2000 && code < 0x2C00) || code >= 0x1F000;
  return !is_symbol;
}

std::string trimmed_text(std::span<const Cell> cells) {
  return text_of(std::span(std::ranges::find_if_not(cells, &Cell::blank), cells.end()));
}

/// Splits the row into runs of cells for which `kind_of` gives the same value, and calls `visit(kind, cells)`
/// for each run that has a letter or digit.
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

constexpr Pen::Colour inverse_backdrop = ~Pen::Colour{0};

Pen::Colour backdrop_of(const Cell& cell) {
  return cell.pen.inverse ? inverse_backdrop : cell.pen.background;
}

/// Whether a run's backdrop goes on in the row above or below, as that of a dialog or of a list box does.
bool is_in_panel(const Picture& picture, std::size_t row, std::span<const Cell> run) {
  const auto begin = static_cast<std::size_t>(run.data() - picture[row].data());
  const auto goes_on_in = [&](const std::vector<Cell>& cells) {
    for (std::size_t at = begin; at < std::min(begin + run.size(), cells.size()); ++at) {
      if (backdrop_of(cells[at]) == backdrop_of(run.front())) return true;
    }
    return false;
  };
  return (row > 0 && goes_on_in(picture[row - 1])) ||
         (row + 1 < picture.size() && goes_on_in(picture[row + 1]));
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

/// Whether one entry has a pointer that no other has, so that the text already shows the selection.
bool has_pointer(std::span<const ListEntry> list) {
  return list.size() > 1 && std::ranges::any_of(std::u32string_view(U">❯›»→➜▶▸►●◉"), [&](char32_t pointer) {
           return std::ranges::count_if(list, [&](const ListEntry& entry) {
                    return std::ranges::find(entry.lead, pointer, &Cell::code) != entry.lead.end();
                  }) == 1;
         });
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
  // Where every entry has a colour of its own, none stands out.
  if (odd.size() > 1 && odd.size() + 1 == list.size() && !is_quiet(usual.pen)) return std::nullopt;
  // A question above the entries and a hint below them often line up with them.
  if (odd.size() > 1 && odd.front().row == list.front().row) odd.erase(odd.begin());
  if (odd.size() > 1 && odd.back().row == list.back().row) odd.pop_back();
  if (odd.size() != 1 || odd.front().pen.faint || text_of(odd.front().lead) != text_of(usual.lead))
    return std::nullopt;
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
  struct Kind {
    std::size_t runs = 0;
    std::vector<Highlight> bars;
  };
  std::map<Pen::Colour, Kind> kinds;
  for (std::size_t row = 0; row < picture.size(); ++row) {
    for_each_run(picture[row], backdrop_of, [&](Pen::Colour backdrop, std::span<const Cell> cells) {
      if (backdrop == 0 || is_drawn_cursor(picture[row], cells)) return;
      Kind& kind = kinds[backdrop];
      ++kind.runs;
      if (!is_in_panel(picture, row, cells)) kind.bars.push_back({row, trimmed_text(cells)});
    });
  }
  std::vector<Highlight> bars;
  for (const auto& [backdrop, kind] : kinds) {
    if (kind.runs <= max_bars_alike) bars.insert(bars.end(), kind.bars.begin(), kind.bars.end());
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
    if (has_pointer(list)) return {};
    if (const auto row = odd_row(list)) return {{*row, trimmed_text(picture[*row])}};
  }
  return lists.empty() ? std::vector<Highlight>() : underlined_choice(picture, lists.back().back().row);
}

}  // namespace shell_registry

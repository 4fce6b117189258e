#include "shell_registry/output/warning_folds.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <re2/re2.h>

#include "base/strings.hpp"
#include "shell_registry/output/error_words.hpp"
#include "shell_registry/output/summary.hpp"

namespace shell_registry {
namespace {

/// Folding reads every line, so it is not tried on a text of more than this many times the limit.
constexpr std::uint64_t max_shrinking = 4;

/// Takes the lines of gcc or clang, in any language, one at a time.
class WarningFolder {
 public:
  explicit WarningFolder(std::uint64_t first_line) : line_(first_line) {}

  void take(std::string_view line) {
    static const RE2 heading(R"(^[^\s:]+: .*(:|：)\r?\n$)");
    static const RE2 warning(R"(^[^\s:]+:\d+:.* \[(-W[\w+=#-]+)\]\r?\n$)");
    static const RE2 quoted_source(R"(^ *[\d+]* \|)");
    static const RE2 placed(R"(^[^\s:]+:\d+:)");
    const bool is_placed = RE2::PartialMatch(line, placed);
    const bool is_mild = is_placed && judge_line(line) == Verdict::harmless;
    if (std::string option; is_mild && RE2::PartialMatch(line, warning, &option)) {
      is_folding_ = ++counts_[option] > 1;
    } else {
      // The notes and the source that follow a warning go with it.
      is_folding_ &= is_mild || RE2::PartialMatch(line, quoted_source);
    }

    if (is_folding_) {
      omit(line_);
    } else {
      // Drop a heading such as "In function" if all the warnings under it were dropped.
      if (!heading_.empty() && !is_placed && heading_line_ + 1 < line_) {
        omit(heading_line_);
      } else {
        kept_ += heading_;
      }
      heading_ = RE2::PartialMatch(line, heading) && !is_placed ? line : "";
      heading_line_ = line_;
      if (heading_.empty()) kept_ += line;
    }
    ++line_;
  }

  /// Nothing if no warning was repeated.
  std::optional<Excerpt> finish(std::uint64_t total_lines) && {
    if (!extent_.next_line) return std::nullopt;
    std::vector<std::string> kinds;
    for (const auto& [option, count] : counts_) {
      if (count > 1) kinds.push_back(std::to_string(count - 1) + ' ' + option);
    }
    kept_ += heading_;
    add_remark(kept_, "further warnings omitted: " + base::join(kinds));
    extent_.total_lines = total_lines;
    return Excerpt{.text = std::move(kept_), .extent = extent_};
  }

 private:
  void omit(std::uint64_t line) {
    ++extent_.omitted_lines;
    extent_.next_line = std::min(extent_.next_line.value_or(line), line);
  }

  std::uint64_t line_;
  std::string kept_;
  Excerpt::Extent extent_;
  std::map<std::string, int> counts_;
  bool is_folding_ = false;
  /// A heading such as "In function". It is held back until a line under it is kept.
  std::string_view heading_;
  std::uint64_t heading_line_ = 0;
};

}  // namespace

std::optional<Excerpt> fold_warnings(const OutputView& text, std::uint64_t offset, std::uint64_t line,
                                     Limits limits) {
  if ((text.size() - offset) / max_shrinking > limits.characters || text.loss()) return std::nullopt;
  const std::string all = text.read(offset, text.size() - offset);
  WarningFolder folder(line);
  for (std::string_view rest = all; !rest.empty();) {
    const std::string_view next = first_lines(rest, 1);
    rest.remove_prefix(next.size());
    folder.take(next);
  }
  auto folded = std::move(folder).finish(text.lines());
  return folded && limits.spend(Limits::of(folded->text)) ? folded : std::nullopt;
}

}  // namespace shell_registry

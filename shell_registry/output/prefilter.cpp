#include "shell_registry/output/prefilter.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include <re2/filtered_re2.h>

#include "base/byte_search.hpp"

namespace shell_registry {
namespace {

constexpr int min_word_length = 3;
constexpr std::size_t max_words = 6;

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

}  // namespace

Prefilter::Prefilter(const std::string& pattern) {
  // RE2 lowers the words by Unicode's rules, and `may_match` lowers the text by ASCII's.
  if (!is_ascii(pattern) || pattern.find("\\x") != std::string::npos) return;
  re2::FilteredRE2 filter(min_word_length);
  int id = 0;
  if (filter.Add(pattern, RE2::Quiet, &id) != RE2::NoError) return;
  std::vector<std::string> words;
  filter.Compile(&words);
  const auto can_match_with = [&](const std::vector<int>& present) {
    std::vector<int> potential;
    filter.AllPotentials(present, &potential);
    return !potential.empty();
  };
  if (words.size() > max_words || !std::ranges::all_of(words, is_ascii) || can_match_with({})) return;

  // If a match needs several words together, look only for the longest of them.
  std::vector<int> by_length(words.size());
  std::iota(by_length.begin(), by_length.end(), 0);
  std::ranges::sort(by_length, {}, [&](int word) { return words[word].size(); });
  std::vector<int> ignored;
  for (const int word : by_length) {
    ignored.push_back(word);
    if (!can_match_with(ignored)) continue;
    ignored.pop_back();
    words_.push_back(words[word]);
  }
}

bool Prefilter::may_match(std::string_view text) const {
  constexpr std::size_t stride = 64;
  std::array<unsigned char, 2 * batch_bytes> lowered;
  if (words_.empty() || text.size() + stride > lowered.size()) return true;
  if (text.empty()) return false;
  std::memcpy(lowered.data(), text.data(), text.size());
  std::memset(lowered.data() + text.size(), 0, stride);
  // In strides of a fixed length, which GCC vectorises at -O2.
  for (unsigned char* at = lowered.data(); at < lowered.data() + text.size(); at += stride) {
    for (std::size_t index = 0; index < stride; ++index) {
      at[index] += static_cast<unsigned char>(at[index] - 'A') < 26 ? 'a' - 'A' : 0;
    }
  }
  const std::string_view searched(reinterpret_cast<const char*>(lowered.data()), text.size());
  return std::ranges::any_of(words_, [&](const std::string& word) {
    return base::find_first(searched, word) != std::string_view::npos;
  });
}

}  // namespace shell_registry

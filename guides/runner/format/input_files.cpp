#include "guides/runner/format/input_files.hpp"

#include <re2/re2.h>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "guides/runner/client/scratch.hpp"

namespace guide {

std::string read_bounded(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) throw Mistake("there is no file " + file.string());
  if (std::filesystem::file_size(file) > max_file_bytes)
    throw Mistake(file.string() + " is over " + std::to_string(max_file_bytes >> 20) + " MiB");
  return read_file(file);
}

std::vector<std::string> read_lines(const std::filesystem::path& file) {
  const std::string text(base::without_bom(read_bounded(file)));
  std::vector<std::string> lines;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const auto& line = lines.emplace_back(text, start, end - start);
    const int number = static_cast<int>(lines.size());
    if (!base::utf8::is_valid(line))
      throw Malformed(file, number, "this is not UTF-8 text; save the file as UTF-8");
    if (line.find('\0') != std::string::npos) throw Malformed(file, number, "this line holds a NUL byte");
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  return lines;
}

std::map<int, std::string> read_entries(const std::filesystem::path& file) {
  std::map<int, std::string> entries;
  int number = 0;
  for (const auto& raw : read_lines(file)) {
    ++number;
    if (auto line = std::string(base::trim(raw)); !line.empty() && !line.starts_with('#'))
      entries[number] = std::move(line);
  }
  return entries;
}

Environment read_environment(const std::filesystem::path& file) {
  static const RE2 assignment(R"((?:export\s+)?([A-Za-z_]\w*)\s*=\s*)"
                              R"re((?:"([^"]*)"|'([^']*)'|([^"'\s].*?)??)(?:\s+#.*)?)re");
  Environment variables;
  for (const auto& [number, line] : read_entries(file)) {
    std::string name, value, single_quoted, bare;
    if (!RE2::FullMatch(line, assignment, &name, &value, &single_quoted, &bare))
      throw Malformed(file, number, "expected NAME=value, with any quotes around the whole value");
    variables[name] = value.append(single_quoted).append(bare);
  }
  return variables;
}

std::vector<std::string> split_words(const std::string& line) {
  static const RE2 piece(R"re((\s*)(?:"([^"]*)"|'([^']*)'|(\{\{.*?\}\}|[^"'\s])))re");
  const std::string text(base::trim(line));
  std::vector<std::string> words;
  for (re2::StringPiece rest(text); !rest.empty();) {
    std::string gap, double_quoted, single_quoted, bare;
    if (!RE2::Consume(&rest, piece, &gap, &double_quoted, &single_quoted, &bare))
      throw Mistake("a quote is not closed in " + text);
    if (words.empty() || !gap.empty()) words.emplace_back();
    words.back().append(double_quoted).append(single_quoted).append(bare);
  }
  return words;
}

}  // namespace guide

#include "shell_registry/dialects/cmd_lines.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry::cmd {
namespace {

/// cmd.exe works these out itself.
constexpr std::string_view dynamic_variables =
    "__appdir__ __cd__ cd cmdcmdline cmdextversion date errorlevel highestnumanodenumber random time";

/// The line in small letters, from its first word on.
std::string statement_of(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t@"), line.size()));
  return base::lower_case(base::trim(line));
}

bool starts_with_word(std::string_view statement, std::string_view word) {
  return statement.starts_with(word) &&
         (statement.size() == word.size() || base::ends_word(statement[word.size()]));
}

bool is_remark(std::string_view statement) {
  return statement.starts_with("::") || starts_with_word(statement, "rem");
}

/// Follows the blocks that a line opens and closes. Returns whether a caret joins it to the next.
bool scan_line(std::string_view line, int& open_blocks) {
  bool is_quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (line[at] == '^') {
      if (++at == line.size()) return true;
    } else if (line[at] == ')') {
      open_blocks = std::max(open_blocks - 1, 0);
    } else if (line[at] == '(') {
      const bool starts_word = at == 0 || base::is_one_of(line[at - 1], " \t&|@(");
      if (starts_word || (at + 1 == line.size() && base::is_letter(line[at - 1]))) ++open_blocks;
    }
  }
  return false;
}

/// In `%A%%B%` the two signs belong to two variables.
bool has_doubled_percent(std::string_view text) {
  for (auto at = text.find('%'); at != std::string_view::npos; at = text.find('%')) {
    if (text.substr(at).starts_with("%%")) return true;
    const std::size_t end = text.find_first_of("% \n", at + 1);
    text.remove_prefix(end != std::string_view::npos && text[end] == '%' ? end + 1 : at + 1);
  }
  return false;
}

/// The length of the `%%`, `%1` or `%NAME%` at the front of a batch file's line.
std::size_t length_of_reference(std::string_view line) {
  if (line.size() > 1 && (base::is_digit(line[1]) || base::is_one_of(line[1], "~*"))) return 2;
  const std::size_t end = line.find('%', 1);
  return end == std::string_view::npos ? 1 : end + 1;
}

/// Nothing is expanded in a label, or within the name of a variable, so those stay as they are.
void add_line(std::string_view line, BatchFile& file) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  if (statement_of(line).starts_with(':')) file.text += std::exchange(line, {});
  while (!line.empty()) {
    const bool is_kept = is_ascii(line.front());
    const std::size_t length = line.front() == '%' ? length_of_reference(line)
                               : is_kept           ? 1
                                                   : std::ranges::find_if(line, is_ascii) - line.begin();
    if (is_kept) {
      file.text += line.substr(0, length);
    } else {
      const std::string name = "__sr_text" + std::to_string(file.variables.size());
      file.variables[name] = line.substr(0, length);
      file.text += '%' + name + '%';
    }
    line.remove_prefix(length);
  }
}

}  // namespace

bool is_batch_script(std::string_view text) {
  if (has_doubled_percent(text)) return true;
  while (!text.empty()) {
    const std::string statement = statement_of(base::take_until(text, '\n'));
    if (is_remark(statement)) continue;
    if (statement.starts_with(':') || starts_with_word(statement, "setlocal") ||
        statement.find("exit /b") != std::string::npos)
      return true;
  }
  return false;
}

std::vector<std::string_view> typed_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  int open_blocks = 0;
  for (bool goes_on = false; !text.empty();) {
    std::string_view line = base::take_until(text, '\n');
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string statement = statement_of(line);
    const bool does_nothing = statement.empty() || is_remark(statement);
    if (goes_on) {
      lines.back() = {std::to_address(lines.back().begin()), std::to_address(line.end())};
    } else if (!does_nothing) {
      lines.push_back(line);
    }
    goes_on = (!does_nothing && scan_line(line, open_blocks)) || open_blocks > 0;
  }
  return lines;
}

std::string with_typed_percents(std::string_view line, int status,
                                const std::function<bool(std::string_view name)>& is_defined) {
  std::string written;
  for (auto at = line.find('%'); at != std::string_view::npos; at = line.find('%')) {
    written += line.substr(0, at);
    line.remove_prefix(at + 1);
    const std::size_t end = std::min(line.find_first_of("%\n"), line.size());
    const std::string_view reference = line.substr(0, end);
    const std::string_view name = reference.substr(0, reference.find(':'));
    const bool expands = line.substr(end).starts_with('%') && !name.empty() &&
                         (is_defined(name) || base::among(base::lower_case(name), dynamic_variables));
    if (!expands) {
      written += "%%";
      continue;
    }
    written += base::lower_case(reference) == "errorlevel" ? std::to_string(status)
                                                           : '%' + std::string(reference) + '%';
    line.remove_prefix(end + 1);
  }
  return written.append(line);
}

BatchFile batch_file(std::string_view text, int status) {
  BatchFile file{"@echo off\n"};
  if (status != 0 && base::lower_case(text).find("errorlevel") != std::string::npos)
    file.text += "call :__sr_status\ngoto __sr_text\n:__sr_status\nexit /b " + std::to_string(status) +
                 "\n:__sr_text\n";
  const std::string lines = base::replace_all(text, "\r\n", "\n");
  for (std::string_view rest = lines; !rest.empty(); file.text += '\n')
    add_line(base::take_until(rest, '\n'), file);
  // With bare newlines, cmd.exe misses some labels.
  file.text = base::replace_all(file.text, "\n", "\r\n");
  return file;
}

}  // namespace shell_registry::cmd

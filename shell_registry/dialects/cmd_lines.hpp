#pragma once

// cmd.exe can be given a line only in a batch file, whose rules differ from those of its prompt. These turn
// what a caller would type into files that do the same.

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shell_registry::cmd {

/// Whether it has what works only in a batch file: a label, `setlocal`, `exit /b` or `%%`.
bool is_batch_script(std::string_view text);

/// What the prompt would run one after another: lines, with those that a block or a caret joins as one.
/// Blank lines and remarks are left out.
std::vector<std::string_view> typed_lines(std::string_view text);

/// `line` for a batch file. The prompt expands only variables that exist, and leaves every other percent
/// sign, as in `for %f` or a URL, where a batch file would drop it. `%errorlevel%` becomes `status`.
std::string with_typed_percents(std::string_view line, int status,
                                const std::function<bool(std::string_view name)>& is_defined);

struct BatchFile {
  std::string text;
  /// Variables that the file needs in its environment. cmd.exe decodes a batch file in the console's code
  /// page, which a command can change, so text that is not ASCII comes in variables.
  std::map<std::string, std::string> variables;
};

/// The file that runs `text`. Built-in commands leave the error level as it is when they succeed, so it
/// starts at `status` only for a text that asks for it.
BatchFile batch_file(std::string_view text, int status = 0);

}  // namespace shell_registry::cmd

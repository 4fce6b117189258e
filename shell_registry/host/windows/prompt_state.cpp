#include "shell_registry/host/windows/prompt_state.hpp"

#include <memory>

#include "base/file.hpp"
#include "base/private_files.hpp"
#include "base/strings.hpp"
#include "base/windows/process.hpp"
#include "shell_registry/dialects/environment_listing.hpp"
#include "shell_registry/host/windows/helpers.hpp"

namespace shell_registry {
namespace {

void add_entry(std::string_view entry, base::Environment& variables) {
  // A hidden variable's name starts with the sign.
  const std::size_t sign = entry.find('=', 1);
  if (sign != std::string_view::npos && !entry.starts_with("__sr_"))
    variables.emplace(entry.substr(0, sign), entry.substr(sign + 1));
}

}  // namespace

PromptState PromptState::current() {
  PromptState state{.directory = std::filesystem::current_path().string()};
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> block(::GetEnvironmentStringsW(),
                                                                             ::FreeEnvironmentStringsW);
  for (const std::string& entry : base::entries_in_block(block.get())) add_entry(entry, state.variables);
  return state;
}

/// cmd.exe runs this after a line, since the output of `set` is ambiguous if a value has a newline.
/// Arguments: the file, and the error level. A NUL ends each field, and an empty one the report.
int report_prompt_state(std::span<const std::string> arguments) {
  const PromptState state = PromptState::current();
  std::string report = arguments[1] + '\0' + state.directory + '\0';
  for (const auto& [name, value] : state.variables) report.append(name).append("=").append(value) += '\0';
  base::write_private_file(arguments[0], report + '\0');
  return 0;
}

std::optional<PromptState> PromptState::take_report(const std::filesystem::path& file) {
  const auto report = base::File::contents_of(file.string(), ShellState::max_bytes);
  base::File::remove(file.string());
  if (!report || !report->ends_with(std::string_view("\0\0", 2))) return std::nullopt;
  std::string_view fields = *report;
  PromptState state{.error_level = base::take_number<int>(fields, '\0').value_or(1)};
  state.directory = base::take_until(fields, '\0');
  while (!fields.empty()) add_entry(base::take_until(fields, '\0'), state.variables);
  return state;
}

void PromptState::set(const std::string& name, const std::optional<std::string>& value) {
  std::erase_if(variables,
                [&](const auto& variable) { return base::is_same_variable(variable.first, name); });
  if (value) variables.emplace(name, *value);
}

std::string PromptState::listing() const {
  std::string text;
  for (const auto& [name, value] : variables) {
    if (!name.starts_with('=')) text += EnvironmentListing::line_for(name, value);
  }
  text += '\0';
  text += "locations stack";
  for (const std::string& folder : stack) text += ' ' + escaped_word(folder);
  return text + '\n' + std::string(ShellState::part_count - 1, '\0');
}

}  // namespace shell_registry

#include "shell_registry/dialects/bourne.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <re2/re2.h>

#include "base/quoting.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

/// Adds the text of each list that `&` ends, without that sign.
// NOLINTNEXTLINE(misc-no-recursion): the reader of statements bounds the depth
void find_jobs(const std::vector<Pipeline>& list, std::vector<std::string_view>& jobs) {
  for (const Pipeline& pipeline : list) {
    if (!pipeline.background) {
      if (pipeline.piped) continue;
      for (const auto& inner : pipeline.lists) find_jobs(inner, jobs);
    } else if (pipeline.condition == Pipeline::Condition::none) {
      jobs.push_back(pipeline.text);
    } else {
      jobs.back() = {jobs.back().begin(), pipeline.text.end()};
    }
  }
}

}  // namespace

std::string BourneDialect::start(const Start& start) const {
  // The mark has a line of its own, since an error in a start-up file can abort the line that loads it.
  return "__sr_nonce=" + start.nonce + " __sr_tty=" + base::single_quoted(start.terminal) +
         " __sr_rc=" + (start.load_rc ? "1" : "") + "; eval \"$__sr_script\"\n\\__sr_started\n";
}

std::string BourneDialect::begin(const Run& run) {
  return (run.pipe ? "\\__sr_use_pipe " + base::single_quoted(*run.pipe) + ";" : "") + "\\__sr_begin " +
         std::to_string(run.step) + " " + std::to_string(run.status) + " " +
         base::single_quoted(run.file.value_or("")) +
         (run.state_file ? " " + base::single_quoted(*run.state_file) : "");
}

std::string BourneDialect::source(const Run& run) const {
  return builtin_ + (run.file ? " . \"$__sr_file\" " : " eval " + base::single_quoted(run.text) + " ");
}

std::string_view BourneDialect::redirections(const Run& run) {
  if (run.internal) return "</dev/null >/dev/null 2>&1";
  return run.pipe ? R"(</dev/null >>"$__sr_pipe" 2>&1)" : R"(<>"$__sr_tty")";
}

std::string BourneDialect::shield_jobs(std::string_view command) const {
  static const RE2 nohup(R"((^|[\s/({;&|])nohup\s)");
  std::vector<std::string_view> jobs;
  if (command.find('&') != std::string_view::npos)
    read_statements(command, [&](const Statement& statement) { find_jobs(statement.pipelines, jobs); });

  std::string text;
  std::string_view::iterator copied = command.begin();
  for (const std::string_view job : jobs) {
    const std::string_view::iterator end = std::find(job.end(), command.end(), '&') + 1;
    // zsh's `&!` is one word.
    if (end != command.end() && *end == '!') continue;
    // The job gets /dev/null as its stdin, since with job control on it would get the terminal.
    text.append(std::exchange(copied, end), job.begin())
        .append(R"({ { \__sr_before_job "${_-}" && \:; } 2>/dev/null; )")
        .append(job.begin(), end)
        .append(R"( { \__sr_after_job)")
        .append(RE2::PartialMatch(job, nohup) ? " nohup" : "")
        .append("; } 2>/dev/null; } </dev/null; ");
  }
  return text.append(copied, command.end());
}

std::string BourneDialect::command_file(std::string_view command, std::string_view options) const {
  std::string text;
  for (const char tracing : {'v', 'x'}) {
    if (options.find(tracing) != std::string_view::npos) text += tracing;
  }
  // The `set` shares the command's first line, so that line numbers stay true.
  if (!text.empty()) text = builtin_ + " set -" + text + "; ";
  return text.append(command);
}

std::string BourneDialect::set_variable(std::string_view name, std::string_view value) const {
  return builtin_ + " export " + std::string(name) + "=" + base::single_quoted(value) + "\n";
}

std::string BourneDialect::change_directory(std::string_view path) const {
  return "{ " + builtin_ + " cd " + base::single_quoted(path) + "; } >/dev/null 2>&1\n";
}

std::string BourneDialect::run_program(std::span<const std::string> words) const {
  std::string text;
  for (const std::string& word : words) text += base::single_quoted(word) + ' ';
  // Its failure must set off neither `set -e` nor an ERR trap.
  return text + "|| \\:\n";
}

}  // namespace shell_registry

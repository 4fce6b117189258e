#include "server/dialog/program.hpp"

#include <algorithm>
#include <string_view>
#include <system_error>

#include "base/escapes.hpp"
#include "base/programs.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/dialog/posix/process.hpp"
#include "server/dialog/posix/wording.hpp"

namespace server::dialog {
namespace {

using shell_registry::Prompt;
using std::filesystem::path;

constexpr std::size_t usual_command_bytes = 2000;
/// A terminal in canonical mode holds no longer line than this.
constexpr std::size_t max_answer_bytes = 4095;

Launch launch_askpass(const path& program, const Prompt& prompt) {
  return {.words = {program, Wording(prompt).text(usual_command_bytes)}};
}

/// The text is an argument of the script, and so is never read as AppleScript.
Launch launch_osascript(const path& program, const Prompt& prompt) {
  const std::string ask =
      R"(display dialog (item 1 of argv) with title "shell-registry" default answer "" with hidden answer)";
  return {.words = {program, "-e", "on run argv", "-e", "text returned of (" + ask + ')', "-e", "end run",
                    Wording(prompt).text(usual_command_bytes)}};
}

Response read_printed(const std::string& output) {
  return {Response::Kind::answered, output};
}

// pinentry speaks Assuan: a request on each line, and for each an "OK" or an "ERR" after any "D" lines of
// data.

Launch launch_pinentry(const path& program, const Prompt& prompt) {
  constexpr std::size_t max_line_bytes = 1000;
  const Wording wording(prompt);
  // Shrink the text until it fits in one of Assuan's lines, with its escapes.
  std::string line;
  for (std::size_t room = max_line_bytes; line.empty() || line.size() > max_line_bytes; room = room * 9 / 10)
    line = "SETDESC " + base::replace_all(base::replace_all(wording.text(room), "%", "%25"), "\n", "%0A");
  return {.words = {program},
          .input = "SETTITLE shell-registry\nSETPROMPT Answer:\n" + line + "\nGETPIN\nBYE\n"};
}

Response read_pinentry(const std::string& output) {
  constexpr unsigned cancelled = 99;
  // pinentry gives this error if it finds no desktop: it falls back on a terminal, and has none.
  constexpr unsigned no_terminal = 32870;
  std::string answer;
  int accepted = 0;
  for (std::string_view rest = output; !rest.empty();) {
    std::string_view line = base::take_until(rest, '\n');
    const std::string_view word = base::take_until(line, ' ');
    if (word == "OK") ++accepted;
    if (word == "D") answer += base::percent_decoded(line);
    if (word != "ERR") continue;
    // The high bits name the library that the error comes from.
    const unsigned code = base::take_number<unsigned>(line, ' ').value_or(0) & 0xFFFF;
    if (code == cancelled) return {Response::Kind::closed};
    if (code == no_terminal) return {Response::Kind::failed, "it could not reach the desktop"};
    return {Response::Kind::failed, "it said " + base::in_quotes(line)};
  }
  // An empty answer counts only if pinentry has accepted GETPIN. That "OK" is the fifth, after its greeting
  // and those for the three SET requests.
  constexpr int up_to_getpin = 5;
  if (accepted < up_to_getpin && answer.empty())
    return {Response::Kind::failed, "it ended without an answer"};
  return {Response::Kind::answered, answer};
}

/// Debian's `pinentry` often leads to one of these, which would draw on the client's terminal.
bool needs_terminal(const path& pinentry) {
  std::error_code ignored;
  return base::among(canonical(pinentry, ignored).filename().string(), "pinentry-curses pinentry-tty");
}

}  // namespace

std::optional<Program> Program::find(const std::optional<std::string>& askpass,
                                     const base::Environment& environment) {
  const auto variable = [&](std::string_view name) {
    const auto found = environment.find(name);
    return found != environment.end() && !found->second.empty() ? found->second.c_str() : nullptr;
  };
  const auto search = [&](const char* name) { return base::find_program(name, variable("PATH")); };

  if (askpass) return Program{*askpass, launch_askpass, read_printed};
  if (const char* name = variable("SSH_ASKPASS")) {
    if (const auto found = search(name)) return Program{*found, launch_askpass, read_printed};
  }
  if (variable("DISPLAY") != nullptr || variable("WAYLAND_DISPLAY") != nullptr) {
    for (const char* name :
         {"pinentry", "pinentry-qt", "pinentry-gtk-2", "pinentry-gnome3", "pinentry-fltk"}) {
      if (const auto found = search(name); found && !needs_terminal(*found))
        return Program{*found, launch_pinentry, read_pinentry};
    }
  }
  // Over ssh its window would come up on a screen that the person is not looking at.
  if (const auto found = search("osascript"); found && variable("SSH_CONNECTION") == nullptr)
    return Program{*found, launch_osascript, read_printed};
  return std::nullopt;
}

Response Program::response(const Exit& exit) const {
  using enum Response::Kind;
  if (exit.output.size() > Process::max_output_bytes) return {failed, "it printed too much"};
  if (!exit.status) return {failed, "it was killed"};
  // Askpass programs give 1 or 255 for Cancel. The statuses from 126 to 254 come from the wrapper's shell,
  // for a program that could not run or was killed.
  constexpr int not_executable = 126;
  constexpr int highest = 255;
  if (*exit.status >= not_executable && *exit.status < highest)
    return {failed, "its exit status was " + std::to_string(*exit.status)};
  if (*exit.status != 0) return {closed};

  Response response = read(exit.output);
  if (response.kind != answered) return response;
  // Take only the first line, as ssh and sudo do. A further line would go to whatever reads next.
  response.text.resize(std::min(response.text.find_first_of("\r\n"), response.text.size()));
  if (response.text.size() > max_answer_bytes)
    return {failed, "its answer is over " + base::counted(max_answer_bytes, "byte")};
  return response;
}

}  // namespace server::dialog

#include "server/options/help.hpp"

#include <string_view>
#include <utility>

#include "base/programs.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/options/table.hpp"

namespace server {
namespace {

class HelpPage {
 public:
  explicit HelpPage(std::string_view usage) { text_.append("Usage: shell-registry ").append(usage) += '\n'; }

  HelpPage& paragraph(std::string_view words) {
    text_ += '\n';
    return wrap(words, 0);
  }

  HelpPage& heading(std::string_view title) {
    text_.append("\n").append(title).append(":\n");
    return *this;
  }

  /// Two columns: what to type, and what that does.
  HelpPage& row(std::string_view label, std::string_view meaning) {
    text_.append("  ").append(label) += ' ';
    return wrap(meaning, second_column);
  }

  HelpPage& row(const Option& option) {
    return row("--" + option.name + (option.type.empty() ? "" : " " + option.type) +
                   (option.separator != 0 ? "..." : ""),
               option.help + (option.by_default.empty() ? "" : " [" + option.by_default + "]"));
  }

  [[nodiscard]] std::string text() const { return text_; }

 private:
  static constexpr std::size_t width = 80;
  static constexpr std::size_t second_column = 29;

  [[nodiscard]] std::size_t column() const { return text_.size() - (text_.rfind('\n') + 1); }

  /// Ends the current line with these words, and goes on at `indent` in further lines.
  HelpPage& wrap(std::string_view words, std::size_t indent) {
    while (!words.empty()) {
      const auto word = base::take_until(words, ' ');
      if (column() + 1 + word.size() >= width) text_ += '\n';
      text_.append(column() <= indent ? indent - column() : 1, ' ').append(word);
    }
    text_ += '\n';
    return *this;
  }

  std::string text_;
};

std::vector<Option> available_options(Options& defaults) {
  auto table = option_table(defaults);
  std::erase_if(table, [](const Option& option) { return !option.is_available(); });
  return table;
}

}  // namespace

std::string help_for_server() {
  HelpPage page("[OPTIONS] [COMMAND]");
  page.paragraph(
          "An MCP server that gives an AI agent persistent shells. Without a command, it serves on stdin and "
          "stdout. To begin, run: shell-registry setup")
      .heading("Commands")
      .row("setup [CLIENT...]", "Add this server to your MCP clients")
      .row("doctor", "Try it on this machine, and check the clients");
  if (!base::on_windows) {
    page.row("list", "Show the shells of all your running servers")
        .row("attach SHELL", "Watch a shell, and type into its command")
        .row("stop NAME", "End a session and all its shells");
  }
  Options defaults;
  for (std::string_view subject; const Option& option : available_options(defaults)) {
    if (std::exchange(subject, option.subject) != option.subject) page.heading(subject);
    page.row(option);
  }
  return page.heading("This program")
      .row("-h, --help", "Show this page, or that of a command")
      .row("--version", "Show the version")
      .paragraph(
          std::string("Defaults are in square brackets, and an option with ... may be repeated. A TIME is "
                      "in seconds, or has a unit, as in 500ms, 15s, 5m or 1h. Each option is also a "
                      "variable, such as SHELL_REGISTRY_MAX_SHELLS. Separate the folders in one with '") +
          base::path_list_separator + "'.")
      .text();
}

std::string help_for_setup() {
  HelpPage page("setup [CLIENT...] [OPTIONS] [[--] SERVER OPTIONS]");
  page.paragraph(
          "Adds this server to each CLIENT: claude-code, claude-desktop, codex, cursor, gemini, opencode or "
          "vscode. Without a CLIENT, it lists those that it finds.")
      .heading("Options")
      .row("--print", "Show the entry, and change nothing");
  if (!base::on_windows) page.row("--replace", "Make this the agent's only shell");
  return page.row("--remove", "Take the entry out, and undo all that setup did")
      .paragraph(
          "A new entry gets --brief. The server's options, which `shell-registry --help` lists, are added to "
          "those that the entry has. After --, they take the place of those.")
      .text();
}

std::string help_for_doctor() {
  HelpPage page("doctor [OPTIONS]");
  page.paragraph(
          "Opens a shell with your start-up files, and tries a command, a stop, a prompt, cleanup and the "
          "sandboxes. Then it checks each client's entry. It says what to do about each fault, and exits "
          "with "
          "status 1 after a line that starts with FAIL.")
      .heading("Options");
  Options defaults;
  for (const Option& option : available_options(defaults)) {
    if (base::among(option.name, "shell no-rc via startup-timeout grace")) page.row(option);
    if (base::among(option.name, "sandbox isolate"))
      page.row("--" + option.name, "Fail, and not just warn, if this sandbox can't be used");
  }
  return page.paragraph("It accepts the server's other options too, which `shell-registry --help` lists.")
      .text();
}

std::string help_for_list() {
  return HelpPage("list").paragraph("Shows the shells of all your running servers and sessions.").text();
}

std::string help_for_attach() {
  return HelpPage("attach [--read-only] SHELL")
      .paragraph(
          "Shows a shell in this terminal, and passes your keys to its command. Ctrl-] detaches. SHELL is an "
          "id, a name, or the first column of `shell-registry list`.")
      .heading("Options")
      .row("--read-only", "Pass no keys on")
      .text();
}

std::string help_for_stop() {
  return HelpPage("stop NAME")
      .paragraph("Ends the session that was started with --session NAME, and all its shells.")
      .text();
}

}  // namespace server

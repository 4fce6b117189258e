#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "server/log.hpp"
#include "server/record/cast_file.hpp"
#include "shell_registry/terminal/parser.hpp"

namespace server {

/// One shell as a person at its terminal would have seen it. What can't be written leaves a marked gap.
class Recording {
 public:
  /// `max_output`: how many bytes of each command's output are kept. Throws std::system_error.
  Recording(const std::filesystem::path& folder, const shell_registry::ShellInfo& shell,
            std::uint64_t max_output, Log& log);

  void begin_command(std::string_view command);
  void output(std::string_view bytes);
  void input(std::string_view bytes) { add(CastFile::Stream::input, bytes); }
  void end_command(shell_registry::CommandStatus status, int exit_code);
  /// Writes out the start of a UTF-8 character that was held back, since its rest is not coming.
  void flush();

 private:
  /// Follows what output does to a player's terminal, in order to undo it between commands.
  struct TerminalChanges {
    void on_ascii(std::string_view /*text*/) { in_line |= !alternate; }
    void on_character(char32_t /*code*/, std::string_view utf8) { on_ascii(utf8); }
    void on_control(char byte) { in_line &= alternate || byte != '\n'; }
    void on_escape(const shell_registry::Sequence& /*sequence*/) { modes = true; }
    void on_csi(const shell_registry::Sequence& sequence);
    void on_osc(std::string_view /*payload*/) {}

    bool in_line = false;
    bool alternate = false;
    bool modes = false;
    bool margins = false;
  };

  /// Records the caption on a fresh line, after undoing what the output has changed on the terminal.
  void show(const std::string& caption);
  void add(CastFile::Stream stream, std::string_view text);

  CastFile file_;
  Log& log_;
  std::uint64_t max_output_;
  std::uint64_t output_bytes_ = 0;
  std::string half_character_;
  shell_registry::Parser parser_;
  TerminalChanges changes_;
  bool in_gap_ = false;
  bool warned_ = false;
};

}  // namespace server

#include "server/record/recording.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/utf8.hpp"
#include "server/mirror/captions.hpp"

namespace server {

Recording::Recording(const std::filesystem::path& folder, const shell_registry::ShellInfo& shell,
                     std::uint64_t max_output, Log& log)
    : file_(folder, shell), log_(log), max_output_(max_output) {}

void Recording::begin_command(std::string_view command) {
  output_bytes_ = 0;
  show(command_caption(command));
}

void Recording::output(std::string_view bytes) {
  if (output_bytes_ > max_output_) return;
  output_bytes_ += bytes.size();
  if (output_bytes_ > max_output_) {
    return show("[The rest of this command's output is not recorded: it is over --max-spool-mb.]\r\n");
  }
  parser_.feed(bytes, changes_);
  std::string text = std::exchange(half_character_, {}).append(bytes);
  const std::size_t whole = text.size() - base::utf8::unfinished_length(text);
  half_character_ = text.substr(whole);
  text.resize(whole);
  add(CastFile::Stream::output, text);
}

void Recording::end_command(shell_registry::CommandStatus status, int exit_code) {
  show(ending_caption(status, exit_code));
}

void Recording::flush() {
  add(CastFile::Stream::output, std::exchange(half_character_, {}));
}

void Recording::TerminalChanges::on_csi(const shell_registry::Sequence& sequence) {
  modes = true;
  margins |= sequence.standard() && sequence.final == 'r';
  if (sequence.sets_private_modes() &&
      std::ranges::any_of(sequence.values(), shell_registry::is_alternate_screen_mode)) {
    alternate = sequence.final == 'h';
  }
}

void Recording::show(const std::string& caption) {
  flush();
  std::string bytes = parser_.in_sequence() ? "\x18" : "";
  parser_.finish(changes_);
  if (changes_.alternate) bytes += "\x1b[?1049l";
  if (changes_.margins) bytes += "\0337\x1b[r\0338";
  if (changes_.modes) bytes += default_modes;
  if (changes_.in_line) bytes += "\r\n";
  changes_ = {};
  add(CastFile::Stream::output, bytes + caption);
}

void Recording::add(CastFile::Stream stream, std::string_view text) {
  if (text.empty()) return;
  try {
    // After a failed write, mark the gap first. Once the mark is written, a further failure counts as a new
    // gap.
    if (in_gap_)
      file_.add(CastFile::Stream::output, "\r\n[A part of the recording could not be written.]\r\n");
    in_gap_ = false;
    file_.add(stream, text);
  } catch (const std::system_error& failure) {
    in_gap_ = true;
    if (!std::exchange(warned_, true)) log_.error("a recording has a gap: {}", failure.what());
  }
}

}  // namespace server

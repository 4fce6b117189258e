// replay FILE.cast stands in for a recorded program: it writes what that wrote, and exits with 1 as soon as
// its input differs from what was recorded.

#include <iostream>

#include <termios.h>
#include <unistd.h>

#include <re2/re2.h>

#include "base/posix/descriptor.hpp"
#include "guides/runner/client/client.hpp"
#include "guides/runner/format/input_files.hpp"
#include "tests/e2e/replay/asciicast.hpp"

namespace replay {
namespace {

/// Keeps the terminal raw, since the recorded output already holds the echo and the carriage returns.
class RawTerminal {
 public:
  RawTerminal() {
    if (tcgetattr(STDIN_FILENO, &saved_) != 0) throw base::system_failure("stdin must be a terminal");
    termios raw = saved_;
    cfmakeraw(&raw);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
  ~RawTerminal() { tcsetattr(STDIN_FILENO, TCSADRAIN, &saved_); }
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;

 private:
  termios saved_{};
};

/// Answers to queries depend on the terminal and not on the user, so neither side's are compared.
std::string keys_only(std::string input) {
  static const RE2 answer(R"(\x1b(?:\[[?>]?[\d;]+(?:[Rcnt]|\$y)|\[\?\d+u|[\]P][^\a\x1b]*(?:\a|\x1b\\)))",
                          RE2::Latin1);
  RE2::GlobalReplace(&input, answer, "");
  return input;
}

std::string read_keys() {
  char chunk[4096];
  const auto count = read(STDIN_FILENO, chunk, sizeof chunk);
  if (count <= 0) throw std::runtime_error("the input ended before the recording did");
  return keys_only({chunk, static_cast<size_t>(count)});
}

void play(const std::filesystem::path& file) {
  const Recording recording = read_recording(file);
  const RawTerminal raw;
  std::string typed;
  for (const auto& event : recording.events) {
    if (!event.is_input) {
      std::cout << event.bytes << std::flush;
      continue;
    }
    const std::string wanted = keys_only(event.bytes);
    while (!typed.starts_with(wanted)) {
      if (!wanted.starts_with(typed))
        throw guide::Malformed(
            file, event.line,
            "wrong input: expected " + guide::brief(wanted) + ", got " + guide::brief(typed));
      typed += read_keys();
    }
    typed.erase(0, wanted.size());
  }
  if (!typed.empty())
    throw std::runtime_error("wrong input: " + guide::brief(typed) + " is past the recording's end");
}

}  // namespace
}  // namespace replay

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: replay FILE.cast");
  replay::play(argv[1]);
  return 0;
} catch (const std::exception& error) {
  // Leave the alternate screen first, or the message would vanish with it.
  std::cerr << (isatty(STDERR_FILENO) ? "\x1b[?1049l\n" : "") << error.what() << "\n";
  return 1;
}

#pragma once

#include <cstdint>
#include <string>

#include "base/posix/descriptor.hpp"
#include "guides/runner/client/scratch.hpp"

namespace bench {

/// Bash with no start-up files or line editor. Its prompt is Python's, so one wait serves for both.
inline constexpr const char* plain_bash = "exec env TERM=dumb PS1='>>> ' bash --norc --noediting -i";
inline constexpr std::string_view prompt = ">>> ";

/// `plain_bash` on a terminal whose output is only counted: what the kernel and the shell cost by themselves.
class BarePty {
 public:
  explicit BarePty(const guide::Scratch& scratch);
  /// An interactive shell ignores SIGTERM, but not a hang-up.
  ~BarePty() { master_.close(); }

  /// Types a line, and returns the last of what is printed before the next prompt.
  std::string type(const std::string& line);
  /// How much the last `type` read, from the echo to the prompt.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  std::string drain();

  base::Descriptor master_;
  guide::Process shell_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace bench

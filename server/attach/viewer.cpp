#include "server/attach/viewer.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <poll.h>
#include <unistd.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/attach/listing.hpp"
#include "server/attach/own_terminal.hpp"
#include "server/attach/viewport.hpp"
#include "server/mirror/mirror.hpp"

namespace server::attach {
namespace {

constexpr char detach_key = '\x1d';  // Ctrl-]
constexpr auto frame_time = std::chrono::milliseconds(15);
/// If the server does not read, keys past this many bytes are dropped. Reading on keeps the detach key
/// working.
constexpr std::size_t max_unsent_keys = 16 << 20;

struct PanKey {
  std::string_view bytes;
  int right;
  int down;
};
constexpr std::array<PanKey, 4> pan_keys{
    {{"\x1b[1;3A", 0, -1}, {"\x1b[1;3B", 0, 1}, {"\x1b[1;3C", 1, 0}, {"\x1b[1;3D", -1, 0}}};

/// Draws a mirror of the shell's screen on this process's terminal.
class Viewer {
 public:
  Viewer(ListedShell shell, bool read_only) : shell_(std::move(shell)), read_only_(read_only) {}

  std::string run() {
    using shell_registry::Clock;
    const OwnTerminal terminal;
    wire_.queue({Kind::watch, {shell_.id}});
    for (Clock::time_point next_frame; !ending_;) {
      if (changed_ && mirror_ && Clock::now() >= next_frame) {
        draw();
        next_frame = Clock::now() + frame_time;
      }
      const auto socket_events = static_cast<short>(wire_.unsent() > 0 ? POLLIN | POLLOUT : POLLIN);
      std::array<pollfd, 3> ready{{{.fd = terminal.signals(), .events = POLLIN},
                                   {.fd = STDIN_FILENO, .events = POLLIN},
                                   {.fd = shell_.caller->socket(), .events = socket_events}}};
      poll(ready.data(), ready.size(), changed_ && mirror_ ? static_cast<int>(frame_time.count()) : -1);
      if (ready[0].revents != 0) {
        terminal.handle_signal();
        fit();
        continue;  // What was ready before a suspension may not be now.
      }
      if (ready[1].revents != 0) read_keys();
      wire_.flush();
      wire_.receive();
      while (const auto message = wire_.take()) handle(*message);
      if (wire_.ended() && !ending_) ending_ = "The server has ended.";
    }
    return *ending_;
  }

 private:
  void handle(const Message& message) {
    changed_ = true;
    if (message.kind == Kind::refusal)
      throw std::runtime_error("The server refused: " + std::string(message.field(0)) + ".");
    if (message.kind == Kind::goodbye) ending_ = base::visible(message.field(0));
    if (message.kind == Kind::screen) {
      const bool is_first = !mirror_;
      mirror_.emplace(
          Snapshot{.size = {.cols = base::parse_number<int>(message.field(0)).value_or(0),
                            .rows = base::parse_number<int>(message.field(1)).value_or(0)},
                   .repaint = std::string(message.field(2)),
                   .command = message.fields.size() > 3 ? std::optional(message.fields[3]) : std::nullopt});
      if (is_first) fit();
    }
    if (message.kind == Kind::not_typed) {
      notice_ = mirror_ && mirror_->running() ? "keys dropped: the command takes no more"
                                              : "keys dropped: no command is running";
    }
    if (!mirror_) return;

    if (message.kind == Kind::output) {
      if (mirror_->feed(message.field(0))) wire_.queue({Kind::repaint});
    } else if (message.kind == Kind::command || message.kind == Kind::finished) {
      message.kind == Kind::command ? mirror_->begin_command(message.field(0))
                                    : mirror_->end_command(message.field(0));
      viewport_.rewind();
      notice_.clear();
    }
  }

  void read_keys() {
    std::array<char, 4096> buffer;
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0 && errno == EAGAIN) return;
    const std::string_view keys(buffer.data(), std::max<ssize_t>(size, 0));
    const std::size_t detach =
        keys.find_first_of(read_only_ ? std::string{detach_key, '\3', 'q'} : std::string{detach_key});
    press(keys.substr(0, detach));
    if (keys.empty() || detach != std::string_view::npos) ending_ = "Detached.";
  }

  void press(std::string_view keys) {
    while (viewport_.cropped()) {
      const auto* pan =
          std::ranges::find_if(pan_keys, [&](const PanKey& key) { return keys.starts_with(key.bytes); });
      if (pan == pan_keys.end()) break;
      viewport_.pan(pan->right, pan->down);
      keys.remove_prefix(pan->bytes.size());
      changed_ = true;
    }
    if (keys.empty() || read_only_) return;
    if (wire_.unsent() > max_unsent_keys) return handle({Kind::not_typed});
    wire_.queue({Kind::keys, {std::string(keys)}});
  }

  void fit() {
    const Size shells = mirror_ ? mirror_->size() : Size();
    viewport_.resize(OwnTerminal::size().value_or(Size{.cols = shells.cols, .rows = shells.rows + 1}));
    changed_ = true;
  }

  void draw() {
    const std::string& command = mirror_->command();
    std::string state = mirror_->running() ? "running: " + command
                        : command.empty()  ? "idle"
                                           : "ended: " + command;
    if (!notice_.empty()) state = notice_;
    OwnTerminal::write(
        viewport_.draw({.view = mirror_->view(),
                        .full_screen = mirror_->terminal().full_screen(),
                        .alternate = !mirror_->terminal().alternate_text().empty(),
                        .takes_keys = !read_only_,
                        .status = shell_.address + (read_only_ ? " (read-only)  " : "  ") + state,
                        .hint = "Ctrl-] detaches"}));
    changed_ = false;
  }

  ListedShell shell_;
  bool read_only_;
  ipc::Wire& wire_ = shell_.caller->wire();

  std::optional<Mirror> mirror_;
  Viewport viewport_;
  /// Replaces the command in the status bar, until the next command begins or ends.
  std::string notice_;
  bool changed_ = false;
  std::optional<std::string> ending_;
};

}  // namespace

std::string view(ListedShell shell, bool read_only) {
  return Viewer(std::move(shell), read_only).run();
}

}  // namespace server::attach

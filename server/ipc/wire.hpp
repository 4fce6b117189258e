#pragma once

// The messages between a server and `list` or `attach`, and between a session and `stop` or the servers that
// join it. The listening side opens with a challenge, and ends the connection unless that has been met by the
// time of the first request.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/posix/descriptor.hpp"

namespace server::ipc {

/// Servers outlive upgrades, so a viewer may meet another version.
inline constexpr std::string_view wire_version = "1";

/// The comment beside each kind lists its fields.
enum class Kind : char {
  // From the server.
  challenge = '?',  ///< the version of these messages, a `Challenge`'s token, the PID, the product's version
  shells = 'L',     ///< id, name, status, workspace, directory and command, for each shell in turn;
                    ///< then a session's name and number of clients
  screen = 'S',     ///< cols, rows, the bytes that draw it, and the command if one runs
  command = 'C',    ///< its text
  output = 'O',     ///< terminal bytes
  finished = 'F',   ///< a caption
  not_typed = 'N',  ///< (none)
  goodbye = 'G',    ///< why, when all is well
  refusal = 'R',    ///< why
  // To the server.
  list = 'l',     ///< (none); the first request
  watch = 'w',    ///< a shell's id
  keys = 'k',     ///< bytes
  repaint = 'r',  ///< (none)
  // Only with a session.
  join = 'j',     ///< a `Greeting`, with stdin, stdout and a journal as descriptors
  stop = 's',     ///< the session's name
  welcome = 'W',  ///< (none); the request has been accepted
  log = 'E',      ///< text for stderr
};

struct Message {
  Kind kind;
  std::vector<std::string> fields;

  /// Empty if there is no such field.
  [[nodiscard]] std::string_view field(std::size_t index) const {
    return index < fields.size() ? std::string_view(fields[index]) : std::string_view();
  }
};

/// Messages over a stream socket. Nothing here blocks.
class Wire {
 public:
  /// A message longer than `max_incoming` ends the connection.
  Wire(int socket, std::size_t max_incoming) : socket_(socket), max_incoming_(max_incoming) {}

  void queue(const Message& message);
  /// Sends as much as the socket takes, and with that up to three descriptors.
  void flush(std::span<const int> descriptors = {});
  [[nodiscard]] std::size_t unsent() const { return outgoing_.size(); }

  /// Reads once. Take every message before the next call.
  void receive();
  std::optional<Message> take();
  /// The descriptors that came last with any bytes.
  std::vector<base::Descriptor> take_descriptors() { return std::exchange(descriptors_, {}); }
  /// Nothing more will arrive.
  [[nodiscard]] bool ended() const { return ended_; }

 private:
  int socket_;
  std::size_t max_incoming_;
  std::string outgoing_;
  std::string incoming_;
  std::vector<base::Descriptor> descriptors_;
  std::size_t taken_ = 0;
  bool ended_ = false;
};

}  // namespace server::ipc

#pragma once

// The link between a session's background process and a server that joins it, or `stop`. It has the framing
// and the opening challenge of attach/wire.hpp. The challenge and `Kind::stop` never change, so that any
// version can stop any other.

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/posix/descriptor.hpp"
#include "server/attach/wire.hpp"

namespace server::session {

using attach::Kind;
using attach::Message;

/// It covers the greeting and the layout of the journal. Builds that have the same one can share a session.
inline constexpr std::string_view link_version = "1";
/// Room for the largest environment that Linux gives a program by default, twice.
inline constexpr std::size_t max_link_message_bytes = std::size_t{4} << 20;
/// How long joining may take, which includes waiting for a session that is ending to be gone.
inline constexpr std::chrono::seconds link_timeout{8};

/// The end of the link that waits for each answer. All of this throws std::runtime_error.
class Link {
 public:
  using Time = std::chrono::steady_clock::time_point;
  struct Challenge {
    std::string link_version;
    std::string token;
    std::string pid;
    std::string product_version;
  };

  /// `session` is its name, for errors.
  Link(base::Descriptor socket, std::string session);

  /// These give nothing if the background process has hung up. They throw if it refuses, or if it is silent
  /// until the deadline.
  std::optional<Challenge> challenge(Time deadline);
  /// Meets the challenge, makes the request, and returns the answer.
  std::optional<Message> ask(const Challenge& challenge, const Message& request,
                             std::span<const int> descriptors, Time deadline);
  std::optional<Message> next(std::optional<Time> deadline);

 private:
  void await(short event, std::optional<Time> deadline) const;

  base::Descriptor socket_;
  std::string session_;
  attach::Wire wire_{socket_.get(), max_link_message_bytes};
  /// Empty until the challenge has come.
  std::string pid_;
};

/// "The session "NAME"", to begin a sentence.
std::string the_session(std::string_view name);
/// "`shell-registry stop NAME`".
std::string stop_command(std::string_view name);

}  // namespace server::session

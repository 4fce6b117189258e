#include "server/session/client.hpp"

#include <stdexcept>
#include <utility>

namespace server::session {
namespace {

mcp::StdioStreams streams_of(const std::vector<base::Descriptor>& descriptors, const Greeting& greeting) {
  if (descriptors.size() != 3)
    throw std::runtime_error("Its stdin and stdout did not arrive. The session may be out of descriptors.");
  return {
      .input = descriptors[0].get(),
      .output = descriptors[1].get(),
      // sshd sets SSH_CONNECTION for every command, and SSH_TTY only for a login on a terminal.
      .relayed = greeting.environment.contains("SSH_CONNECTION") && !greeting.environment.contains("SSH_TTY"),
      .journal = descriptors[2].get(),
      .why_unanswered =
          death_of(greeting.session) +
          " This call was in flight, so it may have run in part. Check that before you repeat it."};
}

}  // namespace

Client::Client(boost::asio::io_context& io, WatchedShells& shells, const Greeting& greeting,
               const Options& options, std::vector<base::Descriptor> descriptors, Succession& succession,
               const std::function<void()>& on_end)
    : descriptors_(std::move(descriptors)),
      linger_(options.linger),
      streams_(streams_of(descriptors_, greeting)),
      continuity_(greeting, streams_.journal, succession, [this] { return registry_.carryover(); }),
      registry_(shells.registry,
                {options.registry, greeting.environment, greeting.directory, continuity_.inherited()}),
      tools_(io, registry_, options, shells.log, greeting.environment, greeting.directory, &continuity_),
      transport_(io, tools_.service, [on_end](auto /*ending*/) { on_end(); }, streams_) {}

}  // namespace server::session

#include "server/session/client.hpp"

#include <stdexcept>
#include <utility>

#include "base/quoting.hpp"

namespace server::session {
namespace {

std::string death_of(const std::string& session) {
  return "The background process of the session " + base::in_quotes(session) +
         " died, and its shells were cleaned up.";
}

mcp::StdioStreams streams_of(const std::vector<base::Descriptor>& descriptors, const Greeting& greeting) {
  if (descriptors.size() != 3)
    throw std::runtime_error("Its stdin and stdout did not arrive. The session may be out of descriptors.");
  return {
      .input = descriptors[0].get(),
      .output = descriptors[1].get(),
      // sshd sets the first for every command, and the second only for one that a person types into.
      .relayed = greeting.environment.contains("SSH_CONNECTION") && !greeting.environment.contains("SSH_TTY"),
      .journal = descriptors[2].get(),
      .why_unanswered =
          death_of(greeting.session) +
          " This call was in flight, so it may have run in part. Check that before you repeat it."};
}

}  // namespace

std::string restart_note(const std::string& session) {
  return death_of(session) + " The session has started afresh: earlier shell ids, state and output are gone.";
}

Client::Client(boost::asio::io_context& io, WatchedShells& shells, const Greeting& greeting,
               const Options& options, std::vector<base::Descriptor> descriptors,
               std::optional<std::string>& shared_note, const std::function<void()>& on_end)
    : descriptors_(std::move(descriptors)),
      linger_(options.linger),
      own_note_(greeting.rejoining ? std::optional(restart_note(greeting.session)) : std::nullopt),
      registry_(shells.registry, {options.registry, greeting.environment, greeting.directory}),
      tools_(registry_, options, shells.log, greeting.directory,
             greeting.rejoining ? &own_note_ : &shared_note),
      transport_(
          io, tools_.service, [on_end](auto /*ending*/) { on_end(); }, streams_of(descriptors_, greeting)) {
  if (greeting.rejoining) shared_note.reset();
}

}  // namespace server::session

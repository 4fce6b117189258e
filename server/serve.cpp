#include <cstdio>
#include <string>

#include <boost/asio/io_context.hpp>

#include "base/environment.hpp"
#include "base/this_system.hpp"
#include "protocol/stdio_transport.hpp"
#include "server/commands.hpp"
#include "server/log.hpp"
#include "server/own_process.hpp"
#include "server/parts.hpp"
#include "server/session/front.hpp"
#include "server/tools/redaction.hpp"

namespace server {
namespace {

void explain_to_person() {
  if (!is_stdin_a_terminal()) return;
  std::fprintf(
      stderr,
      "shell-registry is an MCP server, and is waiting for JSON-RPC on stdin. Add it to an MCP client's\n"
      "configuration, or see --help. %s ends it.\n",
      base::on_windows ? "Ctrl-C" : "Ctrl-D");
}

void serve_own_shells(const Options& options) {
  Log log(options.log_level, options.log_file);
  boost::asio::io_context io(1);
  const auto stop = [&](const std::string& reason) {
    log.info("stopping: {}", reason);
    io.stop();
  };
  const auto listening = on_stop_request(io, stop);

  WatchedShells shells(io, options, log);
  const ClientService client(io, shells.registry, options, log, base::environment());
  shells.watch(options, [&](std::string_view /*shell_id*/) { return client.workspace.folders(); });

  explain_to_person();
  const mcp::StdioTransport transport(io, client.service, [&](mcp::StdioTransport::Ending ending) {
    stop(ending == mcp::StdioTransport::Ending::output_closed ? "stdout was closed" : "end of input");
  });
  log.info("serving, version {}", client.service.version);
  io.run();
}

}  // namespace

int run(Options options) {
  if (!options.no_redact) options.registry.secrets = secrets_of_this_process();
  prepare_process();
  options.session ? session::run_front(options, explain_to_person) : serve_own_shells(options);
  return 0;
}

}  // namespace server

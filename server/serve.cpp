#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>

#include <fcntl.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

#include "base/environment.hpp"
#include "base/posix/open_descriptors.hpp"
#include "base/posix/signals.hpp"
#include "protocol/stdio_transport.hpp"
#include "server/commands.hpp"
#include "server/log.hpp"
#include "server/parts.hpp"
#include "server/session/front.hpp"
#include "server/tools/redaction.hpp"

namespace server {
namespace {

void prepare_process() {
  // Were one of these closed, the next file to be opened would be taken for it.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) >= 0) continue;
    if (standard == STDOUT_FILENO) throw std::runtime_error("stdout is closed");
    open("/dev/null", O_RDWR);
  }
  base::survive_failed_writes();
  base::raise_descriptor_limit();
}

void explain_to_person() {
  if (!isatty(STDIN_FILENO)) return;
  std::fputs(
      "shell-registry is an MCP server, and is waiting for JSON-RPC on stdin. Add it to an MCP client's\n"
      "configuration, or see --help. Ctrl-D ends it.\n",
      stderr);
}

void serve_own_shells(const Options& options) {
  Log log(options.log_level, options.log_file);
  boost::asio::io_context io(1);
  const auto stop = [&](const std::string& reason) {
    log.info("stopping: {}", reason);
    io.stop();
  };
  boost::asio::signal_set signals(io, SIGTERM, SIGINT, SIGHUP);
  signals.async_wait([&](boost::system::error_code, int number) { stop(fmt::format("signal {}", number)); });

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

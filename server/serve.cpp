#include "server/serve.hpp"

#include <csignal>
#include <cstdio>
#include <memory>

#include <fcntl.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

#include "protocol/stdio_transport.hpp"
#include "server/attach/attach_server.hpp"
#include "server/log.hpp"
#include "server/record/recorder.hpp"
#include "server/render/brief_renderer.hpp"
#include "server/render/full_renderer.hpp"
#include "server/tools/service.hpp"
#include "server/workspace/workspace.hpp"
#include "shell_registry/registry.hpp"

namespace server {
namespace {

void prepare_process() {
  // Were one of these closed, the next file to be opened would be taken for it.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) >= 0) continue;
    if (standard == STDOUT_FILENO) throw std::runtime_error("stdout is closed");
    open("/dev/null", O_RDWR);
  }
  // A failed write is handled where it happens. Unlike SIG_IGN, a handler is not inherited by the shells.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int) {});
}

std::unique_ptr<Renderer> make_renderer(const Options& options) {
  if (options.brief) return std::make_unique<BriefRenderer>();
  return std::make_unique<FullRenderer>();
}

}  // namespace

void serve(const Options& options) {
  prepare_process();
  Log log(options.log_level, options.log_file);
  boost::asio::io_context io(1);
  const auto stop = [&](const std::string& reason) {
    log.write(LogLevel::info, "stopping: " + reason);
    io.stop();
  };
  boost::asio::signal_set signals(io, SIGTERM, SIGINT, SIGHUP);
  signals.async_wait(
      [&](boost::system::error_code, int number) { stop("signal " + std::to_string(number)); });

  std::optional<Recorder> recorder;
  attach::AttachServer attach_server(io, log);
  shell_registry::Registry registry(io, options.registry);
  if (log.shows(LogLevel::info)) registry.watch(log);
  Workspace workspace(registry, options.workspace, log);
  if (options.record)
    registry.watch(recorder.emplace(*options.record, options.registry.max_spool_bytes, log));
  attach_server.serve(registry, workspace);
  const auto renderer = make_renderer(options);
  const Context context{
      .registry = registry, .workspace = workspace, .renderer = *renderer, .confirm = options.confirm};
  const mcp::Service service = make_service(context, log);

  if (isatty(STDIN_FILENO)) {
    std::fputs(
        "shell-registry is an MCP server, and is waiting for JSON-RPC on stdin. Add it to an MCP client's\n"
        "configuration, or see --help. Ctrl-D ends it.\n",
        stderr);
  }
  const mcp::StdioTransport transport(io, service, [&](mcp::StdioTransport::Ending ending) {
    stop(ending == mcp::StdioTransport::Ending::output_closed ? "stdout was closed" : "end of input");
  });
  log.write(LogLevel::info, "serving, version " + service.version);
  io.run();
}

}  // namespace server

#include "server/parts.hpp"

#include <utility>

#include "server/render/brief_renderer.hpp"
#include "server/render/full_renderer.hpp"
#include "server/tools/service.hpp"

namespace server {
namespace {

std::unique_ptr<Renderer> make_renderer(const Options& options) {
  if (options.brief) return std::make_unique<BriefRenderer>();
  return std::make_unique<FullRenderer>();
}

}  // namespace

WatchedShells::WatchedShells(boost::asio::io_context& io, const Options& options, Log& server_log)
    : log(server_log), attach_server(io, log), registry(io, options.registry) {}

void WatchedShells::watch(const Options& options, attach::AttachServer::WorkspaceOf workspace_of) {
  if (log.should_log(spdlog::level::info)) registry.watch(log);
  if (options.record)
    registry.watch(recorder.emplace(*options.record, options.registry.max_spool_bytes, log));
  attach_server.serve(registry, std::move(workspace_of));
}

ClientService::ClientService(shell_registry::Registry& registry, const Options& options, Log& log,
                             const std::filesystem::path& directory, std::optional<std::string>* restart_note)
    : workspace(registry, options.workspace, log, directory),
      renderer(make_renderer(options)),
      rules(options.allow, options.deny),
      service(make_service({.registry = registry,
                            .workspace = workspace,
                            .renderer = *renderer,
                            .confirm = options.confirm,
                            .rules = rules,
                            .restart_note = restart_note},
                           log)) {}

}  // namespace server

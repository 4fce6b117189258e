#include "server/parts.hpp"

#include <utility>

#include "server/render/renderer.hpp"
#include "server/tools/service.hpp"
#include "server/view/tools.hpp"

namespace server {

WatchedShells::WatchedShells(boost::asio::io_context& io, const Options& options, Log& server_log)
    : log(server_log), attach_point(attach::make_attach_point(io, log)), registry(io, options.registry) {}

void WatchedShells::watch(const Options& options, attach::AttachPoint::WorkspaceOf workspace_of) {
  if (log.should_log(spdlog::level::info)) registry.watch(log);
  if (options.record) registry.watch(*(recorder = make_recorder(options, log)));
  if (attach_point) attach_point->serve(registry, std::move(workspace_of));
}

ClientService::ClientService(boost::asio::io_context& io, shell_registry::Registry& registry,
                             const Options& options, Log& log, const base::Environment& environment,
                             const std::filesystem::path& directory, Membership* membership)
    : workspace(registry, options.workspace, log, directory),
      renderer(options.brief ? make_brief_renderer() : make_full_renderer()),
      rules(options.allow, options.deny),
      redaction(registry.config().secrets),
      conversations(options.brief ? make_brief_renderer : make_full_renderer),
      dialogs(io, registry, options.askpass, environment,
              [this](std::string& text) { redaction.apply_within_words(text); }),
      view(io, registry, redaction, dialogs),
      service(make_service({.registry = registry,
                            .workspace = workspace,
                            .renderer = *renderer,
                            .confirm = options.confirm,
                            .rules = rules,
                            .redaction = redaction,
                            .conversations = conversations,
                            .dialogs = dialogs,
                            .membership = membership},
                           options, log)) {
  view::offer(view, service);
}

}  // namespace server

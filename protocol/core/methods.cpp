// The requests that a connection serves: which revisions have each, and what it does.

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "protocol/core/apps.hpp"
#include "protocol/core/catalog.hpp"
#include "protocol/core/connection.hpp"
#include "protocol/core/uri.hpp"

namespace mcp {
namespace {

const std::string& string_param(const Json& params, std::string_view name) {
  const auto* text = member(params, name).get_ptr<const std::string*>();
  if (!text) throw Fault(Code::invalid_params, "params." + std::string(name) + " must be a string");
  return *text;
}

void check_object(const Json& value, const std::string& name) {
  if (!value.is_null() && !value.is_object()) throw Fault(Code::invalid_params, name + " must be an object");
}

const Tool& tool_named(const Request& request, const std::string& name) {
  for (const Tool& tool : request.service.tools) {
    const bool is_named = tool.name == name || std::ranges::count(tool.aliases, name) > 0;
    if (is_named && is_offered(tool, request.profile)) return tool;
  }
  // The model reads this error, so leave out the tools that only the App's page may call.
  std::vector<std::string_view> names;
  for (const Tool& tool : request.service.tools) {
    if (is_offered(tool, request.profile) && tool.app_role != AppRole::serves) names.push_back(tool.name);
  }
  throw Fault(Code::invalid_params,
              "Unknown tool: " + base::clip(name) + ". The tools are " + base::join(names) + ".");
}

const std::string& task_id(const Request& request, const Json& params) {
  if (request.profile.takes_tasks) return string_param(params, "taskId");
  Json details;
  details["requiredCapabilities"]["extensions"][tasks_extension] = Json::object();
  throw Fault(Code::missing_capability, "The request does not declare the tasks extension", details);
}

}  // namespace

struct Connection::Method {
  /// When the method exists.
  enum When { always, before_stateless, version_stated, tasks_offered };

  [[nodiscard]] bool exists_for(const Request& request, bool states_version) const {
    switch (when) {
      case before_stateless:
        return !is_modern(request.profile.revision);
      case version_stated:
        return states_version;
      case tasks_offered:
        return is_modern(request.profile.revision) && request.service.offers_tasks;
      case always:
        break;
    }
    return true;
  }

  std::string_view name;
  When when;
  void (Connection::*serve)(Incoming);
};

template <Json (*Listing)(const Service&, const ClientProfile&)>
void Connection::list(Incoming incoming) {
  if (!is_blank(member(incoming.params, "cursor")))
    throw Fault(Code::invalid_params, "Invalid cursor: lists have one page");
  incoming.request.answer(Listing(service_, incoming.request.profile));
}

void Connection::list_tools(Incoming incoming) {
  list<tools_list>(incoming);
  if (service_.on_tools_listed) service_.on_tools_listed();
}

const Connection::Method* Connection::method_named(std::string_view name) {
  static constexpr auto methods = std::to_array<Method>({
      {"tools/call", Method::always, &Connection::call_tool},
      {"tools/list", Method::always, &Connection::list_tools},
      {"resources/read", Method::always, &Connection::read_resource},
      {"resources/list", Method::always, &Connection::list<resources_list>},
      {"resources/templates/list", Method::always, &Connection::list<resource_templates_list>},
      {"prompts/list", Method::always, &Connection::list<prompts_list>},
      {"initialize", Method::before_stateless, &Connection::initialize},
      {"ping", Method::before_stateless, &Connection::ping},
      {"server/discover", Method::version_stated, &Connection::discover},
      {"tasks/get", Method::tasks_offered, &Connection::get_task},
      {"tasks/update", Method::tasks_offered, &Connection::update_task},
      {"tasks/cancel", Method::tasks_offered, &Connection::cancel_task},
  });
  const auto* found = std::ranges::find(methods, name, &Method::name);
  return found == methods.end() ? nullptr : found;
}

void Connection::on_request(const std::string& name, Incoming incoming) {
  if (calls_.contains(incoming.request.id)) {
    throw Fault(Code::invalid_request, "Invalid request: a call with this id is still in flight");
  }
  check_object(incoming.params, "params");
  if (name == "initialize" && incoming.params.contains("protocolVersion")) return initialize(incoming);

  const auto stated = ClientProfile::stated_in(incoming.params);
  if (!stated && !handshake_ && name != "ping") {
    throw Fault(Code::invalid_params,
                "No protocol version: send initialize with params.protocolVersion first, or put "
                "io.modelcontextprotocol/protocolVersion and clientCapabilities in params._meta");
  }
  incoming.request.profile = stated.value_or(handshake_.value_or(ClientProfile{}));

  const Method* method = method_named(name);
  if (!method || !method->exists_for(incoming.request, stated.has_value())) {
    throw Fault(Code::method_not_found, "Method not found: " + base::clip(name));
  }
  (this->*method->serve)(incoming);
}

void Connection::initialize(Incoming incoming) {
  const auto asked = revision_named(string_param(incoming.params, "protocolVersion"));
  const Revision revision = asked && !is_modern(*asked) ? *asked : Revision::v2025_11_25;
  handshake_ = ClientProfile::from(revision, member(incoming.params, "capabilities"));
  roots_.on_handshake(*handshake_);
  incoming.request.answer(initialize_result(service_, *handshake_));
}

void Connection::ping(Incoming incoming) {
  incoming.request.answer(Json::object());
}

void Connection::discover(Incoming incoming) {
  incoming.request.profile.revision = Revision::v2026_07_28;
  incoming.request.answer(discover_result(service_));
}

void Connection::call_tool(Incoming incoming) {
  const std::string& name = string_param(incoming.params, "name");
  const Tool& tool = tool_named(incoming.request, name);
  check_object(member(incoming.params, "arguments"), "params.arguments");
  if (service_.trace) service_.trace("calling " + name);

  if (PausedCalls::is_repeat(incoming.params))
    return calls_.resume(incoming.request, std::move(incoming.params), incoming.bytes);
  roots_.take_answer(incoming.request.profile, incoming.params);
  if (tool.needs_roots && roots_.ask_instead(incoming.request, incoming.params)) return;

  const auto start = [&tool](const std::shared_ptr<Exchange>& exchange) {
    const ToolCall call(exchange);
    try {
      tool.run(read_arguments(tool.parameters, member(*exchange->params, "arguments")), call);
    } catch (const BadArgument& problem) {
      call.fail(std::string("Nothing was done. ") + problem.what());
    }
  };
  calls_.add(incoming.request, std::move(incoming.params), incoming.bytes, start);
}

void Connection::read_resource(Incoming incoming) {
  const std::string& uri = string_param(incoming.params, "uri");
  const ClientProfile& client = incoming.request.profile;
  if (const App* app = app_for(service_, client); app != nullptr && uri == app->uri)
    return incoming.request.answer(with_cache_hints(app_contents(*app), client.revision));

  auto start = [this, uri](const std::shared_ptr<Exchange>& exchange) {
    const ResourceCall call(exchange);
    for (const auto& resource : service_.resources) {
      if (const auto values = match_uri(resource.uri, uri)) return resource.read(*values, call);
    }
    call.not_found("The URI fits none of the templates in resources/templates/list.");
  };
  calls_.add(incoming.request, std::move(incoming.params), incoming.bytes, std::move(start));
}

void Connection::get_task(Incoming incoming) {
  const std::string& id = task_id(incoming.request, incoming.params);
  incoming.request.answer(calls_.tasks().get(id, incoming.request.replies->hooks));
}

/// No task asks for input, and answers to questions that are not open must be ignored.
void Connection::update_task(Incoming incoming) {
  calls_.tasks().check_known(task_id(incoming.request, incoming.params));
  incoming.request.answer(Json::object());
}

void Connection::cancel_task(Incoming incoming) {
  calls_.tasks().cancel(task_id(incoming.request, incoming.params));
  incoming.request.answer(Json::object());
}

}  // namespace mcp

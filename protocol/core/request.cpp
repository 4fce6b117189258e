#include "protocol/core/request.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "protocol/core/apps.hpp"
#include "protocol/core/catalog.hpp"
#include "protocol/core/limits.hpp"
#include "protocol/core/tasks.hpp"
#include "protocol/service.hpp"

namespace mcp {

Replies::Replies(Link& link, std::optional<std::size_t> batch_size)
    : link_(link), batch_(batch_size.has_value()), missing_(batch_size.value_or(1)) {}

void Replies::result(const std::string& id, const Json& result) {
  auto reply = result_message(id, result);
  if (line_.size() + reply.size() <= limits::reply_bytes) return add(std::move(reply));
  error(id, Fault(Code::internal_error, "The request was carried out, but its reply is over " +
                                            std::to_string(limits::reply_bytes) +
                                            " bytes. Ask for less at once."));
}

void Replies::error(const std::optional<std::string>& id, const Fault& fault) {
  add(error_message(id, fault));
}

void Replies::nothing() {
  if (--missing_ > 0) return;
  DeliveryHooks enclosed = std::exchange(hooks, {});
  if (line_.empty()) return;
  if (batch_) line_ += ']';
  link_.send(std::move(line_), std::move(enclosed));
}

void Replies::add(std::string reply) {
  if (batch_) {
    line_.append(line_.empty() ? "[" : ",").append(reply);
  } else {
    line_ = std::move(reply);
  }
  nothing();
}

std::optional<ClientProfile> ClientProfile::stated_in(const Json& params) {
  const std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
  const std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
  const Json& meta = member(params, "_meta");
  if (!meta.contains(version_key)) return std::nullopt;

  const auto* version = member(meta, version_key).get_ptr<const std::string*>();
  if (!version) throw Fault(Code::invalid_params, std::string(version_key) + " must be a string");
  const auto revision = revision_named(*version);
  if (!revision) {
    throw Fault(Code::unsupported_version, "Unsupported protocol version",
                {{"supported", supported_versions()}, {"requested", base::clip(*version)}});
  }
  const Json& capabilities = member(meta, capabilities_key);
  if (!capabilities.is_object()) {
    throw Fault(Code::invalid_params, "_meta needs the object " + std::string(capabilities_key));
  }
  return from(*revision, capabilities);
}

ClientProfile ClientProfile::from(Revision revision, const Json& capabilities) {
  const Json& modes = member(capabilities, "elicitation");
  // A client that names no mode means forms.
  const bool forms = modes.is_object() && (modes.contains("form") || !modes.contains("url"));
  const bool tasks = member(member(capabilities, "extensions"), tasks_extension).is_object();
  return {.revision = revision,
          .shows_forms = forms && revision >= Revision::v2025_06_18,
          .has_roots = member(capabilities, "roots").is_object(),
          .takes_tasks = tasks && is_modern(revision),
          .shows_apps = declares_apps(capabilities)};
}

void Request::answer(Json&& result) const {
  if (is_modern(profile.revision)) {
    result.emplace("resultType", "complete");
    result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info(service);
  }
  if (service.trace) service.trace("answered " + base::clip(id));
  replies->result(id, result);
}

void Request::refuse(const Fault& fault) const {
  if (service.trace) service.trace("refused " + base::clip(id) + ": " + fault.what());
  replies->error(id, fault);
}

}  // namespace mcp

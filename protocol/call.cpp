#include "protocol/call.hpp"

#include <nlohmann/json.hpp>

#include "base/base64.hpp"
#include "base/strings.hpp"
#include "protocol/core/catalog.hpp"
#include "protocol/core/pending_calls.hpp"

namespace mcp {
namespace {

Json text_content(std::string text) {
  Json part;
  part["type"] = "text";
  part["text"] = std::move(text);
  Json result;
  result["content"].push_back(std::move(part));
  return result;
}

void answer_with(Exchange& exchange, Json result, Json structured) {
  if (!structured.is_null() && exchange.request.profile.revision >= Revision::v2025_06_18)
    result["structuredContent"] = std::move(structured);
  exchange.answer(std::move(result));
}

}  // namespace

std::stop_token Call::cancellation() const {
  return exchange_->stop.get_token();
}

Time Call::arrived() const {
  return exchange_->arrived;
}

const Json& Call::meta(std::string_view key) const {
  return member(member(*exchange_->params, "_meta"), key);
}

bool Call::wants_progress() const {
  return as_id(meta("progressToken")).has_value();
}

void Call::progress(std::string_view message) const {
  if (!exchange_->calls || !wants_progress()) return;
  Json params{{"progressToken", meta("progressToken")}, {"progress", ++exchange_->progress}};
  if (exchange_->request.profile.revision >= Revision::v2025_03_26 && !message.empty()) {
    params["message"] = base::clip(message, 1000);
  }
  exchange_->calls->link().send(request_message(std::nullopt, "notifications/progress", params), {});
}

void ToolCall::reply(std::string text, Json&& structured) const {
  answer_with(*exchange(), text_content(std::move(text)), std::move(structured));
}

void ToolCall::reply(std::string text, const Image& image, Json&& structured) const {
  Json result = text_content(std::move(text));
  result["content"].push_back(
      {{"type", "image"}, {"data", base::base64_encoded(image.bytes)}, {"mimeType", image.mime_type}});
  answer_with(*exchange(), std::move(result), std::move(structured));
}

void ToolCall::reply(std::string text) const {
  exchange()->answer(text_content(std::move(text)));
}

void ToolCall::reply_with_meta(std::string text, Json&& meta) const {
  Json result = text_content(std::move(text));
  result["_meta"] = std::move(meta);
  exchange()->answer(std::move(result));
}

void ToolCall::fail(std::string text) const {
  Json result = text_content(std::move(text));
  result["isError"] = true;
  exchange()->answer(std::move(result));
}

void ToolCall::confirm(const std::string& question, Duration timeout,
                       std::function<void(Verdict)> then) const {
  if (exchange()->tasks) return then(Verdict::cannot_ask);
  if (exchange()->calls)
    exchange()->calls->elicitation().ask(*exchange(), question, timeout, std::move(then));
}

bool ToolCall::can_ask() const {
  return exchange()->calls != nullptr && exchange()->calls->elicitation().can_ask(*exchange());
}

void ToolCall::ask_midway(const std::string& question, Duration timeout,
                          std::function<void(Verdict)> then) const {
  if (exchange()->pause) return exchange()->pause->among->ask(exchange(), {question, std::move(then)});
  if (!can_ask()) return then(Verdict::cannot_ask);
  PendingCalls& calls = *exchange()->calls;
  if (is_modern(exchange()->request.profile.revision))
    return calls.paused().ask(exchange(), {question, std::move(then)});
  confirm(question, calls.link().now() - arrived() + timeout, std::move(then));
}

bool ToolCall::accepts_task() const {
  return exchange()->calls ? exchange()->calls->accepts_task(*exchange()) : exchange()->tasks != nullptr;
}

void ToolCall::continue_as_task(Duration after) const {
  if (exchange()->calls) exchange()->calls->continue_as_task(*exchange(), after);
}

void ResourceCall::reply(std::vector<std::string> parts) const {
  Json result{{"contents", Json::array()}};
  for (auto& text : parts) {
    result["contents"].push_back(
        {{"uri", member(*exchange()->params, "uri")}, {"mimeType", "text/plain"}, {"text", std::move(text)}});
  }
  exchange()->answer(with_cache_hints(std::move(result), exchange()->request.profile.revision));
}

void ResourceCall::not_found(const std::string& reason) const {
  const auto code =
      is_modern(exchange()->request.profile.revision) ? Code::invalid_params : Code::resource_not_found;
  exchange()->refuse(
      Fault(code, "Resource not found. " + reason, {{"uri", member(*exchange()->params, "uri")}}));
}

}  // namespace mcp

#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {
namespace {

struct Echoed {
  std::string text;
  std::optional<std::string> input;
  std::optional<std::string> mode;
  bool flag = true;
  std::optional<int> count;
  std::optional<Duration> seconds;
  std::vector<std::string> list;
};

void echo(const Echoed& given, const ToolCall& call) {
  Json fields{{"text", given.text}, {"flag", given.flag}, {"list", given.list}};
  if (given.input) fields["input"] = *given.input;
  if (given.mode) fields["mode"] = *given.mode;
  if (given.count) fields["count"] = *given.count;
  if (given.seconds) fields["seconds"] = std::chrono::duration<double>(*given.seconds).count();
  call.reply(given.text, std::move(fields));
}

template <class Run>
Tool toy_tool(std::string_view name, Run run) {
  return bind_tool<Echoed>({.name = name, .output_schema = R"({"type": "object"})"},
                           {{&Echoed::text, {"text"}}},
                           [run](const Echoed&, const ToolCall& call) { run(call); });
}

}  // namespace

FakeClient::FakeClient() : service{.name = "client", .version = "1", .instructions = "Test."} {
  service.tools = {
      bind_tool<Echoed>(
          {.name = "echo", .title = "Echo", .output_schema = R"({"type": "object"})", .aliases = {"say"}},
          {{&Echoed::text, {.name = "text", .description = "Words.", .required = true}},
           {&Echoed::input, {.name = "input", .may_be_empty = true}},
           {&Echoed::mode, {.name = "mode", .choices = {"fast", "slow"}}},
           {&Echoed::flag, {"flag"}},
           {&Echoed::count, {.name = "count", .minimum = 1, .maximum = 9}},
           {&Echoed::seconds, {.name = "seconds", .minimum = 0}},
           {&Echoed::list, {"list"}}},
          echo),
      toy_tool("hold", [this](const ToolCall& call) { held.push_back(call); }),
      toy_tool("ask",
               [this](const ToolCall& call) {
                 call.confirm(question, ask_timeout, [this, call](Verdict verdict) {
                   verdicts.push_back(verdict);
                   call.reply("asked", Json::object());
                 });
               }),
      toy_tool("throw", [](const ToolCall&) { throw std::logic_error("broken tool"); })};
  service.resources = {{.uri = "note://{name}/text",
                        .name = "note",
                        .read = [](const auto& values, const ResourceCall& call) { call.reply(values); }}};
  service.on_roots = [this](auto folders) { roots.push_back(std::move(folders)); };
}

void FakeClient::feed(std::string_view bytes) {
  while (const auto frame = framer_.next(bytes)) connection.receive(*frame);
}

void FakeClient::end_input() {
  if (const auto frame = framer_.finish()) connection.receive(*frame);
  connection.end_input();
}

int FakeClient::post(const std::string& method, Json params) {
  for (const auto& entry : meta_.items()) params["_meta"].emplace(entry.key(), entry.value());
  write({{"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", std::move(params)}});
  return last_id_;
}

int FakeClient::begin(const std::string& tool, const Json& arguments) {
  return post("tools/call", {{"name", tool}, {"arguments", arguments}});
}

void FakeClient::notify(const std::string& method, const Json& params) {
  write({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
}

void FakeClient::respond(const Json& request, const Json& result) {
  write({{"jsonrpc", "2.0"}, {"id", request.at("id")}, {"result", result}});
}

Json FakeClient::request(const std::string& method, const Json& params) {
  post(method, params);
  return take();
}

Json FakeClient::call(const std::string& tool, const Json& arguments) {
  begin(tool, arguments);
  return take().at("result");
}

void FakeClient::speak(std::string_view revision, const Json& capabilities) {
  meta_ = nullptr;
  if (is_modern(revision_named(revision).value())) {
    meta_ = {{"io.modelcontextprotocol/protocolVersion", revision},
             {"io.modelcontextprotocol/clientCapabilities", capabilities}};
    return;
  }
  request("initialize", {{"protocolVersion", revision}, {"capabilities", capabilities}});
  notify("notifications/initialized");
}

Json FakeClient::take() {
  Json message = std::move(sent.at(0));
  sent.pop_front();
  return message;
}

void FakeClient::advance(Duration time) {
  now_ += time;
  while (!alarms_.empty() && alarms_.begin()->first <= now_) {
    if (const auto action = alarms_.extract(alarms_.begin()).mapped().lock()) (*action)();
  }
}

void FakeClient::send(std::string message, DeliveryHooks hooks) {
  for (Receipt& receipt : hooks.receipts) receipt.confirm();
  if (message.find('\n') != std::string::npos) std::abort();
  sent.push_back(Json::parse(message));
}

Alarm FakeClient::at(Time when, std::function<void()> action) {
  auto alarm = std::make_shared<std::function<void()>>(std::move(action));
  alarms_.emplace(when, alarm);
  return alarm;
}

}  // namespace mcp::test

#include "guides/runner/client/page.hpp"

#include <utility>

namespace guide {

Json apps_capabilities() {
  Json capabilities;
  capabilities["extensions"]["io.modelcontextprotocol/ui"]["mimeTypes"].push_back(
      "text/html;profile=mcp-app");
  return capabilities;
}

Page::Page(Client& client, Json arguments)
    : token(client.result("tools/call", {{"name", "show_terminal"}, {"arguments", std::move(arguments)}})
                .at("_meta")
                .at("shell-registry/token")),
      client_(client) {}

Json Page::about_command(Json arguments) const {
  arguments.emplace("token", token);
  arguments.emplace("shellId", frame_.at("shellId"));
  arguments.emplace("commandId", tab().at("commandId"));
  return arguments;
}

int Page::begin_poll(Json arguments) {
  arguments.emplace("token", token);
  arguments.emplace("since", frame_.at("revision"));
  return client_.begin("view_frame", std::move(arguments));
}

void Page::take(Json answer) {
  if (answer.contains("unchanged")) return;
  frame_ = std::move(answer);
  const Json& rows = frame_.at("rows");
  rows_.resize(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].is_null()) continue;
    rows_[row].clear();
    for (const Json& run : rows[row]) rows_[row] += run.at(0).get<std::string>();
  }
}

std::string Page::sees(const std::string& text) {
  const auto give_up = Clock::now() + client_.options.max_wait;
  while (screen().find(text) == std::string::npos) {
    if (Clock::now() > give_up)
      throw Timeout("the view never showed " + brief(text) + ", but " + brief(screen()));
    poll();
  }
  return screen();
}

std::string Page::screen() const {
  std::string text;
  for (const std::string& row : rows_) text += row + '\n';
  return text;
}

Json Page::tab() const {
  for (const Json& shell : frame_.at("shells")) {
    if (shell.at("id") == frame_.at("shellId")) return shell;
  }
  return nullptr;
}

}  // namespace guide

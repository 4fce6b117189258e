// The request path: framing, dispatch, arguments and questions. Nothing is run.

#include <cstdint>
#include <cstdlib>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "protocol/core/revision.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace {

using mcp::Json;

void require(bool holds) {
  if (!holds) std::abort();
}

void check_message(const Json& message) {
  require(message.at("jsonrpc") == "2.0");
  require(message.count("result") + message.count("error") + message.count("method") == 1);
  require(!message.contains("id") || mcp::as_id(message["id"]));
}

}  // namespace

/// The first byte picks the revision, and a form feed lets time pass.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string_view input(reinterpret_cast<const char*>(data) + 1, size - 1);
  mcp::test::FakeClient client;
  client.service.offers_tasks = true;
  if (const std::size_t choice = data[0] % 8; choice < mcp::revision_names.size()) {
    Json capabilities{{"elicitation", Json::object()}, {"roots", Json::object()}};
    capabilities["extensions"][mcp::tasks_extension] = Json::object();
    client.speak(mcp::revision_names[choice], capabilities);
  }
  for (auto rest = input; !rest.empty();) {
    client.feed(base::take_until(rest, '\f'));
    // By index, since a call that becomes a task may let another start.
    for (std::size_t i = 1; i < client.held.size(); i += 2) {
      mcp::ToolCall(client.held[i]).continue_as_task(std::chrono::seconds(i * 10));
    }
    client.advance(std::chrono::seconds(30));
  }
  client.end_input();
  // Answering one call may start another.
  while (!client.held.empty()) {
    for (const auto& call : std::exchange(client.held, {})) {
      call.progress(input);
      call.fail(std::string(input));
    }
  }
  require(client.connection.idle());
  for (const Json& line : client.sent) {
    for (const Json& message : line.is_array() ? line : Json::array({line})) check_message(message);
  }

  const auto shown = base::visible(input);
  require(base::visible(shown) == shown);
  return 0;
}

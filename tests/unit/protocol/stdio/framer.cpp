#include "protocol/core/limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {

namespace {

std::string ping_with(const std::string& params) {
  return R"({"jsonrpc":"2.0","method":"ping","params":{"x":)" + params + R"(},"id":7})" + "\n";
}

}  // namespace

TEST_CASE("Every split of the input gives the same replies") {
  const std::string input = "\xEF\xBB\xBF" + ping_with(R"("]}\"\\")") + "\r\n  \n{oops\n" +
                            R"({"jsonrpc":"2.0","id":"é","method":"ping"})" + "\r\n" +
                            R"({"jsonrpc":"2.0","id":0,"method":"ping"})";
  for (std::size_t cut = 0; cut <= input.size(); ++cut) {
    FakeClient client;
    client.feed(input.substr(0, cut));
    client.feed(input.substr(cut));
    client.end_input();
    REQUIRE(client.sent.size() == 4);
    CHECK(client.take() == Json{{"jsonrpc", "2.0"}, {"id", 7}, {"result", Json::object()}});
    CHECK(client.take()["error"]["code"] == -32700);
    CHECK(client.take()["id"] == "é");
    CHECK(client.take()["id"] == 0);
  }
}

TEST_CASE("A message is served up to each limit, and refused under its id past it") {
  const auto long_text = [](std::size_t over) {
    return '"' + std::string(limits::message_bytes + over - (ping_with("\"\"").size() - 1), 'x') + '"';
  };
  const auto deep = [](std::size_t over) {
    return std::string(limits::message_depth - 2 + over, '[') +
           std::string(limits::message_depth - 2 + over, ']');
  };
  const auto wide = [](std::size_t over) {
    return Json(std::vector<int>(limits::message_values - 5 + over)).dump();
  };
  const std::map<std::string, std::function<std::string(std::size_t)>> makers{
      {"8 MiB", long_text}, {"128 deep", deep}, {"100000 values", wide}};
  FakeClient client;
  for (const auto& [limit, make] : makers) {
    client.feed(ping_with(make(0)));
    CHECK(client.take().contains("result"));
    client.feed(ping_with(make(1)));
    Json reply = client.take();
    CHECK(reply["id"] == 7);
    CHECK(reply["error"]["code"] == -32600);
    CHECK_THAT(reply["error"]["message"], mentions(limit));
  }
}

TEST_CASE("A request with a value that can't be parsed is refused under its id, without being quoted") {
  FakeClient client;
  client.feed(
      ping_with(GENERATE(as<std::string>(), R"("hunter2\ud800")", "\"hunter2\xff\"", "hunter2", "1e999")));
  Json reply = client.take();
  CHECK(reply["id"] == 7);
  CHECK(reply["error"]["code"] == -32700);
  CHECK_THAT(reply.dump(), !mentions("hunter2"));
}

TEST_CASE("A NUL byte does not end a message early") {
  FakeClient client;
  client.feed(R"({"jsonrpc":"2.0","id":1,"method":"ping"})" + std::string(1, '\0') + "more\n");
  CHECK(client.take()["error"]["code"] == -32700);
}

TEST_CASE("A bad envelope is an invalid request, with its id only if that is readable") {
  const auto [line, id] =
      GENERATE(table<std::string, Json>({{"42", nullptr},
                                         {"{}", nullptr},
                                         {R"({"id":3,"method":"ping"})", 3},
                                         {R"({"jsonrpc":"2.0","id":"a"})", "a"},
                                         {R"({"jsonrpc":"2.0","id":4,"method":5})", 4},
                                         {R"({"jsonrpc":"2.0","id":null,"method":"ping"})", nullptr},
                                         {R"({"jsonrpc":"2.0","id":1.5,"method":"ping"})", nullptr}}));
  FakeClient client;
  client.feed(line + "\n");
  Json reply = client.take();
  CHECK(reply.contains("id") == !id.is_null());
  CHECK(reply["id"] == id);
  CHECK(reply["error"]["code"] == -32600);
}

TEST_CASE("Notifications and stray responses get no answer") {
  FakeClient client;
  client.speak("2025-11-25");
  client.notify("no/such");
  client.notify("notifications/cancelled", Json::array());
  client.notify("tools/call", {{"name", "hold"}});
  client.respond({{"id", 99}}, Json::object());
  CHECK(client.sent.empty());
  CHECK(client.held.empty());
}

TEST_CASE("A batch is answered as one array once its last call is") {
  FakeClient client;
  client.speak("2025-03-26");
  client.feed(R"([{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"hold"}}, 5,)"
              R"({"jsonrpc":"2.0","id":"b","method":"tools/call","params":{"name":"hold"}},)"
              R"({"jsonrpc":"2.0","method":"no/such"}, {"jsonrpc":"2.0","id":"c","method":"ping"}])"
              "\n");
  client.held.at(0).reply("done", {});
  CHECK(client.sent.empty());
  client.notify("notifications/cancelled", {{"requestId", "b"}});
  Json replies = client.take();
  REQUIRE(replies.size() == 3);
  CHECK(replies[0]["error"]["code"] == -32600);
  CHECK(replies[1]["id"] == "c");
  CHECK(replies[2]["id"] == "a");

  client.feed("[{\"jsonrpc\":\"2.0\",\"method\":\"no/such\"}]\n");
  CHECK(client.sent.empty());
  client.feed("[]\n");
  CHECK(client.take()["error"]["code"] == -32600);
  client.write(std::vector<int>(limits::batch_messages + 1));
  CHECK(client.take()["error"]["code"] == -32600);
}

TEST_CASE("Other revisions have no batches") {
  FakeClient client;
  client.speak(GENERATE("2024-11-05", "2025-06-18", "2025-11-25", "2026-07-28"));
  client.feed("[{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}]\n");
  CHECK(client.take()["error"]["code"] == -32600);
}

TEST_CASE("Replies are valid UTF-8, and never longer than clients take") {
  FakeClient client;
  client.speak("2025-11-25");
  client.begin("hold");
  client.held.at(0).reply("a\xff\xed\xa0\x80z", {{"path", "\xc3"}});
  CHECK(client.take()["result"]["structuredContent"]["path"] == "\uFFFD");

  const int id = client.begin("hold");
  client.held.at(1).reply(std::string(limits::reply_bytes, 'x'), {});
  Json reply = client.take();
  CHECK(reply["id"] == id);
  CHECK(reply["error"]["code"] == -32603);
}

}  // namespace mcp::test

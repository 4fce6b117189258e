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
    Rig rig;
    rig.feed(input.substr(0, cut));
    rig.feed(input.substr(cut));
    rig.end_input();
    REQUIRE(rig.sent.size() == 4);
    CHECK(rig.take() == Json{{"jsonrpc", "2.0"}, {"id", 7}, {"result", Json::object()}});
    CHECK(rig.take()["error"]["code"] == -32700);
    CHECK(rig.take()["id"] == "é");
    CHECK(rig.take()["id"] == 0);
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
  Rig rig;
  for (const auto& [limit, make] : makers) {
    rig.feed(ping_with(make(0)));
    CHECK(rig.take().contains("result"));
    rig.feed(ping_with(make(1)));
    Json reply = rig.take();
    CHECK(reply["id"] == 7);
    CHECK(reply["error"]["code"] == -32600);
    CHECK_THAT(reply["error"]["message"], mentions(limit));
  }
}

TEST_CASE("A request with a value that can't be parsed is refused under its id, without being quoted") {
  Rig rig;
  rig.feed(
      ping_with(GENERATE(as<std::string>(), R"("hunter2\ud800")", "\"hunter2\xff\"", "hunter2", "1e999")));
  Json reply = rig.take();
  CHECK(reply["id"] == 7);
  CHECK(reply["error"]["code"] == -32700);
  CHECK_THAT(reply.dump(), !mentions("hunter2"));
}

TEST_CASE("A NUL byte does not end a message early") {
  Rig rig;
  rig.feed(R"({"jsonrpc":"2.0","id":1,"method":"ping"})" + std::string(1, '\0') + "more\n");
  CHECK(rig.take()["error"]["code"] == -32700);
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
  Rig rig;
  rig.feed(line + "\n");
  Json reply = rig.take();
  CHECK(reply.contains("id") == !id.is_null());
  CHECK(reply["id"] == id);
  CHECK(reply["error"]["code"] == -32600);
}

TEST_CASE("Notifications and stray responses get no answer") {
  Rig rig;
  rig.speak("2025-11-25");
  rig.notify("no/such");
  rig.notify("notifications/cancelled", Json::array());
  rig.notify("tools/call", {{"name", "hold"}});
  rig.respond({{"id", 99}}, Json::object());
  CHECK(rig.sent.empty());
  CHECK(rig.held.empty());
}

TEST_CASE("A batch is answered as one array once its last call is") {
  Rig rig;
  rig.speak("2025-03-26");
  rig.feed(R"([{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"hold"}}, 5,)"
           R"({"jsonrpc":"2.0","id":"b","method":"tools/call","params":{"name":"hold"}},)"
           R"({"jsonrpc":"2.0","method":"no/such"}, {"jsonrpc":"2.0","id":"c","method":"ping"}])"
           "\n");
  rig.held.at(0).reply("done", {});
  CHECK(rig.sent.empty());
  rig.notify("notifications/cancelled", {{"requestId", "b"}});
  Json replies = rig.take();
  REQUIRE(replies.size() == 3);
  CHECK(replies[0]["error"]["code"] == -32600);
  CHECK(replies[1]["id"] == "c");
  CHECK(replies[2]["id"] == "a");

  rig.feed("[{\"jsonrpc\":\"2.0\",\"method\":\"no/such\"}]\n");
  CHECK(rig.sent.empty());
  rig.feed("[]\n");
  CHECK(rig.take()["error"]["code"] == -32600);
  rig.write(std::vector<int>(limits::batch_messages + 1));
  CHECK(rig.take()["error"]["code"] == -32600);
}

TEST_CASE("Other revisions have no batches") {
  Rig rig;
  rig.speak(GENERATE("2024-11-05", "2025-06-18", "2025-11-25", "2026-07-28"));
  rig.feed("[{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}]\n");
  CHECK(rig.take()["error"]["code"] == -32600);
}

TEST_CASE("Replies are valid UTF-8, and never longer than clients take") {
  Rig rig;
  rig.speak("2025-11-25");
  rig.begin("hold");
  rig.held.at(0).reply("a\xff\xed\xa0\x80z", {{"path", "\xc3"}});
  CHECK(rig.take()["result"]["structuredContent"]["path"] == "\uFFFD");

  const int id = rig.begin("hold");
  rig.held.at(1).reply(std::string(limits::reply_bytes, 'x'), {});
  Json reply = rig.take();
  CHECK(reply["id"] == id);
  CHECK(reply["error"]["code"] == -32603);
}

}  // namespace mcp::test

// What the file tools make of files as people save them. shells/files.cpp has each kind of shell, and
// machines/file_faults.cpp the faults.

#include <random>

#include "base/base64.hpp"
#include "base/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using harness::has;
using harness::Json;
using harness::says;

/// A server, and one file in its workspace.
class FileFixture : public harness::Fixture {
 public:
  explicit FileFixture(std::vector<std::string> flags = {}, guide::ClientOptions options = {})
      : server(start(std::move(flags), std::move(options))) {}

  void save(std::string_view bytes) const { harness::write_file(work / "file", bytes); }
  [[nodiscard]] std::string saved() const { return harness::read_file(work / "file"); }
  Json call(const std::string& tool, Json arguments = Json::object()) {
    arguments["path"] = "file";
    return server.call(tool + "_file", std::move(arguments));
  }
  std::string refused(const std::string& tool, Json arguments = Json::object()) {
    arguments["path"] = "file";
    return server.refused(tool + "_file", std::move(arguments));
  }

  harness::Client& server;
};

}  // namespace

TEST_CASE("Pages of a file add up to all of it") {
  FileFixture t;
  std::string text;
  for (int line = 0; line < 9000; ++line) text += std::string(line % 40, 'x') + "é\r\n";
  t.save(text);
  std::string read;
  for (Json next = 1; !next.is_null();) {
    const Json page = has(t.call("read", {{"fromLine", next}}), {{"totalLines", 9000}});
    CHECK(page["content"].get<std::string>().ends_with('\n'));
    read += page["content"].get<std::string>();
    next = page.value("nextLine", Json());
    if (!next.is_null()) says(t.server.text(), {"fromLine " + next.dump()});
  }
  CHECK((read == text));
  has(t.call("read", {{"fromLine", 9001}}), {{"content", ""}, {"totalLines", 9000}});
}

TEST_CASE("Of one huge line a read gives the start, and an edit changes the middle") {
  FileFixture t;
  const std::string half(3'000'000, 'a');
  t.save(half + "needle" + half + "\nnext\n");
  const Json start =
      has(t.call("read", {{"maxOutputChars", 10}}), {{"content", "aaaaaaaaaa"}, {"nextLine", 2}});
  says(start["notes"], {"only its start"});
  has(t.call("read", {{"fromLine", 2}}), {{"content", "next\n"}, {"totalLines", 2}});
  t.call("edit", {{"old", "aneedlea"}, {"new", "-"}});
  CHECK((t.saved() == half.substr(1) + '-' + half.substr(1) + "\nnext\n"));
}

TEST_CASE("An edit changes no other byte, and takes newlines as the file has them") {
  const auto [before, old, replacement, after] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"a\r\nb\r\nc", "a\nb", "x\ny", "x\r\ny\r\nc"},
          {"a\r\nb\r\n", "a\r\nb", "x\r\ny", "x\r\ny\r\n"},
          {"a\r\nb\r\n", "b", "x\ny", "a\r\nx\r\ny\r\n"},
          {"a\r\nb\r\n", "\nb", "", "a\r\n"},
          {"a\r\nb\nc\r\nd\r\n", "b\nc", "x\ny", "a\r\nx\ny\r\nd\r\n"},
          {"a\nb\r\nc\nd\n", "b\nc", "x\ny", "a\nx\r\ny\nd\n"},
          {"a\nb\n", "b", "x\r\ny", "a\nx\r\ny\n"},
          {"\xEF\xBB\xBFkey\n", "key", "$& \\1", "\xEF\xBB\xBF$& \\1\n"},
          {"caf\xE9 \0 one"s, "one", "two", "caf\xE9 \0 two"s},
          {"all", "all", "", ""},
      }));
  CAPTURE(before, old);
  FileFixture t;
  t.save(before);
  t.call("edit", {{"old", old}, {"new", replacement}});
  CHECK(t.saved() == after);
}

TEST_CASE("An edit that could mean two places is refused with their number") {
  FileFixture t;
  t.save("}\n}\n}\n a\r\nb a\nb caf\xE9");
  says(t.refused("edit", {{"old", "}"}, {"new", ""}}), {"3 times", "all"});
  says(t.refused("edit", {{"old", "}\n}"}, {"new", ""}}), {"2 times"});
  says(t.refused("edit", {{"old", "a\nb"}, {"new", ""}}), {"2 times"});
  says(t.refused("edit", {{"old", "a\nb"}, {"new", ""}, {"all", true}}), {"CRLF"});
  says(t.refused("edit", {{"old", "café"}, {"new", ""}}), {"0 times", "encoding"});
  says(t.refused("edit", {{"old", ""}, {"new", "x"}}), {"old", "empty"});
  CHECK(t.saved() == "}\n}\n}\n a\r\nb a\nb caf\xE9");
}

TEST_CASE("Replacing all gives what a plain replacement does, across windows too") {
  FileFixture t;
  std::mt19937 random(1);
  for (const auto& [size, old, replacement] :
       {std::tuple{2'500'000, "aab", "<>"s}, {2'500'000, "a", ""s}, {300, "ab", std::string(50'000, 'x')}}) {
    std::string text;
    for (int count = 0; count < size; ++count) text += "aab"[random() % 3];
    t.save(text);
    t.call("edit", {{"old", old}, {"new", replacement}, {"all", true}});
    CHECK((t.saved() == base::replace_all(text, old, replacement)));
  }
}

TEST_CASE("A long text replaces a few short ones that lie far apart") {
  FileFixture t;
  const std::string between(1'500'000, 'x');
  const std::string replacement(700'000, 'y');
  t.save("@@@" + between + '@');
  has(t.call("edit", {{"old", "@"}, {"new", replacement}, {"all", true}}), {{"replacements", 4}});
  CHECK((t.saved() == replacement + replacement + replacement + between + replacement));
}

TEST_CASE("A file in another encoding needs its name, and stays in it") {
  const auto [encoding, before, after] = GENERATE(table<std::string, std::string, std::string>({
      {"latin-1", "x\r\n\xE9\r\n", "x\r\n\xFC\r\n"},
      {"UTF-16", "\xFF\xFEx\0\r\0\n\0\xE9\0\r\0\n\0"s, "\xFF\xFEx\0\r\0\n\0\xFC\0\r\0\n\0"s},
      {"UTF-16", "\xFE\xFF\0x\0\r\0\n\0\xE9\0\r\0\n"s, "\xFE\xFF\0x\0\r\0\n\0\xFC\0\r\0\n"s},
      {"UTF-16LE", "x\0\r\0\n\0\xE9\0\r\0\n\0"s, "x\0\r\0\n\0\xFC\0\r\0\n\0"s},
  }));
  CAPTURE(encoding, before);
  FileFixture t;
  t.save(before);
  says(t.refused("read"), {"not valid UTF-8", "encoding", "copy_file"});
  says(t.refused("write", {{"content", "lost"}}), {"not valid UTF-8", "encoding", "copy_file"});
  has(t.call("read", {{"encoding", encoding}, {"fromLine", 2}}), {{"content", "é\r\n"}, {"totalLines", 2}});
  t.call("edit", {{"encoding", encoding}, {"old", "\né"}, {"new", "\nü"}});
  CHECK(t.saved() == after);
  t.call("write", {{"encoding", encoding}, {"content", "x\r\né\r\n"}});
  CHECK(t.saved() == before);
}

TEST_CASE("No character is dropped or replaced to suit an encoding") {
  FileFixture t;
  t.save("old");
  says(t.refused("write", {{"content", "5 €"}, {"encoding", "latin1"}}), {"latin1", "lacks"});
  says(t.refused("edit", {{"old", "old"}, {"new", "€"}, {"encoding", "latin1"}}), {"latin1", "lacks"});
  says(t.refused("write", {{"content", "€"}, {"encoding", "ASCII//TRANSLIT"}}), {"not known"});
  CHECK(t.saved() == "old");
}

TEST_CASE("A file over a limit is refused at once, but its lines can be read") {
  FileFixture t;
  t.save("first\n");
  fs::resize_file(t.work / "file", (256 << 20) + 1);
  says(t.refused("edit", {{"old", "first"}, {"new", "x"}}), {"256 MiB"});
  says(t.refused("write", {{"content", "x"}}), {"256 MiB"});
  has(t.call("read", {{"maxLines", 1}}), {{"content", "first\n"}, {"totalLines", 2}});
  t.save(std::string(1000, 'a'));
  says(t.refused("edit", {{"old", "a"}, {"new", std::string(300'000, 'b')}, {"all", true}}), {"256 MiB"});
  t.save("\xFF\xD8\xFF" + std::string(5 << 20, 'x'));
  says(t.refused("read"), {"5 MiB", "copy_file"});
}

TEST_CASE("An image comes as one, whatever its name") {
  const auto [start, type] = GENERATE(table<std::string, std::string>({{"\x89PNG\r\n\x1a\n", "image/png"},
                                                                       {"\xFF\xD8\xFF\xE0", "image/jpeg"},
                                                                       {"GIF87a", "image/gif"},
                                                                       {"RIFF1234WEBP", "image/webp"}}));
  FileFixture t;
  const std::string bytes = start + std::string(200'000, '\xEE');
  t.save(bytes);
  const Json result =
      t.server.result("tools/call", {{"name", "read_file"}, {"arguments", {{"path", "file"}}}});
  has(result["content"][1], {{"type", "image"}, {"mimeType", type}, {"data", base::base64_encoded(bytes)}});
  has(result["structuredContent"], {{"mimeType", type}, {"bytes", bytes.size()}});
}

TEST_CASE("A write keeps the mode and both kinds of link, and a new file follows the umask") {
  FileFixture t;
  t.server.run(
      "umask 027; echo old >real; chmod 751 real; mkdir links; ln -s ../real links/one; ln -s links/one "
      "file");
  t.call("write", {{"content", "new\n"}});
  t.server.run("ln real hard; ln -s made dangling");
  t.call("edit", {{"old", "new\n"}, {"new", "n\n"}});
  t.server.call("write_file", {{"path", "dangling"}, {"content", ""}});
  has(t.server.run("cat hard; stat -c '%F %a %h' file real made; ls -A | wc -l"),
      {{"output", "n\nsymbolic link 777 1\nregular file 751 2\nregular empty file 640 1\n6\n"}});
}

TEST_CASE("Edits that are sent together all take effect") {
  FileFixture t;
  t.save("0 1 2 3 4 5");
  std::vector<int> calls;
  for (const char* digit : {"0", "1", "2", "3", "4", "5"})
    calls.push_back(t.server.begin("edit_file", {{"path", "file"}, {"old", digit}, {"new", "x"}}));
  for (const int call : calls) t.server.finish(call);
  CHECK(t.saved() == "x x x x x x");
}

TEST_CASE("What a job prints during a read stays its own command's") {
  FileFixture t;
  const std::string text(900'000, 'x');
  t.save(text);
  t.server.run(
      "(for ((n = 1; ; ++n)); do printf '\\033[1m%d\\n' $n; [ -e stop ] && break; done; echo $n done) &");
  has(t.call("read", {{"maxOutputChars", 1'000'000}}), {{"content", text}});
  harness::write_file(t.work / "stop", "");
  t.server.read({{"waitFor", "done"}, {"shellId", ""}});
  const Json last = t.server.read({{"commandId", 1}, {"fromLine", -1}});
  CHECK(last["output"] == std::to_string(last["totalLines"].get<int>() - 1) + " done\n");
}

TEST_CASE("A file's secrets are redacted in any window, and go back through an edit or a write") {
  FileFixture t;
  const std::string material = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n";
  const std::string text = "DB_PASSWORD=Harbour-lights-91\r\n-----BEGIN PRIVATE KEY-----\n" + material +
                           material + "-----END PRIVATE KEY-----\nport=1\n";
  t.save(text);
  for (const int line : {1, 4}) {
    const std::string shown = t.call("read", {{"fromLine", line}}).dump() + t.server.text();
    CHECK(shown.find("Harbour") == std::string::npos);
    CHECK(shown.find("MIIE") == std::string::npos);
  }
  const std::string shown = t.call("read")["content"];
  t.call("write", {{"content", shown}});
  CHECK(t.saved() == text);
  t.call("edit", {{"old", "=[redacted DB_PASSWORD]"}, {"new", "='[redacted DB_PASSWORD]'"}});
  CHECK(t.saved().starts_with("DB_PASSWORD='Harbour-lights-91'\r\n"));
}

TEST_CASE("With --confirm always, the person is asked before a file is changed, and not before it is read") {
  FileFixture t({"--confirm", "always"}, {.capabilities = {{"elicitation", Json::object()}}});
  t.save("old");
  std::vector<std::string> questions;
  bool approves = false;
  t.server.respond_to("elicitation/create", [&](const Json& params) {
    questions.push_back(params["message"]);
    return approves ? guide::approval(params) : Json{{"action", "decline"}};
  });
  t.call("read");
  says(t.refused("write", {{"content", "whole"}}), {"declined"});
  says(t.refused("edit", {{"old", "old"}, {"new", "new"}}), {"declined"});
  says(t.server.refused("copy_file", {{"from", "file"}, {"to", "copy"}}), {"declined"});
  CHECK(t.saved() == "old");
  REQUIRE(questions.size() == 3);
  says(questions[0], {"write_file file", "whole", t.work.string()});
  says(questions[1], {"- old", "+ new"});
  approves = true;
  t.call("edit", {{"old", "old"}, {"new", "new"}});
  CHECK(t.saved() == "new");
}

TEST_CASE("With --brief, a read is its text and one line") {
  FileFixture t({"--brief"});
  t.server.invoke("execute_shell_command", {{"command", "printf 'a\\nb' >file"}});
  CHECK(t.server.invoke("read_file", {{"path", "file"}}).text == "a\nb\n[2 lines, no last newline]");
}

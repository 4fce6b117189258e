#include <boost/algorithm/string/replace.hpp>
#include <re2/re2.h>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"
#include "tests/e2e/replay/asciicast.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace {

using namespace harness;
namespace fs = std::filesystem;

fs::path recorded(const std::string& name) {
  return fs::path(RECORDINGS_DIR) / name;
}

std::vector<fs::path> files_in(const fs::path& folder, const std::string& extension) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder))
    if (entry.path().extension() == extension) files.push_back(entry.path());
  return files;
}

/// Text, then named keys: `plums<Escape>`.
Json input_arguments(std::string text) {
  static const RE2 final_key(R"(((?s:.*))<([A-Za-z0-9+]+)>)");
  std::vector<std::string> keys;
  for (std::string before, key; RE2::FullMatch(text, final_key, &before, &key); text = before)
    keys.insert(keys.begin(), key);
  Json arguments = {{"shellId", "shell-1"}, {"includeNewline", false}};
  if (!text.empty()) arguments["input"] = text;
  if (!keys.empty()) arguments["keys"] = keys;
  return arguments;
}

/// Replays a recording in a shell of its size, acts out the sidecar's lines, and returns the last result.
Json act_out(const fs::path& cast, const std::vector<std::string>& sidecar) {
  const auto recording = replay::read_recording(cast);
  Fixture t;
  t.environment["REPLAY"] = built("replay");
  t.environment["CAST"] = cast;
  auto& server = t.start();
  server.call("create_shell", {{"cols", recording.cols}, {"rows", recording.rows}});
  Json result = server.run(R"("$REPLAY" "$CAST")", {{"shellId", "shell-1"}, {"interactive", true}});

  for (const auto& line : sidecar) {
    if (base::trim(line).empty() || line.starts_with('#')) continue;
    const auto tab = line.find('\t');
    const std::string role = base::lower_case(line.substr(0, tab));
    const std::string text = boost::replace_all_copy(line.substr(tab + 1), "\\n", "\n");
    const std::string seen = result.value("screen", "") + "\n" + result.value("output", "");
    INFO(cast << ": " << line << "\nafter " << guide::brief(result, 4000));
    REQUIRE((tab != std::string::npos && !text.empty()));
    if (role == "agent") {
      CHECK_THAT(seen, mentions(text));
    } else if (role == "absent") {
      CHECK_THAT(seen, !mentions(text));
    } else {
      REQUIRE(role == "user");
      has(result, {{"status", "waiting-for-input"}});
      result = server.call("send_input_to_shell", input_arguments(text));
    }
  }
  return result;
}

}  // namespace

TEST_CASE("each recording reads back as its sidecar says") {
  const auto casts = files_in(RECORDINGS_DIR, ".cast");
  REQUIRE(casts.size() >= 3);
  for (const auto& cast : casts) {
    INFO(cast);
    has(act_out(cast, guide::read_lines(fs::path(cast).replace_extension(".tsv"))),
        {{"status", "completed"}, {"exitCode", 0}});
  }
}

TEST_CASE("the replayer fails a wrong keystroke") {
  const Json wrong_key = has(act_out(recorded("vim.cast"), {"user\t<Up>"}), {{"exitCode", 1}});
  says(wrong_key["output"], {"vim.cast:13", R"(expected "\u001bOB", got "\u001bOA")"});

  const Json wrong_text =
      has(act_out(recorded("create-vite.cast"), {"user\torch", "user\tid"}), {{"exitCode", 1}});
  says(wrong_text["output"], {R"(expected "orchard\r", got "orchid")"});
}

TEST_CASE("what the server records serves as a recording") {
  Fixture t;
  auto& server = t.start({"--record", t.home / "casts"});
  server.run("printf 'Colour: '; read colour; echo \"painted $colour\"");
  has(server.send("teal"), {{"exitCode", 0}});
  server.call("close_shell", {{"shellId", "shell-1"}});

  const auto casts = files_in(t.home / "casts", ".cast");
  REQUIRE(casts.size() == 1);
  has(act_out(casts[0], {"agent\tColour:", "user\tteal<Enter>", "agent\tpainted teal"}), {{"exitCode", 0}});
  has(act_out(casts[0], {"user\tmauve<Enter>"}), {{"exitCode", 1}});
  const Json surplus = has(act_out(casts[0], {"user\tteal\rmore"}), {{"exitCode", 1}});
  says(surplus["output"], {"past the recording's end"});
}

TEST_CASE("a recording of release 0.2.0 still replays") {
  has(act_out(RELEASED_DIR "/0.2.0/question.cast",
              {"agent\tColour:", "user\tteal<Enter>", "agent\tpainted teal"}),
      {{"exitCode", 0}});
}

TEST_CASE("a damaged recording is refused with its line") {
  const Fixture t;
  const auto cast = t.work / "cut.cast";
  write_file(cast, "{\"version\": 2, \"width\": 80, \"height\": 24}\n[0.1, \"o\", \"a\"]\n[0.2, \"o\"");
  CHECK_THROWS_WITH(replay::read_recording(cast), mentions("cut.cast:3"));
  write_file(cast, R"({"version": 3, "term": {"cols": 80, "rows": 24}})");
  CHECK_THROWS_WITH(replay::read_recording(cast), mentions("asciicast v2"));
}

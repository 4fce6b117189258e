// Redaction with real shells. How secrets are found in bytes is tested under
// tests/unit/shell_registry/secrets/.

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {
namespace {

constexpr const char* deploy_token = "made-up-value-1234";

/// A server that has DEPLOY_TOKEN, and writes all that it can.
struct Redacting : Fixture {
  explicit Redacting(std::vector<std::string> flags = {}, guide::ClientOptions options = {})
      : client(start_with_token(std::move(flags), std::move(options))) {}

  Client& start_with_token(std::vector<std::string> flags, guide::ClientOptions options) {
    environment["DEPLOY_TOKEN"] = deploy_token;
    flags.insert(flags.end(), {"--record", root / "casts", "--log-level", "trace"});
    return start(std::move(flags), std::move(options));
  }

  /// Checks that the text is in no message, and not in the log or a recording.
  void check_absent(const std::string& text) {
    std::string all = Json(client.received()).dump() + client.process().errors();
    for (const auto& cast : std::filesystem::directory_iterator(root / "casts")) all += read_file(cast);
    CHECK_THAT(all, mentions("[redacted ") && !mentions(text));
  }

  Client& client;
};

}  // namespace

TEST_CASE("A secret reaches no result, output file, screen, log or recording") {
  Redacting t;
  const Json arguments{{"tty", GENERATE(true, false)}};
  has(t.client.run("printf %s ${DEPLOY_TOKEN:0:9}; sleep 0.1; echo ${DEPLOY_TOKEN:9} ${#DEPLOY_TOKEN}",
                   arguments),
      {{"output", "[redacted DEPLOY_TOKEN] 18\n"}});
  const Json flood =
      t.client.run("seq 9000; env | grep --color=always value; seq 9000; printf made", arguments);
  CHECK_THAT(read_file(flood["outputFile"].get<std::string>()),
             mentions("9000\nDEPLOY_TOKEN=[redacted DEPLOY_TOKEN]\n1\n") && mentions("9000\nmade"));
  t.client.run("echo $DEPLOY_TOKEN", arguments);
  says(t.client.read({{"screen", true}})["screen"], {"[redacted DEPLOY_TOKEN]"});
  t.check_absent("value-1234");
}

TEST_CASE("A secret in a command's text, in typed input or in a directory is redacted, and still works") {
  Redacting t;
  t.client.run("export NEW_KEY=another-one-5678; read -r a; [[ $a = " + std::string(deploy_token) +
               " ]] && echo same $NEW_KEY");
  says(t.client.shells()["shell-1"]["command"], {"NEW_KEY=[redacted NEW_KEY]"});
  says(t.client.refused("execute_shell_command", {{"shellId", "shell-1"}, {"command", "ls"}}), {"busy"});
  says(t.client.send(deploy_token)["output"], {"same [redacted NEW_KEY]"});
  says(t.client.run("mkdir $DEPLOY_TOKEN; cd $DEPLOY_TOKEN")["cwd"], {"[redacted DEPLOY_TOKEN]"});
  t.check_absent(deploy_token);
  t.check_absent("another-one");
}

TEST_CASE("A progress line has no part of a secret") {
  Redacting t;
  t.client.post("tools/call",
                {{"name", "execute_shell_command"},
                 {"arguments", {{"command", "printf '%s %s' $DEPLOY_TOKEN ${DEPLOY_TOKEN:0:12}; sleep 9"}}},
                 {"_meta", {{"progressToken", 1}}}});
  says(t.client.asked("notifications/progress")["params"]["message"], {"[redacted DEPLOY_TOKEN]"});
  t.check_absent("made-up");
}

TEST_CASE("Secrets are learnt from env, start-up files and hooks, and hold in every shell") {
  Redacting t;
  write_file(
      t.home / ".bashrc",
      "rc_password=from-the-rc-file\nPROMPT_COMMAND='[[ -e on ]] && export HOOK_TOKEN=from-the-hook'\n");
  t.client.call("create_shell", {{"env", {"GIVEN_SECRET=from-the-call"}}});
  t.client.run("touch on");
  has(t.client.run("echo $rc_password $HOOK_TOKEN; printf 'from-the-%s\\n' call"),
      {{"output", "[redacted rc_password] [redacted HOOK_TOKEN]\n[redacted GIVEN_SECRET]\n"}});
}

TEST_CASE("Each kind of shell gives up a variable that a command has set, whatever its characters") {
  const char* tools = std::getenv("SR_TEST_TOOLS");
  const std::string folder = tools != nullptr ? tools : "$SR_TEST_TOOLS";
  const std::string bourne = "export A_TOKEN=\"$(cat a)\" B_TOKEN=\"$(cat b)\" C_TOKEN=\"$(cat c)\"";
  const std::string fish =
      "set -gx A_TOKEN (cat a); set -gx B_TOKEN (cat b | string collect); set -gx C_TOKEN (cat c)";
  const auto [program, setting] = GENERATE_COPY(table<std::string, std::string>(
      {{"/bin/bash", bourne},
       {"/usr/bin/zsh", bourne},
       {"/bin/dash", bourne},
       {"/usr/bin/fish", fish},
       {folder + "/fish", fish},
       {folder + "/pwsh", "$env:A_TOKEN = cat a; $env:B_TOKEN = Get-Content -Raw b; $env:C_TOKEN = cat c"}}));
  CAPTURE(program);
  if (!std::filesystem::exists(program)) return skip(program + " is not installed");
  Redacting t({"--no-rc", "--shell", program});
  write_file(t.work / "a", "it's \"$a\" `b` \\n 100% é\n");
  write_file(t.work / "b", "two\tlines\nof it's\n");
  write_file(t.work / "c", "a back\\\\slash\n");
  t.client.run(setting);
  has(t.client.run("cat a b c"),
      {{"output", "[redacted A_TOKEN]\n[redacted B_TOKEN]\n[redacted C_TOKEN]\n"}});
}

TEST_CASE("An inner shell's secrets are learnt too") {
  const std::string launcher =
      std::string("INNER_TOKEN=$(cat a) script /dev/null -qc ") + GENERATE("'bash --norc'", "sh");
  Redacting t;
  write_file(t.work / "a", "from-the-launcher");
  write_file(t.work / "b", "from-a-command");
  const bool via = GENERATE(true, false);
  CAPTURE(launcher, via);
  if (via) t.client.call("create_shell", {{"via", launcher}});
  if (!via) t.client.run(launcher);
  const Json there{{"shellId", "shell-1"}, {"inside", !via}};
  t.client.run("export LATER_TOKEN=$(cat b)", there);
  has(t.client.run("cat a b; printf made", there),
      {{"output", "[redacted INNER_TOKEN][redacted LATER_TOKEN]made"}});
}

TEST_CASE("A secret is redacted wherever a line editor wraps it") {
  const std::string editor = GENERATE("PS1='$ ' bash --norc", "PS1='$ ' zsh -f");
  CAPTURE(editor);
  Redacting t;
  t.client.call("create_shell", {{"cols", 30}});
  has(t.client.run(editor, {{"shellId", "shell-1"}}), {{"status", "waiting-for-input"}});
  for (std::size_t padding = 8; padding < 26; ++padding)
    t.client.send(": " + std::string(padding, 'x') + deploy_token, {{"waitFor", "^\\$ $"}});
  t.check_absent("made-up-");
  t.check_absent("lue-1234");
}

TEST_CASE("In a session, each client's secrets are kept from all") {
  Redacting t({"--session", "a", "--linger", "0"});
  t.client.call("create_shell");
  t.environment["OTHER_TOKEN"] = "from-another-client";
  auto& other = t.start_with_token({"--session", "a", "--linger", "0"}, {});
  other.run("mkdir $OTHER_TOKEN");
  const Json result = t.client.run("ls; cd from*", {{"shellId", "shell-1"}});
  has(result, {{"output", "[redacted OTHER_TOKEN]\n"}, {"cwd", t.work / "[redacted OTHER_TOKEN]"}});
  CHECK(guide::run_program(t.server({"stop", "a"})).status == 0);
}

TEST_CASE("An approval masks a secret, but no command that has been made one") {
  Redacting t({"--confirm", "always"}, {.capabilities = {{"elicitation", Json::object()}}});
  t.client.begin("execute_shell_command",
                 {{"command", "A_TOKEN='touch a-file'; touch a-file " + std::string(deploy_token)}});
  says(t.client.asked("elicitation/create")["params"]["message"], {"; touch a-file [redacted DEPLOY_TOKEN]"});
}

TEST_CASE("With --no-redact nothing is replaced, unless --redact overrules it") {
  Fixture t;
  t.environment["DEPLOY_TOKEN"] = deploy_token;
  has(t.start({"--no-redact"}).run("echo $DEPLOY_TOKEN '[redacted DEPLOY_TOKEN]'"),
      {{"output", std::string(deploy_token) + " [redacted DEPLOY_TOKEN]\n"}, {"notes", nullptr}});
  t.environment["SHELL_REGISTRY_NO_REDACT"] = "1";
  says(t.start().run("echo $DEPLOY_TOKEN")["output"], {deploy_token});
  has(t.start({"--redact"}).run("echo $DEPLOY_TOKEN"), {{"output", "[redacted DEPLOY_TOKEN]\n"}});
}

TEST_CASE("A secret that a command sets and prints is in none of its results") {
  const std::string bourne = "export A_TOKEN=$(cat a); echo $A_TOKEN";
  const auto [opening, command] =
      GENERATE_COPY(table<Json, std::string>({{{{"shell", "bash"}}, bourne},
                                              {{{"shell", "bash"}}, "A_TOKEN=$(<a); echo $A_TOKEN; exit"},
                                              {{{"shell", "zsh"}}, bourne},
                                              {{{"shell", "sh"}}, bourne},
                                              {{{"shell", "fish"}}, "set -gx A_TOKEN (cat a); echo $A_TOKEN"},
                                              {{{"via", "script /dev/null -qc 'bash --norc'"}}, bourne},
                                              {{{"via", "script /dev/null -qc sh"}}, bourne}}));
  CAPTURE(opening, command);
  Redacting t;
  write_file(t.work / "a", "set-and-printed");
  t.client.call("create_shell", opening);
  has(t.client.run(command, {{"shellId", "shell-1"}}), {{"output", "[redacted A_TOKEN]\n"}});
  t.client.read({{"fromLine", 1}});
  t.client.result("resources/read", {{"uri", "shell://shell-1/commands/1/output"}});
  CHECK_THAT(Json(t.client.received()).dump(), !mentions("set-and-printed"));
}

TEST_CASE("A secret among very many variables is learnt before its command's result") {
  Redacting t;
  write_file(t.work / "a", "set-and-printed");
  has(t.client.run("printf -v large %02000000d 0; A_TOKEN=$(<a); echo $A_TOKEN"),
      {{"output", "[redacted A_TOKEN]\n"}});
}

TEST_CASE("A secret that was shown with its name is then found without it") {
  Redacting t;
  write_file(t.work / "app.yml", "password: Harbour-91\n");
  has(t.client.run("cat app.yml"), {{"output", "password: [redacted password]\n"}});
  has(t.client.run("cut -c 11- app.yml"), {{"output", "[redacted password]\n"}});
  t.check_absent("Harbour");
}

TEST_CASE("A file that is read and written back is unchanged") {
  const std::string key_line = "MC4CAQAwBQYDK2VwBCIEIMadeUp0MadeUp1MadeUp2MadeUp3MadeUp4MadeUp5a";
  const std::string line_end = GENERATE("\n", "\r\n");
  const std::string text = base::replace_all(
      "A_TOKEN=made-up-value-1234\nDB_PASSWORD='pa$$`w0rd\\\"!'\nDB_PASSWORD=other-one-91\nurl: "
      "https://sam:s3cr3t@host\n"
      "-----BEGIN PRIVATE KEY-----\n" +
          key_line +
          "\n-----END PRIVATE KEY-----\n"
          "\"-----BEGIN PRIVATE KEY-----\\n" +
          key_line +
          "\\n-----END PRIVATE KEY-----\"\n"
          "# [redacted DEPLOY_TOKEN] and [redacted OTHER] are text.\n",
      "\n", line_end);
  const bool far = GENERATE(false, true);
  const Json there{{"shellId", "shell-1"}, {"tty", GENERATE(true, false)}};
  CAPTURE(line_end, far, there);
  Redacting t;
  t.client.call("create_shell", far ? Json{{"via", "script /dev/null -qc 'bash --norc'"}} : Json::object());
  write_file(t.work / "file", text);
  const Json read = t.client.run("cat file", there);
  says(read["notes"], {"[redacted DEPLOY_TOKEN] is a placeholder", "other tools can't turn it back"});
  has(t.client.run("cat >copy <<'END'\n" + read["output"].get<std::string>() + "END", there),
      {{"exitCode", 0}, {"notes", nullptr}});
  CHECK(read_file(t.work / "copy") == text);
  for (const char* secret : {deploy_token, "w0rd", "other-one", "s3cr3t", "MadeUp"}) t.check_absent(secret);
}

TEST_CASE("A placeholder turns back in input, a directory and a new shell's variables") {
  Redacting t;
  const std::string label = "[redacted DEPLOY_TOKEN]";
  t.client.run("mkdir $DEPLOY_TOKEN; ls; read -r a; [[ $a = $DEPLOY_TOKEN/$DEPLOY_TOKEN ]]");
  has(t.client.send(label + '/', {{"includeNewline", false}, {"keys", {"Type:" + label, "Enter"}}}),
      {{"exitCode", 0}});
  has(t.client.run("true", {{"cwd", label}}), {{"cwd", t.work / label}});
  t.client.call("create_shell", {{"cwd", label}, {"env", {"COPY=" + label}}});
  has(t.client.run("[[ $COPY = $DEPLOY_TOKEN && $PWD = */$COPY ]]", {{"shellId", "shell-2"}}),
      {{"exitCode", 0}});
  t.check_absent(deploy_token);
}

TEST_CASE("A call is refused if a placeholder's value would change its meaning") {
  Redacting t({"--deny", "touch denied-1"});
  write_file(t.work / "a", "A_TOKEN='x;touch${IFS}made'\n");
  t.client.run(
      ". ./a; B_TOKEN=denied-1; C_TOKEN=$'two\\nlines'; printf '%s\\n' \"$A_TOKEN\" $B_TOKEN \"$C_TOKEN\"");
  for (const char* command :
       {"echo [redacted A_TOKEN]", "sh -c 'echo [redacted A_TOKEN]'", "touch [redacted B_TOKEN]"})
    says(t.client.refused("execute_shell_command", {{"command", command}}),
         {"_TOKEN]", "change the command's meaning"});
  has(t.client.run("echo '[redacted A_TOKEN]'"), {{"output", "[redacted A_TOKEN]\n"}});

  t.client.run("PS1='$ ' bash --norc");
  const auto refusal_of = [&](const char* input) {
    return t.client.refused("send_input_to_shell", {{"shellId", "shell-1"}, {"input", input}});
  };
  says(refusal_of("echo [redacted A_TOKEN]"), {"change the command's meaning"});
  says(refusal_of("echo '[redacted C_TOKEN]'"), {"would act as a key"});
  CHECK_FALSE(exists(t.work / "made"));
  CHECK_FALSE(exists(t.work / "denied-1"));
}

TEST_CASE("An approval has the placeholder, and the command the value") {
  Redacting t({"--confirm", "destructive"}, {.capabilities = {{"elicitation", Json::object()}}});
  t.client.run("mkdir $DEPLOY_TOKEN; ls");
  const int call = t.client.begin("execute_shell_command", {{"command", "rm -rf [redacted DEPLOY_TOKEN]"}});
  const Json question = t.client.asked("elicitation/create");
  says(question["params"]["message"], {"rm -rf [redacted DEPLOY_TOKEN]"});
  t.client.answer(question, {{"action", "accept"}});
  has(t.client.finish(call), {{"exitCode", 0}});
  CHECK_FALSE(exists(t.work / deploy_token));
  t.check_absent(deploy_token);
}

TEST_CASE("A placeholder turns back only for a client that was shown it") {
  Redacting t({"--session", "a", "--linger", "0"});
  auto& other = t.start_with_token({"--session", "a", "--linger", "0"}, {});
  t.client.run("echo $DEPLOY_TOKEN");
  const std::string command = "echo '[redacted DEPLOY_TOKEN]' | tee file";
  for (int round = 0; round < 2; ++round) {
    const Json result = has(other.run(command), {{"output", "[redacted literal DEPLOY_TOKEN]\n"}});
    says(result["notes"], {"for DEPLOY_TOKEN, was passed on as it is"});
    CHECK(read_file(t.work / "file") == "[redacted DEPLOY_TOKEN]\n");
  }
  t.client.run(command);
  CHECK(read_file(t.work / "file") == std::string(deploy_token) + '\n');
  CHECK(guide::run_program(t.server({"stop", "a"})).status == 0);
}

}  // namespace harness

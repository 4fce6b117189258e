#include "shell_registry/secrets/redactor.hpp"

#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/secrets/variables.hpp"
#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {
namespace {

std::shared_ptr<Secrets> made_up_secrets() {
  auto secrets = std::make_shared<Secrets>();
  secrets->learn("A_TOKEN", "made-up-value-1234");
  secrets->learn("LONGER_TOKEN", "made-up-value-1234-and-more");
  secrets->learn("PGPASSWORD", "12345678");
  secrets->learn("apiKey", "aa$bb\"ccdd");
  secrets->learn("SECRET_FILE", "first line\n  0123456789abcdefghijklmn\n");
  secrets->learn("PHRASE_KEY", "I horse staple");
  secrets->learn("OTHER_PHRASE_KEY", "two\tlines\nof it");
  return secrets;
}

/// Whole, in two at every place, and a byte at a time.
void check_redacted(const std::string& bytes, const std::string& wanted) {
  static const auto secrets = made_up_secrets();
  CAPTURE(base::visible(bytes));
  std::vector<std::vector<std::string>> ways(1);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ways.front().push_back(bytes.substr(at, 1));
    ways.push_back({bytes.substr(0, at), bytes.substr(at)});
  }
  for (const auto& pieces : ways) {
    Redactor redactor(*secrets);
    std::string passed;
    for (const std::string& piece : pieces) passed += redactor.filter(piece, {});
    passed += redactor.finish();
    if (passed != wanted) FAIL("split after " << pieces.front().size() << ": " << base::visible(passed));
  }
}

void check_kept(std::initializer_list<std::string> texts) {
  for (const std::string& text : texts) check_redacted(text, text);
}

std::string token_body(std::size_t length) {
  std::string body;
  while (body.size() < length) body += "a1B2";
  return body.substr(0, length);
}

}  // namespace

TEST_CASE("A value is replaced wherever it stands, and the longest wins") {
  check_redacted("a=made-up-value-1234\r\n", "a=[redacted A_TOKEN]\r\n");
  check_redacted("mamade-up-value-123412345678m", "ma[redacted A_TOKEN][redacted PGPASSWORD]m");
  check_redacted("made-up-value-1234-and-more.", "[redacted LONGER_TOKEN].");
  check_redacted("made-up-value-1234-and-12345678", "[redacted A_TOKEN]-and-[redacted PGPASSWORD]");
  check_redacted("\033]0;12345678\a", "\033]0;[redacted PGPASSWORD]\a");
  check_redacted(R"("aa\$bb\"ccdd")", "\"[redacted apiKey]\"");
  check_kept({"made-up-value-123", "made-up value-1234", "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n",
              "\033[0made-up-value-1234"});
}

TEST_CASE("Colours and wraps inside a secret don't hide it, and the colours stay") {
  check_redacted("m\033[01;31m\033[Kade\033[m\033[K-up-value-1234!", "[redacted A_TOKEN]\033[01;31m\033[m!");
  for (const char* wrap : {" \r", "-\r", " \r\033[K-\r", "\r\n", "\r\n  ", "\033[2;1H", " \b"})
    check_redacted("$ made" + std::string(wrap) + "-up-value-1234\r\n", "$ [redacted A_TOKEN]\r\n");
  check_redacted("aa$bb\"c\rccdd.", "[redacted apiKey].");
  check_redacted("ghp_" + token_body(20) + "\r\n" + token_body(16) + "\r\nnext",
                 "[redacted GitHub token]\r\nnext");
}

TEST_CASE("An interruption may follow any character of a secret, at any place in a long read") {
  const auto secrets = made_up_secrets();
  const std::string value = "made-up-value-1234";
  for (std::size_t padding = 0; padding < 20; ++padding) {
    const std::string dots(padding, '.');
    for (std::size_t at = 1; at < value.size(); ++at) {
      for (const std::string& wrap : {std::string(), std::string(" \r"), std::string("\r\n"),
                                      std::string("\033[K"), value.substr(at, 1) + '\r'}) {
        const std::string bytes = std::string(dots).append(std::string(value).insert(at, wrap)).append(dots);
        // The last character counts when it is first written.
        if (!redacted(*secrets, bytes).starts_with(dots + "[redacted A_TOKEN]")) FAIL(base::visible(bytes));
      }
    }
  }
}

TEST_CASE("A value of several lines is found whole, reflowed, and by its long lines") {
  check_redacted("first line\r\n  0123456789abcdefghijklmn\r\n", "[redacted SECRET_FILE]\r\n");
  check_redacted("first line 0123456789abcdefghijklmn", "[redacted SECRET_FILE]");
  check_redacted("2: 0123456789abcdefghijklmn", "2: [redacted SECRET_FILE]");
}

TEST_CASE("A short first word is held with the white space after it") {
  check_redacted("I horse staple.", "[redacted PHRASE_KEY].");
  check_redacted("two\tlines\r\nof it.", "[redacted OTHER_PHRASE_KEY].");
  check_redacted("two\r\nlines of it.", "[redacted OTHER_PHRASE_KEY].");
}

TEST_CASE("Tokens are told by their looks") {
  check_redacted("https://ghp_" + token_body(40) + "@a", "https://[redacted GitHub token]@a");
  check_redacted("\033[1msk-ant-" + token_body(40) + "\r\na", "\033[1m[redacted API key]\r\na");
  check_redacted("id AKIA" + std::string(16, 'Q') + " a", "id [redacted AWS access key] a");
  check_redacted("eyJ" + token_body(20) + ".eyJ" + token_body(20) + ".c-d e", "[redacted JSON Web Token] e");
  check_kept({"ghp_" + token_body(35), "task-" + token_body(40), "sk-learn-tutorial-notebooks",
              "sk-learn\r\nREADME-before-you-start\r\n", "npm_config_registry", "eyJ" + token_body(60)});
}

TEST_CASE("A private key is replaced, and the text around its first line is not lost") {
  const std::string first = "-----BEGIN RSA PRIVATE KEY-----", last = "-----END RSA PRIVATE KEY-----";
  const std::string line = token_body(64);
  for (const std::string between : {"\r\n", "\\n", " ", "\033[m\r\n\033[32m+", "\r\nid_rsa:"}) {
    const std::string kept = between.starts_with('\033') ? "\033[m\033[32m\033[m\033[32m\033[m\033[32m" : "";
    check_redacted(base::join(std::vector<std::string>{"a " + first, line, "Qg==", last + " b"}, between),
                   "a [redacted private key]" + kept + " b");
  }
  check_redacted(first + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + line + "\r\n$ ls\r\n",
                 "[redacted private key]\r\n$ ls\r\n");
  check_kept({first + "\r\n1\r\n2\r\n", "a = '" + first + "'\r\nb = '" + last + "'\r\n",
              "-----BEGIN CERTIFICATE-----\r\n" + line + "\r\n", "-----BEGIN PUBLIC KEY-----\r\n" + line});
}

TEST_CASE("Output without secrets passes unchanged, wherever it is split or released") {
  const auto secrets = made_up_secrets();
  const std::vector<std::string> pieces{
      "made", "-up", "123", "hf_", "ghp_", "-----BEGIN ", "PRIVATE KEY-----", "\033[", "m", "\033", "\r",
      "\n",   " ",   "\b",  "\\",  ":",    "é",           "first ",           "aa$"};
  std::mt19937 random(17);
  for (int round = 0; round < 2000; ++round) {
    Redactor redactor(*secrets);
    std::string fed, passed;
    for (int count = 0; count < 12; ++count) {
      const std::string& piece = pieces[random() % pieces.size()];
      fed += piece;
      passed += redactor.filter(piece, {});
      if (random() % 4 == 0) passed += redactor.release({}, hold::longest);
    }
    passed += redactor.finish();
    if (passed != fed) FAIL(base::visible(fed) << " became " << base::visible(passed));
  }
}

TEST_CASE("Output is held only while it may start a secret, and what follows a release is still replaced") {
  const auto secrets = made_up_secrets();
  Redactor redactor(*secrets);
  for (const std::string bytes : {"Name: ", "\033[0m", "zoom\r\n", "Listening\r\n", "m\033[6n"})
    CHECK(redactor.filter(bytes, {}) == bytes);
  CHECK(redactor.due() == Time::max());

  CHECK(redactor.filter("a mad", {}) == "a ");
  CHECK(redactor.release(redactor.due() - 1ms).empty());
  CHECK(redactor.release(redactor.due()) == "mad");
  CHECK(redactor.filter("e-up-value", {}).empty());
  CHECK(redactor.release({}, hold::a_while).empty());
  CHECK(redactor.filter("-1234 ghp_" + token_body(36), {}) == "[redacted A_TOKEN] ");
  CHECK(redactor.release(redactor.due()) == "[redacted GitHub token]");
  CHECK(redactor.filter("more.", {}) == ".");
}

TEST_CASE("Variables are secrets by their names and lengths") {
  for (const char* name :
       {"API_KEY", "apikey", "GH_TOKEN", "client_secret", "PGPASSWORD", "DB_PASS", "MONKEY_KEY"})
    CHECK(names_secret(name));
  for (const char* name : {"PATH", "PWD", "XKB_KEYMAP", "TOKENIZERS_PARALLELISM", "SSH_ASKPASS", "MONKEY"})
    CHECK_FALSE(names_secret(name));

  Secrets secrets;
  secrets.learn("A_KEY", "ééééééé");
  secrets.learn_assignments(
      "cd a && B_KEY='first one' make; export c_key=second-one\nD_KEY=$third-one sort --key=fourth-one\n"
      "cat <<E\nE_KEY=fifth-one\nE\npython3 -c 'f(a, key=sixth_one)'");
  CHECK(redacted(secrets, "ééééééé first one second-one third-one fourth-one fifth-one sixth_one") ==
        "ééééééé [redacted B_KEY] [redacted c_key] third-one fourth-one fifth-one sixth_one");
}

TEST_CASE("An assignment is found after a word of very many equals signs") {
  Secrets secrets;
  // A search that is quadratic takes minutes.
  secrets.learn_assignments("echo " + std::string(400'000, '=') + " A_KEY=first-one");
  CHECK(redacted(secrets, "first-one") == "[redacted A_KEY]");
}

TEST_CASE("Past the limit, the oldest secret is forgotten") {
  Secrets secrets;
  for (std::size_t count = 0; count <= Secrets::max_values; ++count)
    secrets.learn("KEY", "value-" + std::to_string(count) + "-end");
  CHECK(redacted(secrets, "value-0-end value-1-end") == "value-0-end [redacted KEY]");
}

TEST_CASE("A prompt that ends like a secret's start is shown whole, without waiting for the hold") {
  FakeRegistry t({.secrets = made_up_secrets()});
  auto& call = t.execute({.command = "ask"});
  t.shell(1).print("Is it made-up-val");
  t.shell(1).activity = {.input = Activity::Input::reading};
  t.pass(10ms);
  CHECK(call->prompt == "Is it made-up-val");
}

TEST_CASE("A pause in a secret, behind a program that only may be waiting, gives none of it away") {
  FakeRegistry t({.secrets = made_up_secrets()});
  auto& call = t.execute({.command = "ssh", .wait_for = pattern("done")});
  t.shell(1).activity = {.input = Activity::Input::polling};
  t.shell(1).print("a made-up-val");
  t.pass(5s);
  t.shell(1).print("ue-1234 done: made-up-val");
  t.pass(1ms);
  CHECK(call->output.text == "a [redacted A_TOKEN] done: ");
  t.pass(hold::longest);
  CHECK(t.read({.shell = "shell-1"})->output.text == "made-up-val");
}

}  // namespace shell_registry::testing

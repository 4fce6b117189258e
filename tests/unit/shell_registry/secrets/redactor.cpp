#include "shell_registry/secrets/redactor.hpp"

#include <random>
#include <string>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "tests/unit/shell_registry/fakes/fake_registry.hpp"
#include "tests/unit/shell_registry/secrets/redacting.hpp"

namespace shell_registry::testing {

TEST_CASE("A value is replaced wherever it stands, and the longest wins") {
  check_redacted("a=made-up-value-1234\r\n", "a=[redacted A_TOKEN]\r\n");
  check_redacted("mamade-up-value-12341234567am", "ma[redacted A_TOKEN][redacted PGPASSWORD]m");
  check_redacted("made-up-value-1234-and-more.", "[redacted LONGER_TOKEN].");
  check_redacted("made-up-value-1234-and-1234567a", "[redacted A_TOKEN]-and-[redacted PGPASSWORD]");
  check_redacted("\033]0;1234567a\a", "\033]0;[redacted PGPASSWORD]\a");
  check_redacted(R"("aa\$bb\"ccdd")", "\"[redacted apiKey]\"");
  check_kept({"made-up-value-123", "made-up value-1234", "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\na\r\n",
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
        if (!redacted(*secrets, bytes).starts_with(dots + "[redacted A_TOKEN")) FAIL(base::visible(bytes));
      }
    }
  }
}

TEST_CASE("A value of several lines is found whole, reflowed, and by its long lines") {
  check_redacted("first line\r\n  0q1w2e3r4t5y6u7i8o9pzxcv\r\n", "[redacted LONG_SECRET]\r\n");
  check_redacted("first line 0q1w2e3r4t5y6u7i8o9pzxcv", "[redacted LONG_SECRET]");
  check_redacted("2: 0q1w2e3r4t5y6u7i8o9pzxcv", "2: [redacted LONG_SECRET]");
}

TEST_CASE("A short first word is held with the white space after it") {
  check_redacted("I horse staple.", "[redacted PASSPHRASE].");
  check_redacted("two\tlines\r\nof it.", "[redacted OTHER_PASSPHRASE].");
  check_redacted("two\r\nlines of it.", "[redacted OTHER_PASSPHRASE].");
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
    Redactor redactor(*secrets, Medium::terminal);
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
  Redactor redactor(*secrets, Medium::terminal);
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
  CHECK(redactor.filter("more.", {}) == "[redacted GitHub token 2].");
}

TEST_CASE("A value is found as shells and JSON quote it") {
  const auto [value, quoted] = GENERATE(table<std::string, std::string>({
      {"made'up-91", R"(made'\''up-91)"},
      {"made'up-91", R"(made'"'"'up-91)"},
      {"made'up-91", "made''up-91"},
      {"m'ade-up-91", R"(m'\''ade-up-91)"},
      {"ma'de-up-91", R"(ma\'de-up-91)"},
      {"made up$91", R"(made\ up\$91)"},
      {R"(made\up-91)", R"(made\\up-91)"},
      {"made\nup\t91x", R"(made\nup\t91x)"},
      {"mädé&up-91", R"(m\u00e4d\u00E9\u0026up-91)"},
      {"mädé-up-91", R"(m\303\244d\303\251-up-91)"},
  }));
  CAPTURE(quoted);
  const std::string bytes = "+ true '" + quoted + "' end";
  for (std::size_t split = 0; split < bytes.size(); ++split) {
    Secrets secrets;
    secrets.learn("PASSWORD", value);
    Redactor redactor(secrets, Medium::terminal);
    std::string passed(redactor.filter(bytes.substr(0, split), {}));
    passed += redactor.filter(bytes.substr(split), {});
    REQUIRE(passed.append(redactor.finish()) == "+ true '[redacted PASSWORD]' end");
    REQUIRE(restored(secrets, passed) == bytes);
  }
}

TEST_CASE("The start of a long value is enough") {
  Secrets secrets;
  secrets.learn("A_TOKEN", token_body(200));
  CHECK(redacted(secrets, token_body(70) + "...") == "[redacted A_TOKEN]...");
}

TEST_CASE("A command's own assignments are learnt, unless they need expanding or are another language's") {
  Secrets secrets;
  secrets.learn("A_TOKEN", "é-é-é-é");
  secrets.learn_assignments(
      "cd a && B_TOKEN='first one' make; export c_password=second-one\nD_TOKEN=$third-one sort "
      "--token=fourth-one\n"
      "cat <<E\nE_TOKEN=fifth-one\nE\npython3 -c 'f(a, password=sixth_one)'");
  CHECK(redacted(secrets, "é-é-é-é first one second-one third-one fourth-one fifth-one sixth_one") ==
        "é-é-é-é [redacted B_TOKEN] [redacted c_password] third-one fourth-one fifth-one sixth_one");
}

TEST_CASE("Text that is full of starts is read in linear time") {
  Secrets secrets;
  secrets.learn("A_TOKEN", base::replace_all(std::string(4000, '.'), ".", "a1B2") + '!');
  for (int count = 0; count < 4000; ++count)
    secrets.learn("A_TOKEN", "tok_live_" + std::to_string(count) + "x");
  // If the redactor followed each possible start of a secret to its limit, one of these would take minutes.
  for (const char* piece : {"a1B2", "tok_live_", "key", "password=", "key=\"", "sk-", "eyJ-",
                            "://a:", "[redacted ", "-----BEGIN PRIVATE KEY-----"}) {
    const std::string text = base::replace_all(std::string(100'000, '.'), ".", piece);
    REQUIRE((restored(secrets, redacted(secrets, text)) == text));
  }
}

TEST_CASE("An assignment is found after a word of very many equals signs") {
  Secrets secrets;
  // A search that is quadratic takes minutes.
  secrets.learn_assignments("echo " + std::string(400'000, '=') + " A_TOKEN=first-one");
  CHECK(redacted(secrets, "first-one") == "[redacted A_TOKEN]");
}

TEST_CASE("Past the limit, the oldest secret is forgotten") {
  Secrets secrets;
  for (std::size_t count = 0; count <= KnownValues::max_values; ++count)
    secrets.learn("TOKEN", "value-" + std::to_string(count) + "-end");
  CHECK(redacted(secrets, "value-0-end value-1-end") == "value-0-end [redacted TOKEN]");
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

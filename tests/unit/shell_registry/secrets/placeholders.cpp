#include <random>
#include <string>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/unit/shell_registry/secrets/redacting.hpp"

namespace shell_registry::testing {

TEST_CASE("A placeholder stands for one value") {
  Secrets secrets;
  CHECK(redacted(secrets, "A_TOKEN=first-one A_TOKEN=second-one B_TOKEN=first-one") ==
        "A_TOKEN=[redacted A_TOKEN] A_TOKEN=[redacted A_TOKEN 2] B_TOKEN=[redacted A_TOKEN]");
}

TEST_CASE("Text in the form of a placeholder never comes to stand for a secret") {
  const auto secrets = made_up_secrets();
  CHECK(redacted(*secrets, "[redacted A_TOKEN] made-up-value-1234") ==
        "[redacted A_TOKEN] [redacted A_TOKEN 2]");
  CHECK(redacted(*secrets, "[redacted A_TOKEN] [redacted A_TOKEN 2]") ==
        "[redacted A_TOKEN] [redacted literal A_TOKEN]");
  CHECK(redacted(*secrets, "[redacted literal A_TOKEN]") == "[redacted literal A_TOKEN 2]");
  CHECK(redacted(*secrets, "[redacted made-up-value-1234]") == "[redacted [redacted A_TOKEN 2]]");
  check_redacted("1234567a [\033[1mredacted\033[m PGPASSWORD]",
                 "[redacted PGPASSWORD] [redacted literal PGPASSWORD]\033[1m\033[m");
}

TEST_CASE("Past the limit, the oldest placeholder is forgotten and its label is not used again") {
  Placeholders placeholders;
  for (std::size_t count = 0; count <= Placeholders::max_entries; ++count)
    placeholders.for_secret("A", std::to_string(count));
  CHECK(placeholders.has_forgotten("[redacted A]"));
  CHECK_FALSE(placeholders.has_forgotten("[redacted A 2]"));
  CHECK_FALSE(placeholders.has_forgotten("[redacted B]"));
  CHECK(placeholders.for_secret("A", "0").label == "[redacted A 65538]");
  CHECK(placeholders.for_lookalike("[redacted A]").label == "[redacted literal A]");
}

TEST_CASE("What a person has typed is known by its parts, however it is quoted") {
  Secrets secrets;
  secrets.learn_typed("export A_TOKEN=it's-typed-91", false);
  secrets.learn_typed("hidden-one-91", true);
  secrets.learn_typed("y", false);
  CHECK(secrets.was_typed(R"(it'\''s-typed-91)"));
  CHECK(secrets.was_typed("sam:hidden-one-91"));
  CHECK_FALSE(secrets.was_typed("anything-else"));
  CHECK(redacted(secrets, "hidden-one-91 it's-typed-91") == "[redacted typed input] it's-typed-91");
}

TEST_CASE("Redacting and restoring gives the text back, however it is split or released") {
  const std::vector<std::string> pieces{"made-up-value-1234",
                                        "made-up",
                                        "-value-1234",
                                        "1234567a",
                                        "aa$bb\"ccdd",
                                        R"(aa\$bb\"ccdd)",
                                        "I horse staple",
                                        "I\nhorse\tstaple",
                                        "ghp_",
                                        "sk-",
                                        token_body(20),
                                        token_body(44),
                                        "-----BEGIN PRIVATE KEY-----",
                                        "-----END PRIVATE KEY-----",
                                        "A_TOKEN=",
                                        "password: ",
                                        "\"secret\": \"",
                                        "://a:",
                                        "@",
                                        "Harbour91",
                                        "[redacted A_TOKEN]",
                                        "[redacted A_TOKEN 2]",
                                        "[redacted literal A_TOKEN]",
                                        "[redacted ",
                                        "password",
                                        "]",
                                        "\n",
                                        "\r\n",
                                        " ",
                                        "\"",
                                        "'",
                                        "\\",
                                        "é"};
  // Bytes that a terminal would not show as they are.
  const std::vector<std::string> controls{"\033[1m", "\033", "\r", "\b", std::string(1, '\0')};
  const Medium medium = GENERATE(Medium::text, Medium::pipe, Medium::terminal);
  std::mt19937 random(23);
  int altered = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto secrets = made_up_secrets();
    std::string text;
    for (int count = 0; count < 14; ++count)
      text += medium == Medium::text && random() % 9 == 0 ? controls[random() % controls.size()]
                                                          : pieces[random() % pieces.size()];
    const std::string bytes = medium == Medium::terminal ? base::replace_all(text, "\n", "\r\n") : text;

    Redactor redactor(*secrets, medium);
    std::string passed;
    for (std::size_t at = 0, length = 0; at < bytes.size(); at += length) {
      passed += redactor.filter(bytes.substr(at, length = 1 + random() % 40), {});
      if (round % 2 == 0 && random() % 4 == 0) passed += redactor.release({}, hold::longest);
    }
    passed += redactor.finish();
    altered += passed != bytes ? 1 : 0;
    if (medium == Medium::terminal) passed = base::replace_all(passed, "\r\n", "\n");
    if (restored(*secrets, passed) != text)
      FAIL(base::visible(text) << "\nbecame " << base::visible(passed) << "\nand "
                               << base::visible(restored(*secrets, passed)));
    if (round % 2 == 0) continue;
    const auto other = made_up_secrets();
    Redactor at_once(*other, medium);
    std::string whole(at_once.filter(bytes, {}));
    whole += at_once.finish();
    if (medium == Medium::terminal) whole = base::replace_all(whole, "\r\n", "\n");
    if (whole != passed)
      FAIL(base::visible(text) << "\nin pieces " << base::visible(passed) << "\nbut at once "
                               << base::visible(whole));
  }
  CHECK(altered > 2000);
}

}  // namespace shell_registry::testing

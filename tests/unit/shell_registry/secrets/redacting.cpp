#include "tests/unit/shell_registry/secrets/redacting.hpp"

#include <vector>

#include "base/quoting.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry::testing {

std::shared_ptr<Secrets> made_up_secrets() {
  auto secrets = std::make_shared<Secrets>();
  secrets->learn("A_TOKEN", "made-up-value-1234");
  secrets->learn("LONGER_TOKEN", "made-up-value-1234-and-more");
  secrets->learn("PGPASSWORD", "1234567a");
  secrets->learn("apiKey", "aa$bb\"ccdd");
  secrets->learn("LONG_SECRET", "first line\n  0q1w2e3r4t5y6u7i8o9pzxcv\n");
  secrets->learn("PASSPHRASE", "I horse staple");
  secrets->learn("OTHER_PASSPHRASE", "two\tlines\nof it");
  return secrets;
}

void check_redacted(const std::string& bytes, const std::string& wanted) {
  const auto secrets = made_up_secrets();
  CAPTURE(base::visible(bytes));
  std::vector<std::vector<std::string>> ways(1);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ways.front().push_back(bytes.substr(at, 1));
    ways.push_back({bytes.substr(0, at), bytes.substr(at)});
  }
  for (const auto& pieces : ways) {
    Redactor redactor(*secrets, Medium::terminal);
    std::string passed;
    for (const std::string& piece : pieces) passed += redactor.filter(piece, {});
    passed += redactor.finish();
    if (passed == wanted) continue;
    FAIL_CHECK("split after " << pieces.front().size() << ": " << base::visible(passed));
    break;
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

std::string restored(Secrets& secrets, std::string_view text) {
  std::string all;
  for (auto label = find_placeholder(text); !label.empty(); label = find_placeholder(text)) {
    const auto* entry = secrets.placeholders().find(label);
    all.append(text.begin(), label.begin()).append(entry != nullptr ? entry->text : label);
    text = {label.end(), text.end()};
  }
  return all.append(text);
}

}  // namespace shell_registry::testing

#include "server/safety/insertion.hpp"

#include <string>
#include <vector>

#include "tests/support/catch.hpp"

namespace server {
namespace {

/// The script has an @ where the value goes.
bool is_active(std::string_view script, std::string_view value, bool interactive = false) {
  const Insertion insertion{script.substr(script.find('@'), 1), value};
  return find_active_value(script, {&insertion, 1}, interactive) != nullptr;
}

}  // namespace

TEST_CASE("A value is active just where a shell would give one of its characters a meaning") {
  const std::vector<std::string> values{"a-1/b=", "a b",  "a*",  "a;b",  "a$b",
                                        "a`b",    "a\\b", "a'b", "a\"b", "a\nb"};
  // For each value, x if it is active there.
  const auto [script, wanted] = GENERATE(table<std::string, std::string>({
      {"echo @", ".xxxxxxxxx"},
      {"A=@", ".xxxxxxxxx"},
      {"a=(@)", ".xxxxxxxxx"},
      {"echo >@", ".xxxxxxxxx"},
      {"echo '@'", ".......x.."},
      {"echo \"@\"", "....xxx.x."},
      {"echo $'@'", "......xx.."},
      {"echo \"$a@\"", "xxxxxxxxxx"},
      {"echo \"$(echo '@')\"", ".......x.."},
      {"true # @", ".........x"},
      {"cat <<'END'\n@\nEND", ".........."},
      {"cat <<END\n@\nEND", "....xxx..."},
      {"sh -c 'echo @'", ".xxxxxxxxx"},
      {"ssh box \"echo '@'\"", "....xxxxx."},
      {"ssh box 'cat >file' <<'END'\n@\nEND", ".........."},
      {"sudo bash <<'END'\necho \"@\"\nEND", "....xxx.x."},
  }));
  std::string found;
  for (const std::string& value : values) found += is_active(script, value) ? 'x' : '.';
  CAPTURE(script);
  CHECK(found == wanted);
}

TEST_CASE("A value may end a here-document, or be expanded at a prompt") {
  CHECK(is_active("cat <<'END'\n@\nEND", "a\nEND\nb"));
  CHECK(is_active("echo \"@\"", "a!b", true));
  CHECK_FALSE(is_active("echo \"@\"", "a!b"));
}

TEST_CASE("The active value is told from those beside it") {
  const std::string_view script = "echo '@' @";
  const std::vector<Insertion> insertions{{script.substr(6, 1), "a b"}, {script.substr(9, 1), "a b"}};
  CHECK(find_active_value(script, insertions, false) == &insertions.back());
}

}  // namespace server

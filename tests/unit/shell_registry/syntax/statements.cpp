#include "shell_registry/syntax/statements.hpp"

#include <string>
#include <vector>

#include "shell_registry/dialects/dialect.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry {
namespace {

using Texts = std::vector<std::string>;

std::pair<Texts, Remainder::Kind> split(std::string_view script) {
  Texts texts;
  const Remainder remainder =
      read_statements(script, [&](const Statement& statement) { texts.emplace_back(statement.text); });
  return {texts, remainder.kind};
}

}  // namespace

TEST_CASE("A statement ends where bash would run it") {
  const std::string statement =
      GENERATE("a; b &", "a &&\n\n b |\n c", "a 'x\ny' \"p\n$(q\nr)\" $'\\'\n' `s\nt`", "a \\\n b",
               "if a\nthen b\nelif c; then d\nelse e\nfi >f", "for x in do done\ndo a; done",
               "for ((i = 0; i < 2; ++i))\ndo :; done", "case $x in\n(a | b) c ;;\n*) d\nesac",
               "f()\n{\n a\n}", "function f {\n a\n}", "x=(a # b)\n c)", "[[ a =~ (#|b) &&\n c < d ]]",
               "((a <<\n 2))", "a ${x:-'}'} ${#y} b#c", "a <(b\nc) 2> >(d)", "{ a <<E\n}\nE\n}",
               "a \"$(b <<'E'\n)\"\nE\n)\"", "! time a", "a $(case b in b) c ;; esac)", "echo fi done }");
  CAPTURE(statement);
  const auto [texts, remainder] = split("\n# first\n" + statement + " # last\nnext\n");
  CHECK(texts == Texts{statement, "next"});
  CHECK(remainder == Remainder::Kind::none);
}

TEST_CASE("The bodies of here-documents belong to no statement") {
  CHECK(split("a <<A <<-'B'\nx\\\nif\nA\n\ty\\\n\tB\nb").first == Texts{"a <<A <<-'B'", "b"});
}

TEST_CASE("What can't be read is left over, with the reason") {
  using enum Remainder::Kind;
  const auto [rest, kind] = GENERATE(table<std::string, Remainder::Kind>({
      {"a 'open\nb", unfinished},
      {"if a; then\nb", unfinished},
      {"a |", unfinished},
      {"[[ a", unfinished},
      {"a \\", unfinished},
      {"a <<E\n E", in_here_document},
      {"a <<E", in_here_document},
      {"fi\nb", unreadable},
      {"a | | b\nc", unreadable},
      {"a $(b <<E\nE)\nE\n", unreadable},
  }));
  CAPTURE(rest.substr(0, 40));
  CHECK(split("first\n" + rest) == std::pair(Texts{"first"}, kind));
}

TEST_CASE("Deep nesting is refused before it uses up the stack") {
  const std::string opener = GENERATE("( ", "$(", "{ ", "\"${a:-", "a=(", "f() ", "<(");
  std::string script;
  for (int depth = 0; depth < 100'000; ++depth) script += opener;
  CHECK(split(script).second == Remainder::Kind::unreadable);
}

TEST_CASE("A statement lists its outermost function definitions") {
  Texts found;
  read_statements(
      "f() { g() { :; }; } >o; (h() { :; }); if a; then function i\n{ :; }; fi",
      [&](const Statement& statement) { found = {statement.functions.begin(), statement.functions.end()}; });
  CHECK(found == Texts{"f() { g() { :; }; } >o", "function i\n{ :; }"});
}

TEST_CASE("Only a command that surely changes no state goes without saving it") {
  TextPool pool;
  using namespace std::string_literals;
  const auto state = ShellState::parse("\0\0declare -f nvm\nll\n\0\0\0\0\0"s, pool);
  REQUIRE(state);
  const Dialect& bash = *dialect_named("bash");
  for (const char* pure : {"echo hi", "git status | head -n 3 >f && make -j2 &",
                           "echo \"$(A=1; cd x)\" ${B:-c}", "vm l", "printf %s a"}) {
    CAPTURE(pure);
    CHECK(bash.state().prepare(pure, *state, "").change == Change::nothing);
  }
  for (const char* changing : {"A=1", "ls; export A", "nvm use", "ll", "echo ${A:=1}", "echo $((++n))",
                               "f() { :; }", "$cmd", "\\cd /", "for a in b; do :; done", "if a; then . b; fi",
                               "printf -v a b", "[[ i++ -lt 3 ]]", "echo 'open"}) {
    CAPTURE(changing);
    CHECK(bash.state().prepare(changing, *state, "").change != Change::nothing);
  }
}

}  // namespace shell_registry

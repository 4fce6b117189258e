#include <string>

#include "base/strings.hpp"
#include "shell_registry/dialects/state_checkpoints.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry {
namespace {

PreparedCommand in_bash(std::string_view command) {
  ShellState state;
  state.names = std::make_shared<const std::string>("declare -f nvm\ndeclare -f exit\n");
  return with_checkpoints(command, &state, false);
}

/// The command, with `@` for each checkpoint.
std::string sketch(std::string_view command) {
  std::string text = in_bash(command).text;
  for (auto at = text.find("{ \\__sr_"); at != std::string::npos; at = text.find("{ \\__sr_")) {
    constexpr std::string_view end = "2>/dev/null";
    text.replace(at, text.find(end, at) + end.size() - at, "@");
  }
  return text;
}

/// A letter for each stage: steady or unsteady.
std::string steadiness(std::string_view command) {
  std::string letters;
  for (const auto& stage : in_bash(command).stages) letters += stage.steady ? 's' : 'u';
  return letters;
}

}  // namespace

TEST_CASE("A checkpoint stands before each program that may follow a change, under its condition") {
  const std::string wanted =
      GENERATE("export A=1 && @ && a && b", "cd x || @ || a\n@; b\nc", "A=1; B=2 # c\n@; ! time a | b",
               "A=1; @; echo ready; a", "cd x && @ && a; @; b", "if a; then A=1; @; b; else B=1; fi; @; d",
               "{ A=1; @; a; } >f", "a; @; nvm use; @; b", ". lib; @; a; @; b; ./c", "A=1; a & @; b",
               "A=1; @; for x in a; do B=1; b; done; @; c", "A=1; @; cat <<E\nB=1; b\nE\n");
  std::string command = wanted;
  for (const char* checkpoint : {"@ && ", "@ || ", "@; "})
    command = base::replace_all(command, checkpoint, "");
  CHECK(sketch(command) == wanted);
}

TEST_CASE("There is no checkpoint where it is of no use, or where it would show") {
  const std::string command =
      GENERATE("a && b | c; d", "A=1 a; b", "(cd x && a); b", "a || exit 1; b", "A=1; echo $A", "a; A=1",
               "f() { A=1; a; }", "cd x && a &", "nvm use", "set -v; A=1\na", "trap b DEBUG; a",
               "nvm | a; b ${PIPESTATUS[0]}", "cd x; a $_", "A=1; a @(b|c)", "A=1; a; fi", "A=1; a &! b");
  CHECK(sketch(command) == command);
}

TEST_CASE("A stage is steady only if nothing can change before its programs end") {
  const auto [command, wanted] = GENERATE(table<std::string, std::string>({
      {"a; A=1; b", "ss"},
      {"A=$(a); b", "ss"},
      {"A=1 && a", "us"},
      {"nvm use; a", "us"},
      {"A=1; nvm exec", "uu"},
      {"while a; do A=1; done", "u"},
      {"a ${A:=1}", "u"},
      {"a; A=1; b; B=1; c $_", "uu"},
      {"a; A=1; b\nfor x (y) c", "uu"},
  }));
  CAPTURE(command);
  CHECK(steadiness(command) == wanted);
}

TEST_CASE("Functions are saved only after what can define one, and nothing is saved twice") {
  CHECK(in_bash("cd x && export A=1 && a").stages.at(1).unsaved == Change::variables);
  CHECK(in_bash("export -f g; a").stages.at(1).unsaved == Change::anything);
  CHECK(in_bash("cd x && a && b").stages.at(1).final);
  CHECK_FALSE(in_bash("cd x && a && cd ..").stages.at(1).final);
}

TEST_CASE("Variables are saved by name only if the text proves that no others change") {
  const auto [command, wanted] = GENERATE(table<std::string, std::string>({
      {"cd 'a b' && make", ",OLDPWD"},
      {R"(A=1 B+="$A/${C}\"x"; export D E='${X:=1}'; a)", ",A,B,D,E"},
      {"if a; then export N=$((N + UNSET)); fi; N=2", ",N"},
      {"A=$((TEXT))", ""},
      {"N=X=1; A=$((N))", ""},
      {"while a; do A=$((N)); N=X=1; done", ""},
      {"A=$((N++))", ""},
      {"A=$((X=1))", ""},
      {"A=${X:=1}", ""},
      {"A=([X=1]=1)", ""},
      {"A=1; a ${X:=1}", ""},
      {"A=1; read X", ""},
      {"A=1; set -f", ""},
      {"A=1; nvm use", ""},
      {"export $TEXT", ""},
      {"export -n N", ""},
      {"INTEGER=X=1", ""},
      {"REFERENCE=1", ""},
      {"GLOBIGNORE=x", ""},
  }));
  CAPTURE(command);
  ShellState state{.room_for_updates = 1};
  state.names = std::make_shared<const std::string>("nvm\n");
  state.variables = std::make_shared<const std::string>(
      "declare -i INTEGER\ndeclare -x N=\"7\"\ndeclare -n REFERENCE=\"X\"\ndeclare -- TEXT=\"X=1\"\n");
  CHECK(with_checkpoints(command, &state, false, Change::nothing, ChangedNames(state)).names == wanted);
}

TEST_CASE("A long script keeps its last checkpoints") {
  std::string script = "first\n";
  for (int line = 0; line < 1000; ++line) script += "A=1; a\n";
  CHECK(steadiness(script) == 'u' + std::string(32, 's'));
  CHECK(sketch(script).ends_with("A=1; @; a\n"));
}

}  // namespace shell_registry

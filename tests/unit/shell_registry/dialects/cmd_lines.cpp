#include "shell_registry/dialects/cmd_lines.hpp"

#include "base/strings.hpp"
#include "tests/support/catch.hpp"

using namespace shell_registry;

namespace {

std::string typed_apart(std::string_view text) {
  return base::join(cmd::typed_lines(text), "<>");
}

std::string percents_for_batch(std::string_view line) {
  return cmd::with_typed_percents(
      line, 7, [](std::string_view name) { return name == "A" || name == "ProgramFiles(x86)"; });
}

}  // namespace

TEST_CASE("cmd gets typed lines one at a time, without blank lines and remarks") {
  CHECK(typed_apart("").empty());
  CHECK(typed_apart("npm ci\r\n\r\n  REM it's (not\n:: done\n@echo remark\n") == "npm ci<>@echo remark");
}

TEST_CASE("a block or a caret makes one line of several for cmd") {
  CHECK(typed_apart("if x==x (\n a\n\n) else (\n b\n)\nc") == "if x==x (\n a\n\n) else (\n b\n)<>c");
  CHECK(typed_apart("for %f in (*) do(\n a\n)\nc") == "for %f in (*) do(\n a\n)<>c");
  CHECK(typed_apart("a ^\r\n b\r\nc") == "a ^\r\n b<>c");
  CHECK(typed_apart("a ^^\nb \"^\nc") == "a ^^<>b \"^<>c");
  CHECK(typed_apart("echo \" (\" ^( :(\nb)\nc") == "echo \" (\" ^( :(<>b)<>c");
}

TEST_CASE("a text is a batch script only if it has what the prompt can't run") {
  for (const char* text : {"for %%f in (*) do a", "a\n :again\ngoto again", "@SetLocal\na", "a || EXIT /B 1"})
    CHECK(cmd::is_batch_script(text));
  for (const char* text :
       {"for %f in (*) do a", "echo %A%%B%", ":: exit /b\na", "setlocale", "echo 5% or 6%"})
    CHECK_FALSE(cmd::is_batch_script(text));
}

TEST_CASE("percent signs mean in cmd's batch file what they mean at its prompt") {
  CHECK(percents_for_batch("echo %A%%A:~0,1% %ProgramFiles(x86)% %Cd%") ==
        "echo %A%%A:~0,1% %ProgramFiles(x86)% %Cd%");
  CHECK(percents_for_batch("for %f in (*) do echo %~nf %A%") == "for %%f in (*) do echo %%~nf %A%");
  CHECK(percents_for_batch("rd /s %UNSET%\\build") == "rd /s %%UNSET%%\\build");
  CHECK(percents_for_batch("curl a%20b%C3%A9 100%") == "curl a%%20b%%C3%%A9 100%%");
  CHECK(percents_for_batch("echo %A\n% %ErrorLevel%") == "echo %%A\n%% 7");
}

TEST_CASE("cmd's batch file has CRLF, and an error level only if the text asks for one") {
  CHECK(cmd::batch_file("a\r\nb\nc", 3).text == "@echo off\r\na\r\nb\r\nc\r\n");
  CHECK(cmd::batch_file("if ErrorLevel 1 a", 3).text.find("exit /b 3\r\n") != std::string::npos);
}

TEST_CASE("cmd's batch file gets what is not ASCII from variables") {
  const auto file = cmd::batch_file("echo 50%% é %~1 潮汐 %Я:и=ю%\n:é");
  CHECK(file.text == "@echo off\r\necho 50%% %__sr_text0% %~1 %__sr_text1% %Я:и=ю%\r\n:é\r\n");
  CHECK(file.variables == decltype(file.variables){{"__sr_text0", "é"}, {"__sr_text1", "潮汐"}});
}

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/programs.hpp"
#include "base/windows/process.hpp"
#include "base/windows/system_variables.hpp"
#include "base/windows/wide.hpp"
#include "tests/support/catch.hpp"
// After windows.h, whose types it uses.
#include <shellapi.h>

namespace base {
namespace {

constexpr DWORD wait_limit_ms = 60'000;

struct Pipe {
  Pipe() {
    HANDLE from = nullptr;
    HANDLE to = nullptr;
    checked(::CreatePipe(&from, &to, nullptr, 0), "making a pipe");
    reader = Handle(from);
    writer = Handle(to);
  }

  Handle reader;
  Handle writer;
};

}  // namespace

TEST_CASE("Windows splits a command line into the words that it was made of") {
  const std::vector<std::string> words{"C:\\a b\\c.exe", "",     "plain", "a\\", "a b\\", "\"",
                                       "\\\\\"a\\b\"",   "\t\n", "潮 é"};
  int count = 0;
  wchar_t** split = ::CommandLineToArgvW(wide(command_line(words)).c_str(), &count);
  std::vector<std::string> read(count);
  std::transform(split, split + count, read.begin(), narrow);
  ::LocalFree(static_cast<void*>(split));
  CHECK(read == words);
}

TEST_CASE("The names of variables ignore case") {
  using namespace std::string_literals;
  const Environment variables{{"PATH", "1"}, {"Path", "2"}, {"_c", "3"}, {"a", "4"}};
  CHECK(environment_block(variables) == L"a=4\0Path=2\0_c=3\0\0"s);
  CHECK(environment_block({}) == L"\0\0"s);
  CHECK(value_in(variables, "path") == "2");
  CHECK(variables_in_block(L"=C:=C:\\a\0Path=b=c\0windir=\0") ==
        Environment{{"PATH", "b=c"}, {"windir", ""}});
  CHECK(expand_home("~\\a") == home_folder().string() + "\\a");
  CHECK(expand_home("~sam") == "~sam");
}

TEST_CASE("Windows' own variables come back if the client has withheld them") {
  unset_variable("PATHEXT");
  REQUIRE_FALSE(value_in(environment(), "PATHEXT"));
  restore_system_variables();
  CHECK_THAT(variable_or("PATHEXT", ""), Catch::Contains(".exe", Catch::CaseSensitive::No));
}

TEST_CASE("A child gets its streams, its variables and its directory") {
  Pipe output;
  Environment variables = environment();
  variables["Tide"] = "high";
  const std::filesystem::path cmd = find_program("cmd").value();
  const Process child = start_process({.program = cmd,
                                       .command_line = "cmd /d /c echo %TIDE%& cd& exit 3",
                                       .environment = variables,
                                       .directory = cmd.root_path(),
                                       .streams = {nullptr, output.writer.get(), output.writer.get()}});
  output.writer.close();
  REQUIRE(::WaitForSingleObject(child.process.get(), wait_limit_ms) == WAIT_OBJECT_0);
  DWORD status = 0;
  ::GetExitCodeProcess(child.process.get(), &status);
  CHECK(status == 3);
  std::array<char, 100> printed{};
  DWORD size = 0;
  ::ReadFile(output.reader.get(), printed.data(), printed.size(), &size, nullptr);
  CHECK(std::string(printed.data(), size) == "high\r\n" + cmd.root_path().string() + "\r\n");

  CHECK_THROWS_WITH(
      start_process({.program = "C:\\missing.exe", .command_line = "missing"}),
      Catch::StartsWith("starting C:\\missing.exe: ") && Catch::Contains("file", Catch::CaseSensitive::No));
}

TEST_CASE("A job's processes end with it") {
  std::optional<Job> job(std::in_place);
  const Process child = start_process({.program = find_program("cmd").value(),
                                       .command_line = "cmd /d /c exit",
                                       .flags = CREATE_SUSPENDED,
                                       .job = &*job});
  CHECK(std::ranges::count(job->pids(), child.pid) == 1);
  CHECK(::WaitForSingleObject(child.process.get(), 0) == WAIT_TIMEOUT);
  job.reset();
  CHECK(::WaitForSingleObject(child.process.get(), wait_limit_ms) == WAIT_OBJECT_0);
}

}  // namespace base

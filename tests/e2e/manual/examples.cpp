// The manual's examples are run as they stand.

#include <re2/re2.h>

#include "base/strings.hpp"
#include "server/options/options.hpp"
#include "tests/e2e/manual/pages.hpp"
#include "tests/e2e/manual/reader.hpp"
#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/support/catch.hpp"

namespace manual {
namespace {

/// Without what differs from run to run: durations, process ids, and the padding of columns.
std::string comparable(std::string text) {
  RE2::GlobalReplace(&text, R"([\d.]+( ms| seconds|:shell-))", R"(N\1)");
  RE2::GlobalReplace(&text, " +", " ");
  return std::string(base::trim(base::replace_all(text, " \n", "\n")));
}

bool is_as_printed(const std::string& shown, const std::string& printed) {
  const std::string pattern = base::replace_all(RE2::QuoteMeta(comparable(printed)), "…", "(?s:.+)");
  return RE2::FullMatch(comparable(shown), pattern);
}

bool is_typed(const std::string& line) {
  return line.starts_with("> ") || line.starts_with("$ ");
}

void run_example(const Lines& lines) {
  Reader reader;
  REQUIRE(is_typed(lines.front()));
  for (auto typed = lines.begin(); typed != lines.end();) {
    const auto next = std::find_if(typed + 1, lines.end(), is_typed);
    const std::string printed = base::join(Lines(typed + 1, next), "\n");
    const std::string shown = reader.follow(*typed, next != lines.end() && next->starts_with('>'));
    INFO(*typed << "\nThe manual has:\n" << printed << "\nIn fact it gives:\n" << shown);
    CHECK(is_as_printed(shown, printed));
    typed = next;
  }
}

/// The arguments that a shell would pass for this line.
Lines arguments_of(const std::string& line) {
  const harness::Fixture t;
  const std::string script = R"(SSH_AUTH_SOCK=/agent; printf '%s\n' )" + line;
  return lines_of(guide::run_program(t.launch({"/bin/sh", "-c", script})).output);
}

}  // namespace

TEST_CASE("Each example in the manual gives the output that is printed with it") {
  int count = 0;
  for (const Page& page : manual_pages()) {
    INFO(page.file);
    for (const std::string& example : page.code("console")) {
      if (example.find("--allow-host") != std::string::npos && !harness::can_isolate()) continue;
      run_example(lines_of(example));
      ++count;
    }
  }
  CHECK(count > 0);
}

TEST_CASE("Each command line in the manual is one that the executable accepts") {
  int count = 0;
  for (const Page& page : manual_pages()) {
    for (const std::string& line : lines_of(base::join(page.code("sh"), ""))) {
      if (!RE2::PartialMatch(line, R"(^(\S*/)?shell-registry )")) continue;
      const Lines words = arguments_of(line);
      std::vector<const char*> argv(words.size());
      std::ranges::transform(words, argv.begin(), &std::string::c_str);
      const auto parsed = server::parse_command_line(static_cast<int>(argv.size()), argv.data());
      if (const auto* exit = std::get_if<server::Exit>(&parsed)) FAIL_CHECK(line << "\n" << exit->message);
      ++count;
    }
  }
  CHECK(count > 0);
}

}  // namespace manual

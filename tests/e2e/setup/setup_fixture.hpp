#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/support/harness/fixture.hpp"

namespace harness {

/// Whether `longer` is `text` with nothing but insertions.
inline bool is_spread_over(std::string_view text, std::string_view longer) {
  for (const char byte : longer) {
    if (text.starts_with(byte)) text.remove_prefix(1);
  }
  return text.empty();
}

/// PATH holds only the test's stand-ins, so that no real client is ever run.
struct SetupFixture : Fixture {
  SetupFixture() { environment["PATH"] = root / "bin"; }

  [[nodiscard]] guide::Finished setup(std::vector<std::string> words) const {
    words.insert(words.begin(), "setup");
    return guide::run_program(server(std::move(words)));
  }

  /// What `doctor` says of the clients. Its shell fails at once, so that the slow checks of shells don't run.
  [[nodiscard]] std::string doctor() const {
    const auto output = guide::run_program(server({"doctor", "--shell", "/bin/false"})).output;
    return output.substr(output.find('\n') + 1);
  }

  /// The stand-in notes its arguments in ~/called, and then runs `script`.
  void install_client(const std::string& program, const std::string& script = "") const {
    write_file(root / "bin" / program, "#!/bin/sh\nprintf '%s|' \"$@\" >>\"$HOME/called\"\n" + script);
    permissions(root / "bin" / program, std::filesystem::perms::owner_all);
  }

  [[nodiscard]] Json json_in(const std::string& file) const { return Json::parse(read_file(home / file)); }

  /// The text of every file in the home.
  [[nodiscard]] std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> texts;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(home)) {
      if (entry.is_regular_file()) texts[relative(entry.path(), home)] = read_file(entry.path());
    }
    return texts;
  }

  const std::string executable = std::filesystem::canonical(built());
};

}  // namespace harness

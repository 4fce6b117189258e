#include "tests/support/harness/fixture.hpp"

#include <cstring>
#include <fstream>

#include "guides/runner/client/match.hpp"
#include "tests/support/catch.hpp"

namespace harness {

std::string built(const std::string& program) {
  return PROGRAMS_DIR "/" + program;
}

Fixture::Fixture() {
  environment.insert({{"SHELL_REGISTRY_ON_TIMEOUT", "interrupt"}, {"SHELL_REGISTRY_GRACE", "2"}});
}

void Fixture::use_defaults() {
  std::erase_if(environment, [](const auto& entry) { return entry.first.starts_with("SHELL_REGISTRY_"); });
}

guide::Launch Fixture::server(std::vector<std::string> flags) const {
  flags.insert(flags.begin(), built());
  return launch(std::move(flags));
}

Client& Fixture::start(std::vector<std::string> flags, guide::ClientOptions options) {
  return connect(server(std::move(flags)), std::move(options));
}

Client& Fixture::connect(const guide::Launch& launch, guide::ClientOptions options) {
  return clients_.emplace_back(launch, std::move(options));
}

Json has(Json result, const Json& wanted, std::source_location where) {
  const std::string differences = guide::describe_failures(guide::match(result, wanted));
  INFO(where.file_name() << ":" << where.line() << ": " << differences << "\nin "
                         << guide::brief(result, 2000));
  REQUIRE(differences.empty());
  return result;
}

std::string refusal_to_start(const guide::Launch& launch) {
  const auto finished = guide::run_program(launch);
  REQUIRE(finished.status != 0);
  return finished.errors;
}

void says(const Json& text, std::initializer_list<std::string> phrases, std::source_location where) {
  std::string all;
  for (const Json& part : text) all += part.get<std::string>() + "\n";
  for (const auto& phrase : phrases) {
    INFO(where.file_name() << ":" << where.line() << ": no '" << phrase << "' in "
                           << guide::brief(text, 2000));
    const bool said = strcasestr(all.c_str(), phrase.c_str()) != nullptr;
    REQUIRE(said);
  }
}

std::string seq(int first, int last) {
  std::string text;
  for (int number = first; number <= last; ++number) text += std::to_string(number) + '\n';
  return text;
}

bool alive(pid_t pid) {
  std::string stat;
  std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), stat, '\0');
  const auto name_end = stat.rfind(") ");
  return name_end != std::string::npos && stat[name_end + 2] != 'Z';
}

}  // namespace harness

// Properties that must hold for any text, tried on real files. SR_CORPUS names other folders,
// separated by colons, and SR_CORPUS_FILES how many files to take.

#include <algorithm>
#include <random>
#include <sstream>

#include <re2/re2.h>

#include "base/utf8.hpp"
#include "guides/runner/format/input_files.hpp"
#include "tests/e2e/invariants/setting.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace {

using namespace harness;
namespace fs = std::filesystem;

/// Text in which a terminal has nothing to interpret but tabs and newlines.
bool is_plain_text(const std::string& content) {
  static const RE2 control(R"([\x00-\x08\x0b-\x1f\x7f-\x9f])");
  return !content.empty() && base::utf8::is_valid(content) && !RE2::PartialMatch(content, control);
}

std::vector<fs::path> sample_corpus() {
  constexpr uintmax_t largest_file = 1 << 20;
  std::vector<fs::path> candidates;
  std::istringstream folders(setting("SR_CORPUS",
                                     "/usr/share/doc:/usr/share/common-licenses:"
                                     "/usr/share/i18n:/usr/share/vim:/usr/include/linux"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!fs::is_directory(folder)) continue;
    for (const auto& entry : fs::recursive_directory_iterator(fs::absolute(folder),
                                                              fs::directory_options::skip_permission_denied))
      if (!entry.is_symlink() && entry.is_regular_file() && entry.file_size() <= largest_file)
        candidates.push_back(entry.path());
  }
  std::ranges::sort(candidates);
  std::ranges::shuffle(candidates, std::mt19937(1));

  const size_t wanted = std::stoul(setting("SR_CORPUS_FILES", "120"));
  std::vector<fs::path> files;
  for (const auto& file : candidates)
    if (files.size() < wanted && access(file.c_str(), R_OK) == 0 && is_plain_text(read_file(file)))
      files.push_back(file);
  return files;
}

const std::vector<fs::path>& corpus() {
  static const auto files = sample_corpus();
  if (files.empty()) FAIL("the corpus has no plain UTF-8 text; point SR_CORPUS at a folder of some");
  return files;
}

/// Some packages' examples hold keys, and which files are sampled depends on what is installed.
/// tests/e2e/corpus counts how many files redaction alters.
Client& start_for_corpus(Fixture& t) {
  return t.start({"--no-redact"});
}

/// All of a command's output, from the reply or, where that was cut, from the file that it names.
std::string whole_output(const Json& result) {
  return result.contains("outputFile") ? read_file(result["outputFile"].get<std::string>())
                                       : result.value("output", "");
}

/// Shows where two long texts part, rather than both of them.
void check_same_text(const std::string& actual, const std::string& wanted) {
  constexpr size_t context = 80;
  const size_t same = std::ranges::mismatch(actual, wanted).in1 - actual.begin();
  const size_t from = same - std::min(same, context);
  INFO("from byte " << from);
  CHECK(actual.substr(from, 2 * context) == wanted.substr(from, 2 * context));
}

}  // namespace

TEST_CASE("reading a file through a shell preserves it") {
  Fixture t;
  auto& server = start_for_corpus(t);
  for (const auto& file : corpus()) {
    INFO(file);
    const std::string content = read_file(file);
    write_file(t.work / "sample", content);
    const Json result = has(server.run("cat sample"), {{"exitCode", 0}});
    check_same_text(whole_output(result), content);
  }
}

TEST_CASE("a command's output and exit code are those of the same script run directly") {
  // The text only ever passes through a quoted here-document, so none of it runs.
  const std::vector<std::string> uses = {
      "cat",
      "grep -n -i 'licen[cs]e'",
      "tr a-z A-Z >&2",
      "{ head -n 3; cat >/dev/null; } | cmp - /dev/null",
      "awk '{ words += NF } END { printf \"%d words\", words; exit words % 256 }'",
      R"({ n=0; while IFS= read -r l; do ((n++ < 40)) && printf '%s\t|\n' "$l"; done; (exit $((n % 7))); })",
  };
  Fixture t;
  t.environment["LC_ALL"] = "C.UTF-8";
  auto& server = start_for_corpus(t);
  size_t turn = 0;
  for (const auto& file : corpus()) {
    const std::string& use = uses[turn++ % uses.size()];
    INFO(file << " | " << use);
    const std::string content = read_file(file);
    std::string end = "END";
    while (content.find(end) != std::string::npos) end += "_X";
    std::ostringstream script;
    script << "cat <<'" << end << "' | " << use << "\n" << content << "\n" << end << "\n";

    write_file(t.work / "script", script.str());
    const auto direct = guide::run_program(t.launch({"sh", "-c", "exec bash script 2>&1"}));
    const Json result = has(server.run(script.str()), {{"status", "completed"}, {"exitCode", direct.status}});
    check_same_text(whole_output(result), direct.output);
  }
}

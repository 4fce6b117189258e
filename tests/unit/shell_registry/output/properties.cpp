#include <cstdlib>
#include <map>
#include <sstream>

#include <rapidcheck.h>

#include "base/utf8.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/output/invariants.hpp"
#include "tests/support/output/scratch_store.hpp"

using namespace shell_registry;

namespace {

/// RC_PARAMS in the environment gives another seed, or more runs.
void holds(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=20 max_success=150", 0);
  CHECK(rc::check([&] { property(); }));
}

int between(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

std::string made_of(const std::vector<std::string>& tokens, double scale) {
  std::string text;
  const auto picks =
      *rc::gen::scale(scale, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(tokens)));
  for (const auto& token : picks) text += token;
  return text;
}

/// Scrolling text, with or without the sequences that draw, cut at random.
invariants::Pieces terminal_bytes() {
  std::vector<std::string> tokens{"a",      "b",       " ",        "ab a",         "a longer run of text",
                                  "\r\n",   "\r\n",    "\n",       "\r",           "\t",
                                  "\b",     "é",       "漢",       "\u0301",       "\xe6",
                                  "\xff",   {'\0'},    "\033[31m", "\033[2;7;44m", "\033[m",
                                  "\033[K", "\033[1K", "\033[3G",  "\033[4b",      "\033]N;",
                                  "\a"};
  if (*rc::gen::arbitrary<bool>()) {
    for (const char* tail :
         {"",    "[",   "7",   "8",     "M",     "c",    "(0",   "P",     "\\",      "[A",      "[3A",
          "[B",  "[5C", "[2D", "[H",    "[3;4H", "[J",   "[2J",  "[2K",   "[L",      "[M",      "[2P",
          "[2@", "[3X", "[4h", "[2;3r", "[r",    "[?7l", "[?6h", "[?25l", "[?1049h", "[?1049l", "[6n"}) {
      tokens.push_back(std::string("\033") + tail);
    }
  }
  const std::string bytes = made_of(tokens, 3);
  invariants::Pieces pieces;
  for (std::size_t at = 0; at < bytes.size(); at += pieces.back().size())
    pieces.push_back(bytes.substr(at, between(1, 40)));
  return pieces;
}

Size small_size() {
  return {.cols = between(2, 24), .rows = between(1, 6)};
}

/// Lines of text, on occasion enough to span several blocks of the spool.
struct Document {
  Document() {
    const std::string part = made_of({"ab", "Abc", "cab", " ", "é", "\n", "\n", std::string(90, 'x')}, 1);
    for (int copies = between(0, 15) == 0 && part.find('\n') != std::string::npos ? 300 : 1; copies > 0;
         --copies)
      text += part;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    output = scratch.begin(text);
    if (*rc::gen::arbitrary<bool>()) output->finish();

    const int count = static_cast<int>(lines.size());
    selection = {
        .from_line = between(-count - 1, count + 1), .max_lines = between(1, 30), .max_chars = 1 << 20};
    first = std::max<std::int64_t>(
        selection.from_line < 0 ? count + selection.from_line : selection.from_line - 1, 0);
  }

  std::string text;
  std::vector<std::string> lines;
  ScratchStore scratch;
  std::shared_ptr<Output> output;
  Selection selection;
  /// The index of the selection's first line.
  std::size_t first;
};

}  // namespace

TEST_CASE("any split gives the same marks") {
  holds([] { invariants::marks_ignore_splits(terminal_bytes()); });
}

TEST_CASE("any split gives the same transcript, in valid UTF-8") {
  holds([] { invariants::transcript_ignores_splits_and_reads(terminal_bytes(), small_size()); });
}

TEST_CASE("any split gives the same plain text, in valid UTF-8") {
  holds([] { invariants::plain_text_ignores_splits(terminal_bytes()); });
}

TEST_CASE("the lazy screen equals the eager one") {
  holds([] { invariants::lazy_screen_equals_eager(terminal_bytes(), small_size()); });
}

TEST_CASE("the echo filter removes nothing but the secret, at any split") {
  holds([] { invariants::echo_filter_removes_only_the_secret(terminal_bytes()); });
}

TEST_CASE("plain text that is read as it comes is returned exactly once") {
  holds([] {
    ScratchStore scratch;
    const auto output = scratch.begin();
    std::string written;
    std::string returned;
    for (int reads = between(1, 10); reads > 0; --reads) {
      const std::string more = made_of({"a", " ", "\t", "漢", "\n", std::string(50, 'x')}, 0.2);
      output->write(more);
      written += more;
      RC_ASSERT(output->has_unread() == !more.empty());
      returned += output->take_unread(1 << 20).text;
    }
    RC_ASSERT(returned == written);
  });
}

TEST_CASE("paging agrees with a list of lines") {
  holds([] {
    const Document document;
    const std::size_t end = std::min(document.lines.size(), document.first + *document.selection.max_lines);
    std::string wanted;
    for (std::size_t line = document.first; line < end; ++line) wanted += document.lines[line] + '\n';
    if (!wanted.empty() && end == document.lines.size() && !document.text.ends_with('\n')) wanted.pop_back();

    const Excerpt page = read_all(*document.output, document.selection);
    RC_ASSERT(page.text == wanted);
    RC_ASSERT(page.extent->total_lines == document.lines.size());
    RC_ASSERT(page.extent->next_line.value_or(0) == (end < document.lines.size() ? end + 1 : 0));
  });
}

TEST_CASE("grep agrees with matching each line") {
  holds([] {
    Document document;
    const Pattern grep = pattern(*rc::gen::element<std::string>(
        "^$", "^ab", "b$", "Abc|cab", "(?i)^abc", "cab.*Abc", "é\\s", "[^x]{9}", "\\Aab", "b\\z", ""));
    const std::size_t context = document.selection.context = between(0, 3);
    std::map<std::size_t, char> listed;
    std::size_t left = *document.selection.max_lines;
    for (std::size_t line = document.first; line < document.lines.size(); ++line) {
      if (!grep.matches(document.lines[line])) continue;
      if (left-- == 0) {
        listed.erase(listed.lower_bound(line), listed.end());
        break;
      }
      for (std::size_t near = line - std::min(line, context); near <= line + context; ++near)
        listed.emplace(near, '-');
      listed[line] = ':';
    }
    std::string wanted;
    for (const auto& [line, separator] : listed) {
      if (line < document.lines.size())
        wanted += std::to_string(line + 1) + separator + document.lines[line] + '\n';
    }
    document.selection.grep = grep;
    RC_ASSERT(read_all(*document.output, document.selection).text == wanted);
  });
}

TEST_CASE("a cut keeps to its limit, and accounts truly for every line") {
  holds([] {
    std::vector<std::string> lines;
    std::string text;
    for (int runs = between(1, 40); runs > 0; --runs) {
      const auto line =
          *rc::gen::element<std::string>("", "y", "xy", "é漢", "error: x", "it failed", "some longer text");
      lines.insert(lines.end(), between(0, 2) == 0 ? between(1, 90) : 1, line);
    }
    for (const auto& line : lines) (text += line) += '\n';
    // With less room, the head may end inside a line.
    const std::size_t limit = between(160, 600);
    ScratchStore scratch;
    const Excerpt cut = scratch.ran(text)->take_unread(limit);

    std::size_t next = 0, shown = 0, characters = 0;
    std::istringstream stream(cut.text);
    for (std::string line; std::getline(stream, line);) {
      std::istringstream words(line);
      std::string word;
      std::size_t number = 0;
      if (line.starts_with("[... the line above")) {
        words >> word >> word >> word >> word >> number;
        for (; number > 0; --number, ++next) RC_ASSERT(lines.at(next) == lines.at(next - 1));
      } else if (line.starts_with("[...")) {
        if (line.find("bytes omitted") == std::string::npos) continue;
        words >> word >> word >> word >> word >> word >> word >> number;
        RC_ASSERT(number == next + 1);
        next = number;
        if (words >> word; word == "to") words >> next;
        continue;
      } else {
        const bool is_listed = static_cast<bool>(words >> number);
        RC_ASSERT((is_listed ? line.substr(line.find_first_of(":-") + 1) : line) ==
                  lines.at(is_listed ? number - 1 : next++));
        ++shown;
      }
      characters += base::utf8::count(line) + 1;
    }
    RC_ASSERT(next == lines.size());
    RC_ASSERT(characters <= limit);
    RC_ASSERT(shown + (cut.extent ? cut.extent->omitted_lines : 0) == lines.size());
  });
}

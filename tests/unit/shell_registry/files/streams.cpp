// The stages that a file's bytes pass through, fed in pieces of any size.

#include <random>

#include "base/utf8.hpp"
#include "shell_registry/files/encoding.hpp"
#include "shell_registry/files/finder.hpp"
#include "shell_registry/files/line_window.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry {
namespace {

using namespace std::string_literals;

std::string random_text(std::mt19937& random, std::size_t size, std::string_view letters) {
  std::string text;
  while (text.size() < size) text += letters[random() % letters.size()];
  return text;
}

}  // namespace

TEST_CASE("A finder finds what a plain search does, however the bytes are split") {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string text = random_text(random, 60, "aab"),
                      wanted = random_text(random, 1 + random() % 5, "aab");
    const std::size_t unit = 1 + random() % 2;
    const bool overlaps = random() % 2 == 0;
    CAPTURE(text, wanted, unit, overlaps);
    std::vector<std::uint64_t> expected, found;
    for (std::size_t at = text.find(wanted); at != std::string::npos;) {
      if (at % unit == 0) expected.push_back(at);
      at = text.find(wanted, at + (overlaps || at % unit != 0 ? 1 : wanted.size()));
    }
    Finder finder(wanted, unit, overlaps ? Finder::Overlaps::count : Finder::Overlaps::skipped);
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      size = 1 + random() % 7;
      finder.feed(std::string_view(text).substr(at, size),
                  [&](std::uint64_t start) { found.push_back(start); });
    }
    REQUIRE(found == expected);
  }
}

TEST_CASE("A window stops at a line's end, unless its first line is over the limit") {
  const auto [skipped, max_chars, content, is_cut] = GENERATE(table<int, int, std::string, bool>({
      {0, 100, "oné\ntwo\nthree", false},
      {0, 13, "oné\ntwo\nthree", false},
      {0, 12, "oné\ntwo\n", false},
      {0, 4, "oné\n", false},
      {0, 3, "oné", true},
      {2, 5, "three", false},
      {3, 5, "", false},
  }));
  const std::size_t piece = GENERATE(1, 2, 100);
  CAPTURE(skipped, max_chars, piece);
  LineWindow window(skipped, std::nullopt, max_chars);
  for (std::string_view rest = "oné\ntwo\nthree"; !rest.empty();) {
    const std::string_view part = base::utf8::first(rest, piece);
    window.feed(part);
    rest.remove_prefix(part.size());
  }
  CHECK(window.content() == content);
  CHECK(window.is_cut() == is_cut);
  CHECK(window.lines_seen() == 3);
}

TEST_CASE("An encoding goes by its usual names, and by none that would lose characters") {
  for (const char* name :
       {"utf8", "UTF-8", "latin-1", "Latin1", "windows-1252", "utf-16-le", "utf_16", "Shift_JIS"})
    CHECK(Encoding::named(name));
  for (const char* name : {"", "-", "binary", "ASCII//TRANSLIT", "UTF-8//IGNORE"})
    CHECK_FALSE(Encoding::named(name));
  CHECK_FALSE(Encoding::named("latin1")->encode("5 €"));
}

TEST_CASE("A decoder joins a character that is split, and says where the bytes stop being valid") {
  Encoding utf8 = *Encoding::named("UTF-8");
  Decoder decoder(utf8, 10);
  CHECK(decoder.decode("a\xC3", false) == "a");
  CHECK(decoder.decode("\xA9", false) == "é");
  for (const std::string& bad : {"\xC3"s, "\xFF"s, "\xED\xA0\x80"s, "\xC0\x80"s}) {
    Decoder other(utf8, 10);
    other.decode("ab" + bad, true);
    CHECK(other.invalid_at() == 12);
  }
  Decoder past_unicode(utf8);
  past_unicode.decode("\xF4\x90\x80\x80", true);
  CHECK(past_unicode.invalid_at());
}

}  // namespace shell_registry

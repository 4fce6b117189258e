#include "base/transcoder.hpp"

#include "tests/support/catch.hpp"

namespace base {
namespace {

/// Converts a byte at a time, so that every character is cut. A failure is reported as "fault at N".
std::string converted(const std::string& from, const std::string& to, std::string_view bytes) {
  Transcoder transcoder = Transcoder::open(from, to).value();
  std::string output;
  const bool is_valid =
      std::ranges::all_of(bytes, [&](char byte) { return transcoder.convert({&byte, 1}, output); });
  return is_valid && transcoder.finish(output) ? output : "fault at " + std::to_string(transcoder.position());
}

}  // namespace

TEST_CASE("Text goes into each kind of encoding and back") {
  using namespace std::string_literals;
  const auto [name, text, bytes] = GENERATE(table<std::string, std::string, std::string>({
      {"UTF-16LE", "a🌊", "a\0\x3C\xD8\x0A\xDF"s},
      {"utf16be", "a🌊", "\0a\xD8\x3C\xDF\x0A"s},
      {"UTF-32BE", "🌊", "\0\x01\xF3\x0A"s},
      {"windows-1252", "€é", "\x80\xE9"},
      {"ISO-8859-15", "€", "\xA4"},
      {"latin1", "é", "\xE9"},
      {"cp437", "é", "\x82"},
      {"Shift_JIS", "a潮", "a\x92\xAA"},
  }));
  CHECK(converted("UTF-8", name, text) == bytes);
  CHECK(converted(name, "UTF-8", bytes) == text);
}

TEST_CASE("No character is substituted, and a fault has its position") {
  using namespace std::string_literals;
  CHECK(converted("UTF-8", "windows-1252", "abā") == "fault at 2");
  CHECK(converted("UTF-8", "ascii", "é") == "fault at 0");
  CHECK(converted("ascii", "UTF-8", "a\xE9 and more") == "fault at 1");
  CHECK(converted("Shift_JIS", "UTF-8", "a\x92") == "fault at 1");
  CHECK(converted("UTF-16LE", "UTF-8", "a\0\x3C\xD8x\0"s) == "fault at 2");
  for (const char* name : {"", "cp0", "cp65000", "ISO-2022-JP", "klingon"})
    CHECK_FALSE(Transcoder::open(name, "UTF-8"));
}

}  // namespace base

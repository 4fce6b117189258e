#include "tests/support/output/invariants.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <boost/nowide/utf/convert.hpp>

#include "shell_registry/terminal/echo_filter.hpp"
#include "shell_registry/terminal/marks.hpp"
#include "shell_registry/terminal/screen.hpp"
#include "shell_registry/terminal/terminal.hpp"
#include "shell_registry/terminal/transcript.hpp"
#include "tests/support/output/scratch_store.hpp"

namespace shell_registry::invariants {
namespace {

void require_same(const std::string& what, const std::string& one, const std::string& other) {
  if (one != other) throw std::logic_error(what + " differs:\n" + one + "\n---\n" + other);
}

void require_clean(const std::string& text) {
  require_same("the text as UTF-8", text,
               boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size()));
  if (text.find_first_of(std::string("\0\033", 2)) != std::string::npos)
    throw std::logic_error("a control in " + text);
}

std::string joined(const Pieces& pieces) {
  return std::accumulate(pieces.begin(), pieces.end(), std::string());
}

std::string marks_in(const Pieces& pieces) {
  struct Collector final : MarkScanner::Listener {
    void on_text(std::string_view bytes) override { seen += bytes; }
    void on_mark(std::string_view payload) override { seen += "<mark " + std::string(payload) + ">"; }
    std::string seen;
  } collector;
  MarkScanner scanner(nonce);
  for (const auto& piece : pieces) scanner.feed(piece, collector);
  scanner.flush(collector);
  return collector.seen;
}

std::string without_secret(const Pieces& pieces) {
  EchoFilter filter;
  filter.hide("ab a\nb\r");
  std::string passed;
  for (const auto& piece : pieces) passed += filter.filter(piece);
  return passed += filter.reset();
}

}  // namespace

void marks_ignore_splits(const Pieces& pieces) {
  require_same("the marks", marks_in(pieces), marks_in({joined(pieces)}));
}

void transcript_ignores_splits_and_reads(const Pieces& pieces, Size size) {
  static const Pattern rare = pattern("^b+a$");
  static const Pattern common = pattern("a|é");
  Transcript whole(size);
  whole.write(joined(pieces));
  whole.finish();
  require_clean(whole.settled());
  static const Pattern lone_return = pattern(R"(\r[^\r])");
  if (lone_return.find(whole.settled(), 0, whole.settled().size()) || whole.settled().ends_with('\r'))
    throw std::logic_error("a carriage return that ends no line in " + whole.settled());

  ScratchStore scratch(64 << 20, size);
  const auto output = scratch.begin();
  const auto watch = output->watch(rare);
  for (const auto& piece : pieces) {
    output->write(piece);
    seen_by(*watch);
    if (output->size() != read_all(*output, {.max_chars = 1 << 20}).text.size())
      throw std::logic_error("the size is not that of the text");
    switch (piece.size() % 8) {
      case 0:
        output->expect_echo(piece);
        break;
      case 1:
        require_clean(output->take_unread(1 << 20).text);
        break;
      case 2:
        require_clean(output->latest_line());
        break;
      default:
        break;
    }
  }
  output->finish();
  require_clean(output->take_unread(21, 3).text);
  require_clean(read_all(*output, {.from_line = -3, .grep = common, .max_chars = 21}).text);
  const Excerpt all = read_all(*output, {.max_chars = whole.settled().size() + 1});
  require_same("the transcript", all.text, whole.settled());
  require_same("the file", contents(all.extent.value().file.value()), whole.settled());
}

void plain_text_ignores_splits(const Pieces& pieces) {
  // Padding makes some of the whole text clean enough to be copied without parsing.
  const std::string padding(200, 'x');
  ScratchStore scratch;
  const auto whole = scratch.store.begin(1, Rendering::plain);
  const std::string bytes = padding + joined(pieces) + padding;
  whole->write(bytes);
  whole->finish();
  const auto split = scratch.store.begin(2, Rendering::plain);
  for (const char byte : bytes) split->write({&byte, 1});
  split->finish();
  const std::string text = whole->take_unread(1 << 20).text;
  require_same("the plain text", split->take_unread(1 << 20).text, text);
  require_clean(text);
}

void lazy_screen_equals_eager(const Pieces& pieces, Size size) {
  Screen eager(size);
  eager.feed(joined(pieces));
  Terminal lazy(size);
  for (const auto& piece : pieces) {
    const bool asked = !lazy.feed(piece).empty();
    if (asked || piece.size() % 8 == 0) require_clean(lazy.text() + lazy.cursor_line());
  }
  const std::string drawn = eager.repaint();
  require_same("the screen", lazy.repaint().substr(0, drawn.size()), drawn);

  eager.feed("\x18\033[m\033[2J");
  if (!std::ranges::all_of(eager.picture(), [](const auto& row) { return row.empty(); }))
    throw std::logic_error("a cleared screen is not blank");

  lazy.restore();
  if (lazy.full_screen()) throw std::logic_error("a restored terminal is full-screen");
  if (!lazy.feed("\033[6n").ends_with(";1R"))
    throw std::logic_error("a restored terminal is not on a fresh line");
}

void echo_filter_removes_only_the_secret(const Pieces& pieces) {
  std::string bytes = joined(pieces);
  std::string passed = without_secret(pieces);
  require_same("the filtered bytes", passed, without_secret({bytes}));
  for (std::string* text : {&bytes, &passed}) {
    std::erase_if(*text, [](char byte) { return byte == 'a' || byte == 'b' || byte == ' '; });
  }
  require_same("what is not the secret", passed, bytes);
}

}  // namespace shell_registry::invariants

#include "tests/support/catch.hpp"
#include "tests/support/output/scratch_store.hpp"

using namespace shell_registry;

namespace {

std::string unread_after(Output& output, std::string_view bytes) {
  output.write(bytes);
  return output.take_unread(1000).text;
}

}  // namespace

TEST_CASE("an extended line continues, and a redrawn one comes again") {
  ScratchStore scratch;
  const auto output = scratch.begin();
  CHECK(unread_after(*output, "one\r\nName: ") == "one\nName: ");
  CHECK(unread_after(*output, "\r\033[KName: ").empty());
  CHECK(unread_after(*output, "me\r\n10%") == "me\n10%");
  CHECK(unread_after(*output, "\r20%\r\nb\r\n") == "20%\nb\n");
  CHECK(unread_after(*output, "\033[2A99%\r\n\n" + numbers(1, 9)) == "99%\nb\n" + numbers(1, 9));
  CHECK(unread_after(*output, "spinner") == "spinner");
  CHECK(unread_after(*output, "\r\033[K").empty());
  output->finish();
  CHECK_FALSE(output->has_unread());
}

TEST_CASE("a job's output starts on a line of its own") {
  ScratchStore scratch;
  const auto output = scratch.ran("open");
  CHECK(output->take_unread(100).text == "open");
  output->write("\033[?2004h");
  CHECK_FALSE(output->has_unread());
  CHECK(unread_after(*output, "late\r\n") == "late\n");
  CHECK(read_all(*output, {}).text == "open\nlate\n");
}

TEST_CASE("long output keeps whole lines at its head and its tail") {
  ScratchStore scratch;
  const Excerpt cut = scratch.ran(numbers(100, 999))->take_unread(22);
  CHECK(cut.text == "100\n101\n[... 3580 bytes omitted, in lines 3 to 897 ...]\n997\n998\n999\n");
  CHECK(cut.extent->total_lines == 900);
  CHECK(cut.extent->omitted_lines == 895);
  CHECK(cut.extent->next_line == 3);
  CHECK_FALSE(cut.loss);
  CHECK(scratch.ran(numbers(1, 9))->take_unread(100, 3).text ==
        "1\n[... 12 bytes omitted, in lines 2 to 7 ...]\n8\n9\n");
}

TEST_CASE("limits count characters") {
  ScratchStore scratch;
  CHECK_FALSE(scratch.ran("漢字漢字")->take_unread(4).extent);
  CHECK(scratch.ran("一二三四五")->take_unread(4).text == "一二\n[... 3 bytes omitted, in line 1 ...]\n四五");
}

TEST_CASE("silenced output is counted and marked as returned") {
  ScratchStore scratch;
  const auto output = scratch.ran("a\r\nb");
  const Excerpt silenced = output->take_silently();
  CHECK(silenced.text.empty());
  CHECK(silenced.extent->omitted_lines == 2);
  CHECK(contents(*silenced.extent->file) == "a\nb");
  CHECK_FALSE(output->has_unread());
  CHECK(contents(*scratch.ran("")->take_silently().extent->file).empty());
}

TEST_CASE("pages end on a line, consume nothing, and get past a line that is too long") {
  ScratchStore scratch;
  const auto output = scratch.ran("one\ntwo\n" + std::string(50, 'x') + "\nlast\n");
  const Excerpt first = read_all(*output, {.max_chars = 10});
  CHECK(first.text == "one\ntwo\n");
  CHECK(first.extent->next_line == 3);
  const Excerpt second = read_all(*output, {.from_line = 3, .max_chars = 10});
  CHECK(second.text == "xxxxxxxxxx\n[... the rest of line 3 is omitted ...]\n");
  CHECK(second.extent->next_line == 4);
  CHECK(read_all(*output, {.from_line = INT64_MIN, .max_lines = 1}).text == "one\n");
  CHECK(read_all(*output, {.from_line = INT64_MAX}).text.empty());
  CHECK(output->has_unread());
}

TEST_CASE("grep says where the next match is") {
  ScratchStore scratch;
  const auto output = scratch.ran(numbers(1, 100'000));
  const Excerpt found = read_all(*output, {.grep = pattern("^7+$"), .max_chars = 20});
  CHECK(found.text == "7:7\n77:77\n777:777\n");
  CHECK(found.extent->next_line == 7777);
  CHECK_FALSE(
      read_all(*output, {.from_line = 7777, .max_lines = 2, .grep = pattern("^7+$")}).extent->next_line);
  CHECK_THAT(std::get<std::string>(Pattern::compile("(")), mentions("missing )"));
}

TEST_CASE("grep shows the match in a very long line, once") {
  const std::size_t before = GENERATE(30'000, (128 << 10) - 3, 300'000);
  ScratchStore scratch;
  const auto output =
      scratch.ran(std::string(before, 'x') + "needle" + std::string(200'000, 'y') + "needle\nneedle\n");
  CHECK(read_all(*output, {.grep = pattern("needle")}).text ==
        "1:[...]" + std::string(200, 'x') + "needle" + std::string(394, 'y') + "[...]\n2:needle\n");
  CHECK(read_all(*output, {.grep = pattern("^y|x$|y$")}).text.empty());
}

TEST_CASE("the latest line is the last that is not blank") {
  ScratchStore scratch;
  CHECK(scratch.begin("a\r\n1%\r2%\r\n  \r\n")->latest_line() == "2%");
  CHECK(scratch.begin(std::string(1000, 'x'))->latest_line().size() == 200);
  CHECK(scratch.begin()->latest_line().empty());
}

TEST_CASE("grep's context stays within the limit") {
  ScratchStore scratch;
  const auto output = scratch.ran(numbers(1, 100));
  const Excerpt found = read_all(*output, {.grep = pattern("0$"), .max_chars = 26, .context = 1});
  CHECK(found.text == "9-9\n10:10\n11-11\n");
  CHECK(found.extent->next_line == 20);
  CHECK(found.extent->omitted_lines == 97);
  CHECK(read_all(*output, {.grep = pattern("^50$"), .max_chars = 18, .context = SIZE_MAX}).text ==
        "48-48\n49-49\n50:50\n");
}

TEST_CASE("a very long line is listed once, as context or as a match") {
  ScratchStore scratch;
  const std::string line(300'000, 'x');
  const auto output = scratch.ran("a\n" + line + "b\n" + line + "\nz\n");
  CHECK(read_all(*output, {.grep = pattern("a|b"), .context = 1}).text ==
        "1:a\n2:[...]" + line.substr(0, 200) + "b\n3-" + line.substr(0, 600) + "[...]\n");
}

TEST_CASE("output from a pipe keeps its carriage returns and loses its escape sequences") {
  ScratchStore scratch;
  const auto output = scratch.store.begin(1, Rendering::plain);
  const auto watch = output->watch(pattern("^ready$"));
  CHECK(unread_after(*output, "a\rb\b\033[31mc\033[3b\033]0;title\a\r\n\xffz\nrea") ==
        "a\rb\bc\r\n\\xFFz\nrea");
  CHECK_FALSE(seen_by(*watch));
  CHECK(unread_after(*output, "dy") == "dy");
  CHECK(seen_by(*watch));
  CHECK(watch->matched_end() == output->size());
  output->finish();
  CHECK(unread_after(*output, "late\n") == "late\n");
  CHECK(read_all(*output, {.grep = pattern("^la")}).text == "4:late\n");
  CHECK_FALSE(output->take_overwritten_records());
}

TEST_CASE("carriage returns that may be data are reported once") {
  ScratchStore scratch;
  const auto output = scratch.ran(GENERATE("ash,1\relm,2\roak,3\r", "1,2\r3,4\r", "id\t1\rid\t2\rid\t3",
                                           "a,5%\rb,7%\r", "Dear Ann,\rthank you.\rYours\r\n"));
  CHECK(output->take_overwritten_records());
  CHECK_FALSE(output->take_overwritten_records());
}

TEST_CASE("a pattern's $ matches before a line's carriage return, unless it asks about that") {
  ScratchStore scratch;
  const auto output = scratch.ran("a\r\r\na\r\n\r\r\n$\r\r\n");
  const auto grep = [&](std::string_view source) {
    return read_all(*output, {.grep = pattern(source)}).text;
  };
  CHECK(grep("^a$") == "1:a\r\n2:a\n");
  CHECK(grep(R"(a\z)") == "1:a\r\n2:a\n");
  CHECK(grep("^$") == "3:\r\n");
  CHECK(grep(R"([^\r]$)") == "2:a\n");
  CHECK(grep(R"(a\r$)") == "1:a\r\n");
  for (const char* dollar : {R"(\$$)", "[$]$", "[]$]$", "[[:digit:]$]$", R"([\]$]$)", R"(\Q$\E$)"})
    CHECK(grep(dollar) == "4:$\r\n");
  CHECK(seen_by(*scratch.begin("ready\r\r\n")->watch(pattern("^ready$"))));
  CHECK_THAT(std::get<std::string>(Pattern::compile("(a$")), Catch::Matchers::EndsWith("(a$"));
}

TEST_CASE("a line that has been returned is no news when CRLF ends it") {
  ScratchStore scratch;
  const auto output = scratch.begin();
  CHECK(unread_after(*output, "ready") == "ready");
  output->write("\r\r\n");
  CHECK_FALSE(seen_by(*output->watch(pattern("ready"))));
}

TEST_CASE("another terminal on top of ours adds no carriage return") {
  for (const char* command : {"docker run --rm -t alpine ls", "cd a && podman exec -e A=1 \\\n --tty box ls",
                              "script -qc ls /dev/null </dev/null", "yes | ssh box -tt ls"})
    CHECK(rendering_for(command, true) == Rendering::two_terminals);
  for (const char* command : {"docker run -it alpine ls", "docker run -t -i alpine",
                              "docker run alpine ls -t", "docker build -t image .", "npm run -t",
                              "script -qc ls /dev/null | cat", "python script - <in", "a || ssh -tt box"})
    CHECK(rendering_for(command, true) == Rendering::terminal);
  ScratchStore scratch;
  CHECK(unread_after(*scratch.store.begin(1, Rendering::two_terminals), "a\r\r\nb\r\r\r\n") == "a\nb\r\n");
}

TEST_CASE("progress displays and ordinary line ends are not taken for data") {
  ScratchStore scratch;
  const auto output = scratch.ran(
      GENERATE("\rFetching 10%\rFetching 50%\rFetching 100%\r\n", "|\r/\r-\r\\\r", "3\r2\r1\r",
               "⠋ Wait\r⠙ Wait\r⠹ Wait\r", "Loading\rDone\r\n", "[1/3] cc a\r[2/3] ld b\r[3/3] ar c\r",
               "\r\033[Kone\r\033[Ktwo\r\033[Kthree\r", "1,024 files\r2,048 files\r3,072 files\r",
               "  0  0 --:--\r100 12k 0:01\r100 3M 0:02\r", "9 kB/s\r1 MB/s\r2 MB/s\r", "a,1\r\r\nb,2\r\r\n",
               "-a\r\r\n+b\r\r\n-c\r\r\n+c\r\r\n"));
  CHECK_FALSE(output->take_overwritten_records());
}

TEST_CASE("a large pattern is run on small slices, and a larger one is refused") {
  CHECK(pattern("error: .* (undefined reference|not found)").slice() == 128 << 10);
  const Pattern large = pattern("[A-Z].{1000}[!]");
  CHECK(large.slice() < 3 << 10);
  ScratchStore scratch;
  for (const std::size_t before : {0, 1100, 1500, 2085, 3500, 9000}) {
    const auto output =
        scratch.ran(std::string(before, 'x') + 'A' + std::string(1000, 'x') + "!" + std::string(9000, 'x'));
    CHECK_THAT(read_all(*output, {.grep = large}).text, mentions("Axxx"));
  }
  CHECK_THAT(std::get<std::string>(Pattern::compile(".{1000}x.{1000}y.{1000}")), mentions("too large"));
  std::string words = "none";
  for (int word = 0; word < 1000; ++word) words += '|' + std::to_string(word * 7919) + "_id";
  CHECK(pattern(words).matches("7919_id"));
}

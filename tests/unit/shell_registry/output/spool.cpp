#include <utility>

#include <sys/resource.h>

#include "tests/support/catch.hpp"
#include "tests/support/output/scratch_store.hpp"

using namespace shell_registry;
namespace fs = std::filesystem;

namespace {

class LoweredLimit {
 public:
  LoweredLimit(int resource, rlim_t value) : resource_(resource) {
    getrlimit(resource_, &before_);
    const rlimit lowered{value, before_.rlim_max};
    setrlimit(resource_, &lowered);
  }
  ~LoweredLimit() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

std::ptrdiff_t count_entries(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

void require_head_and_tail(const Excerpt& excerpt, int last) {
  CHECK(excerpt.text.starts_with(numbers(1, 1000)));
  CHECK(excerpt.text.ends_with(numbers(last - 1000, last)));
  CHECK(std::cmp_equal(excerpt.extent->total_lines, last));
  REQUIRE(excerpt.loss);
}

}  // namespace

TEST_CASE("small outputs touch no file") {
  ScratchStore scratch;
  for (int command = 0; command < 150; ++command) scratch.ran("hi\r\n")->take_unread(100);
  CHECK(scratch.folder.empty());
  CHECK(scratch.store.oldest() == 51);
  CHECK(scratch.store.find(50) == nullptr);
  CHECK(scratch.store.take_dropped() == 0);
}

TEST_CASE("older outputs move to private files, and hold no descriptors") {
  const auto descriptors = count_entries("/proc/self/fd");
  ScratchStore scratch;
  const std::string text = numbers(1, 3000);
  for (int command = 0; command < 30; ++command) scratch.ran(text);
  CHECK(count_entries(scratch.folder) > 10);
  CHECK(fs::directory_iterator(scratch.folder)->status().permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(scratch.store.find(1)->take_unread(20'000).text == text);
  CHECK(read_all(*scratch.store.find(2), {.from_line = 2990}).text == numbers(2990, 3000));
  CHECK(count_entries("/proc/self/fd") == descriptors);
}

TEST_CASE("the file follows a running command") {
  ScratchStore scratch;
  const auto output = scratch.begin(numbers(1, 20) + "a long status");
  const fs::path file = *output->take_silently().extent->file;
  CHECK(contents(file) == numbers(1, 20) + "a long status");
  output->write("\r\033[Kok");
  CHECK(contents(file) == numbers(1, 20) + "ok");
  output->write("\r\n" + numbers(1, 50'000));
  output->finish();
  CHECK(contents(file) == numbers(1, 20) + "ok\n" + numbers(1, 50'000));
}

TEST_CASE("the oldest commands go first") {
  ScratchStore scratch(1 << 20);
  const std::string text = numbers(1, 60'000);
  const auto held = scratch.ran(text);
  for (int command = 0; command < 3; ++command) CHECK_FALSE(scratch.ran(text)->take_unread(100).loss);
  CHECK(scratch.disk_use() <= 1 << 20);
  CHECK(scratch.store.oldest() == 3);
  CHECK(scratch.store.take_dropped() == 2);
  CHECK(scratch.store.take_dropped() == 0);
  CHECK(held->take_unread(100).text.ends_with("60000\n"));
}

TEST_CASE("then the middle of the current one goes, and line numbers stay true") {
  const std::uint64_t budget = GENERATE(0, 100 << 10, 1 << 20);
  ScratchStore scratch(budget);
  const auto output = scratch.begin();
  std::uint64_t peak = 0;
  for (int first = 1; first < 400'000; first += 5000) {
    output->write(numbers(first, first + 4999));
    peak = std::max(peak, scratch.disk_use());
  }
  const Excerpt excerpt = output->take_unread(20'000);
  require_head_and_tail(excerpt, 400'000);
  CHECK_FALSE(excerpt.loss->system_error);
  CHECK(std::max(peak, scratch.disk_use()) <= budget);
  CHECK(excerpt.loss->bytes < numbers(1, 400'000).size() - budget * 3 / 4);

  CHECK(read_all(*output, {.from_line = 395'000, .max_lines = 1}).text == "395000\n");
  CHECK(read_all(*output, {.grep = pattern("^(5|200000|399999)$")}).text == "5:5\n399999:399999\n");
  const Excerpt resumed = read_all(*output, {.from_line = 200'000, .max_lines = 2});
  CHECK_THAT(resumed.text, mentions("lost in lines 200000 to"));
  CHECK(resumed.text.ends_with(std::to_string(*resumed.extent->next_line - 1) + "\n"));
  if (budget == 1 << 20) {
    CHECK(read_all(*output, {.from_line = 350'000, .max_lines = 2000}).text == numbers(350'000, 351'999));
    CHECK(contents(*excerpt.extent->file).starts_with(numbers(1, 50'000)));
    CHECK(contents(*excerpt.extent->file).ends_with("this file ends here ...]\n"));
  }
}

TEST_CASE("what the gap has left of a line matches nothing") {
  const Rendering rendering = GENERATE(Rendering::terminal, Rendering::plain);
  const std::size_t length = GENERATE(90, 997, 3001);
  ScratchStore scratch(GENERATE(0, 400 << 10));
  const auto output = scratch.store.begin(1, rendering);
  const Pattern piece = pattern("^[^<]|[^>]$|^$");
  const auto watch = output->watch(piece);
  std::string text;
  while (text.size() < 900'000) text += '<' + std::string(length, 'x') + ">\n";
  output->write(text);
  CHECK_FALSE(seen_by(*watch));
  const Excerpt found = read_all(*output, {.grep = piece});
  REQUIRE(found.loss);
  CHECK(found.text.empty());
}

TEST_CASE("a whole line next to the gap is found") {
  ScratchStore scratch(0);
  const auto output = scratch.ran(numbers(1, 100'000));
  const std::string page = read_all(*output, {.from_line = 50'000, .max_lines = 1}).text;
  const std::string first = page.substr(page.find('\n') + 1);
  CHECK(read_all(*output, {.from_line = 50'000, .max_lines = 1, .grep = pattern("")})
            .text.ends_with(':' + first));
}

TEST_CASE("a search goes on while the text under it is evicted") {
  ScratchStore scratch(1 << 20);
  const auto output = scratch.begin(numbers(1, 150'000));
  const auto reader = output->select({.grep = pattern("^\\d+0000$"), .max_chars = 1000});
  std::optional<Excerpt> found;
  for (int first = 150'001; !(found = reader->step()); first += 30'000)
    output->write(numbers(first, first + 29'999));
  CHECK(found->text.starts_with("10000:10000\n20000:20000\n"));
  CHECK_THAT(found->text, !mentions("160000"));
  CHECK(found->loss);
}

TEST_CASE("a disk that fails costs only the middle") {
  const auto [resource, value, cause] = GENERATE(table<int, rlim_t, int>(
      {{RLIMIT_FSIZE, 0, EFBIG}, {RLIMIT_FSIZE, 200'000, EFBIG}, {RLIMIT_NOFILE, 0, EMFILE}}));
  const std::string text = numbers(1, 150'000);
  ScratchStore scratch;
  // UBSan needs a pipe the first time that it meets a type.
  {
    const LoweredLimit rehearsal(RLIMIT_FSIZE, 0);
    scratch.ran(text.substr(0, 200'000))->take_unread(1);
  }
  Excerpt excerpt;
  {
    const LoweredLimit lowered(resource, value);
    excerpt = scratch.ran(text)->take_unread(20'000);
  }
  require_head_and_tail(excerpt, 150'000);
  CHECK(excerpt.loss->system_error == std::generic_category().message(cause));
  CHECK_FALSE(excerpt.extent->file);
}

TEST_CASE("a deleted folder costs only what was in it") {
  ScratchStore scratch;
  const auto small = scratch.ran("small");
  small->take_silently();
  const auto output = scratch.begin(numbers(1, 50'000));
  fs::remove_all(scratch.folder);
  output->write(numbers(50'001, 100'000));
  const Excerpt excerpt = output->take_unread(20'000);
  require_head_and_tail(excerpt, 100'000);
  CHECK(excerpt.loss->system_error);
  CHECK(read_all(*output, {.from_line = 60'000, .max_lines = 1}).text == "60000\n");
  CHECK(contents(*small->take_silently().extent->file) == "small");
}

TEST_CASE("the store takes its files with it") {
  ScratchStore scratch;
  scratch.ran("")->take_silently();
  std::shared_ptr<Output> held;
  {
    OutputStore store([&] { return scratch.folder; }, 1 << 20, {});
    held = store.begin(1);
    held->write(numbers(1, 50'000));
    CHECK(count_entries(scratch.folder) == 2);
  }
  held->write(numbers(50'001, 100'000));
  CHECK(count_entries(scratch.folder) == 1);
  require_head_and_tail(held->take_unread(20'000), 100'000);
}

TEST_CASE("a store can move all its output to disk") {
  ScratchStore scratch;
  scratch.ran("small");
  scratch.begin(numbers(1, 3000));
  CHECK(scratch.store.disk_bytes() == 0);
  scratch.store.move_to_disk();
  CHECK(count_entries(scratch.folder) == 1);
  CHECK(scratch.store.disk_bytes() == scratch.disk_use());
  CHECK(scratch.store.find(2)->take_unread(20'000).text == numbers(1, 3000));
}

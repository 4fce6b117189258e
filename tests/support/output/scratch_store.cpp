#include "tests/support/output/scratch_store.hpp"

#include <fstream>
#include <sstream>

#include <unistd.h>

namespace shell_registry {

namespace fs = std::filesystem;

ScratchStore::ScratchStore(std::uint64_t max_bytes, Size size)
    : store(
          [this] {
            if (folder.empty() || !fs::exists(folder)) {
              std::string name = fs::temp_directory_path() / "spool-test-XXXXXX";
              if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
              folder = name;
            }
            return folder;
          },
          max_bytes, size) {}

ScratchStore::~ScratchStore() {
  std::error_code ignored;
  if (!folder.empty()) fs::remove_all(folder, ignored);
}

std::shared_ptr<Output> ScratchStore::begin(std::string_view bytes) {
  auto output = store.begin(++commands_);
  output->write(bytes);
  return output;
}

std::shared_ptr<Output> ScratchStore::ran(std::string_view bytes) {
  auto output = begin(bytes);
  output->finish();
  return output;
}

std::uint64_t ScratchStore::disk_use() const {
  constexpr std::uint64_t block = 4096;
  std::uint64_t total = 0;
  if (folder.empty()) return total;
  for (const auto& file : fs::directory_iterator(folder))
    total += (file.file_size() + block - 1) / block * block;
  return total;
}

Pattern pattern(std::string_view source) {
  return std::get<Pattern>(Pattern::compile(source));
}

Excerpt read_all(Output& output, Selection selection) {
  if (selection.max_chars == 0) selection.max_chars = 20'000;
  const auto reader = output.select(std::move(selection));
  while (true) {
    if (auto excerpt = reader->step()) return *excerpt;
  }
}

bool seen_by(Output::Watch& watch) {
  auto state = watch.step();
  while (state == Output::Watch::State::behind) state = watch.step();
  return state == Output::Watch::State::matched;
}

std::string numbers(int first, int last) {
  std::string text;
  for (int number = first; number <= last; ++number) (text += std::to_string(number)) += '\n';
  return text;
}

std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

}  // namespace shell_registry

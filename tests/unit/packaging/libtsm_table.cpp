#include <cstdint>
#include <set>
#include <vector>

#include "tests/support/catch.hpp"

// These functions are the only callers of libtsm's table, and its public header doesn't declare them.
extern "C" {
int tsm_symbol_table_new(void** table);
void tsm_symbol_table_unref(void* table);
std::uint32_t tsm_symbol_append(void* table, std::uint32_t symbol, std::uint32_t mark);
}

TEST_CASE("With our table, libtsm gives each combined character one number of its own") {
  void* table = nullptr;
  REQUIRE(tsm_symbol_table_new(&table) == 0);
  const auto combine_all = [&] {
    std::vector<std::uint32_t> numbers;
    // Marks that are 33 apart collide with the next letter's.
    for (std::uint32_t letter = 'a'; letter <= 'z'; ++letter) {
      for (std::uint32_t mark = 0x300; mark < 0x370; ++mark)
        numbers.push_back(tsm_symbol_append(table, letter, mark));
    }
    return numbers;
  };
  const auto numbers = combine_all();
  CHECK(std::set(numbers.begin(), numbers.end()).size() == numbers.size());
  CHECK(combine_all() == numbers);
  tsm_symbol_table_unref(table);
}

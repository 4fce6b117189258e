#pragma once

// Random shell scripts whose output, exit code and files are the same on every run.

#include <random>
#include <string>
#include <vector>

namespace scripts {

enum Shells : unsigned { bash = 1, zsh = 2, sh = 4, any = bash | zsh | sh };

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  /// Each @B in it stands for the next of `blocks`.
  std::string text;
  std::vector<Block> blocks;
};

[[nodiscard]] Block generate(Shells shell, std::seed_seq& seed);
[[nodiscard]] std::string text_of(const Block& block);
/// Every block that is one step simpler: a statement is left out, or gives way to a block inside it.
[[nodiscard]] std::vector<Block> simplifications(const Block& block);

}  // namespace scripts

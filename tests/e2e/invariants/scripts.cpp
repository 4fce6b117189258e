#include "tests/e2e/invariants/scripts.hpp"

#include <algorithm>
#include <span>

#include <re2/re2.h>

#include "tests/e2e/invariants/forms.hpp"

namespace scripts {
namespace {

constexpr std::string_view block_hole = "@B";
constexpr int max_depth = 3;

void fill_holes(std::string& text, std::string_view hole, int number) {
  for (auto at = text.find(hole); at != std::string::npos; at = text.find(hole, at))
    text.replace(at, hole.size(), std::to_string(number));
}

bool has_clash(const std::string& text, Shells shell) {
  return std::ranges::any_of(clashes, [&](const Clash& clash) {
    return (clash.shells & shell) != 0 && RE2::PartialMatch(text, clash.one) &&
           RE2::PartialMatch(text, clash.other);
  });
}

class Generator {
 public:
  Generator(Shells shell, std::seed_seq& seed) : shell_(shell), random_(seed) {}

  Statement statement(std::span<const Form> forms, int depth) {
    Statement made{.text = std::string(choose(forms))};
    fill_holes(made.text, "@N", between(1, 3));
    fill_holes(made.text, "@D", between(3, shell_ == bash ? 20 : 9));
    fill_holes(made.text, "@U", ++statements_);
    for (auto at = made.text.find(block_hole); at != std::string::npos;
         at = made.text.find(block_hole, at + 1))
      made.blocks.push_back(block(depth + 1));
    return made;
  }

 private:
  Block block(int depth) {
    Block made;
    for (int count = depth == 1 ? between(3, 8) : between(1, 3); count > 0; --count) {
      const bool nests = depth < max_depth && between(0, 3) == 0;
      made.push_back(nests ? statement(compound_forms, depth) : statement(simple_forms, depth));
    }
    return made;
  }

  std::string_view choose(std::span<const Form> forms) {
    for (;;) {
      const Form& form = forms[random_() % forms.size()];
      if ((form.shells & shell_) != 0) return form.text;
    }
  }

  /// The standard distributions differ between libraries, and a seed should mean the same everywhere.
  int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }

  Shells shell_;
  std::mt19937 random_;
  int statements_ = 0;
};

}  // namespace

Block generate(Shells shell, std::seed_seq& seed) {
  for (Generator generator(shell, seed);;) {
    Block script{generator.statement(frames, 0)};
    if (!has_clash(text_of(script), shell)) return script;
  }
}

std::string text_of(const Block& block) {
  std::string text;
  for (const Statement& statement : block) {
    std::string filled = statement.text;
    for (const Block& inner : statement.blocks)
      filled.replace(filled.find(block_hole), block_hole.size(), text_of(inner));
    text.append(text.empty() ? "" : "\n").append(filled);
  }
  return text;
}

std::vector<Block> simplifications(const Block& block) {
  std::vector<Block> simpler;
  for (auto statement = block.begin(); statement != block.end(); ++statement) {
    const auto replace_with = [&](const Block& replacement) {
      Block& changed = simpler.emplace_back(block.begin(), statement);
      changed.insert(changed.end(), replacement.begin(), replacement.end());
      changed.insert(changed.end(), statement + 1, block.end());
    };
    if (block.size() > 1) replace_with({});
    for (const Block& inner : statement->blocks) replace_with(inner);
    for (std::size_t index = 0; index < statement->blocks.size(); ++index) {
      for (Block& inner : simplifications(statement->blocks[index])) {
        Statement changed = *statement;
        changed.blocks[index] = std::move(inner);
        replace_with({changed});
      }
    }
  }
  return simpler;
}

}  // namespace scripts

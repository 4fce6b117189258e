// Compares packaging/musl/strings.cpp, which is linked in, with plain loops.

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

int main() {
  using Bytes = std::vector<unsigned char>;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run must be the same
  // Few values, so that near matches are common. One has the high bit, which a signed comparison gets wrong.
  const auto make = [&](std::size_t longest, unsigned rarity) {
    Bytes bytes(random() % (longest + 1));
    for (auto& byte : bytes) byte = random() % rarity == 0 ? 0xf0 : 'a';
    return bytes;
  };
  for (int round = 0; round < 200'000; ++round) {
    const unsigned rarity = 2 + (random() % 60);
    const Bytes text = make(100, rarity);
    const Bytes word = make(40, rarity);
    const auto* end = text.data() + text.size();
    const auto or_end = [&](const void* found) { return found != nullptr ? found : end; };

    const std::size_t shared = std::min(text.size(), word.size());
    const auto [left, right] = std::mismatch(text.data(), text.data() + shared, word.data());
    const int order = left == text.data() + shared ? 0 : *left - *right;
    const Bytes rare{0xf0};

    if (or_end(std::memchr(text.data(), 0xf0, text.size())) !=
            std::search(text.data(), end, rare.begin(), rare.end()) ||
        or_end(memrchr(text.data(), 0xf0, text.size())) !=
            std::find_end(text.data(), end, rare.begin(), rare.end()) ||
        (std::memcmp(text.data(), word.data(), shared) <=> 0) != (order <=> 0) ||
        or_end(memmem(text.data(), text.size(), word.data(), word.size())) !=
            std::search(text.data(), end, word.begin(), word.end())) {
      std::printf("FAILED in round %d\n", round);
      return 1;
    }
  }
}

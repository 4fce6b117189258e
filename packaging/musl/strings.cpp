// Replaces the searches and comparisons that every byte of output goes through. musl's and zig's take a byte
// or a word at a time. These take 16 bytes, with SSE2 or NEON, and never read outside their arguments.

#include <bit>
#include <cstddef>
#include <cstdint>

namespace {

using Byte = unsigned char;
constexpr std::size_t width = 16;
using Block = Byte __attribute__((ext_vector_type(width)));
using Flags = bool __attribute__((ext_vector_type(width)));
/// One bit for each byte of a block; the lowest is for the first.
using Mask = std::uint16_t;

Block load(const Byte* at) {
  Block block;
  __builtin_memcpy(&block, at, width);
  return block;
}

Mask mask_of(auto comparison) {
  return __builtin_bit_cast(Mask, __builtin_convertvector(comparison, Flags));
}

void* found(const Byte* at) {
  return const_cast<Byte*>(at);
}

}  // namespace

extern "C" {

void* memchr(const void* bytes, int value, std::size_t size) {
  const auto* at = static_cast<const Byte*>(bytes);
  const auto wanted = static_cast<Byte>(value);
  for (; size >= width; at += width, size -= width) {
    if (const Mask hits = mask_of(load(at) == wanted)) return found(at + std::countr_zero(hits));
  }
  for (; size > 0; ++at, --size) {
    if (*at == wanted) return found(at);
  }
  return nullptr;
}

void* memrchr(const void* bytes, int value, std::size_t size) {
  const auto* end = static_cast<const Byte*>(bytes) + size;
  const auto wanted = static_cast<Byte>(value);
  for (; size >= width; end -= width, size -= width) {
    if (const Mask hits = mask_of(load(end - width) == wanted))
      return found(end - 1 - std::countl_zero(hits));
  }
  for (; size > 0; --size) {
    if (*--end == wanted) return found(end);
  }
  return nullptr;
}

int memcmp(const void* left_bytes, const void* right_bytes, std::size_t size) {
  const auto* left = static_cast<const Byte*>(left_bytes);
  const auto* right = static_cast<const Byte*>(right_bytes);
  std::size_t at = 0;
  while (size - at >= width && mask_of(load(left + at) != load(right + at)) == 0) at += width;
  while (at < size && left[at] == right[at]) ++at;
  return at == size ? 0 : left[at] - right[at];
}

int bcmp(const void* left, const void* right, std::size_t size) {
  return memcmp(left, right, size);
}

/// Compares in full only where the first and the last byte both match. Its worst case is the product of the
/// two sizes, which suits the short words that the server looks for.
void* memmem(const void* bytes, std::size_t size, const void* word_bytes, std::size_t word_size) {
  const auto* at = static_cast<const Byte*>(bytes);
  const auto* word = static_cast<const Byte*>(word_bytes);
  if (word_size == 0) return found(at);
  if (word_size > size) return nullptr;
  const std::size_t last = word_size - 1;
  std::size_t starts = size - last;
  for (; starts >= width; at += width, starts -= width) {
    Mask hits = mask_of((load(at) == word[0]) & (load(at + last) == word[last]));
    for (; hits != 0; hits &= hits - 1) {
      const Byte* start = at + std::countr_zero(hits);
      if (memcmp(start, word, last) == 0) return found(start);
    }
  }
  for (; starts > 0; ++at, --starts) {
    if (memcmp(at, word, word_size) == 0) return found(at);
  }
  return nullptr;
}

}  // extern "C"

#include <algorithm>
#include <cerrno>
#include <new>
#include <optional>
#include <unordered_map>

#include "shl-htable.h"

namespace {

/// The elements by their hash. Every call passes the hash, so the hash function is never needed.
using Entries = std::unordered_multimap<size_t, void*>;

/// Null until the first insertion, since initialising has no way to fail.
Entries* entries_of(const shl_htable* table) {
  return static_cast<Entries*>(table->entries);
}

std::optional<Entries::iterator> find_entry(const shl_htable* table, const void* key, size_t hash,
                                            void** found) {
  if (table->entries == nullptr) return std::nullopt;
  const auto [first, last] = entries_of(table)->equal_range(hash);
  const auto entry =
      std::find_if(first, last, [&](const auto& each) { return table->equal(each.second, key); });
  if (entry == last) return std::nullopt;
  if (found != nullptr) *found = entry->second;
  return entry;
}

}  // namespace

void shl_htable_init(shl_htable* table, bool (*equal)(const void*, const void*),
                     size_t (* /*hash*/)(const void*, void*), void* /*context*/) {
  *table = {.equal = equal};
}

void shl_htable_clear(shl_htable* table, void (*release)(void*, void*), void* context) {
  if (table->entries == nullptr) return;
  for (const auto& [hash, element] : *entries_of(table)) release(element, context);
  delete entries_of(table);
  table->entries = nullptr;
}

int shl_htable_insert(shl_htable* table, void* element, size_t hash) try {
  if (table->entries == nullptr) table->entries = new Entries;
  entries_of(table)->emplace(hash, element);
  return 0;
} catch (const std::bad_alloc&) {
  return -ENOMEM;
}

bool shl_htable_lookup(shl_htable* table, const void* key, size_t hash, void** found) {
  return find_entry(table, key, hash, found).has_value();
}

bool shl_htable_remove(shl_htable* table, const void* key, size_t hash, void** found) {
  const auto entry = find_entry(table, key, hash, found);
  if (entry) entries_of(table)->erase(*entry);
  return entry.has_value();
}

// The set in which libtsm keeps characters that have combining marks. libtsm's own is under the LGPL, unlike
// the rest of it, so the static executables have this one. It has only what tsm-unicode.c calls.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// This must fit in the room that an already compiled libtsm.a has set aside for its own table. That table holds at
// least the three pointers with which it is initialised, so two will fit.
struct shl_htable {
  bool (*equal)(const void*, const void*);
  void* entries;
};

void shl_htable_init(struct shl_htable* table, bool (*equal)(const void*, const void*),
                     size_t (*hash)(const void*, void*), void* context);
void shl_htable_clear(struct shl_htable* table, void (*release)(void*, void*), void* context);
// Returns 0, or a negative errno.
int shl_htable_insert(struct shl_htable* table, void* element, size_t hash);
// These two say whether an element equals `key`, and store it in `found` unless that is null.
bool shl_htable_lookup(struct shl_htable* table, const void* key, size_t hash, void** found);
bool shl_htable_remove(struct shl_htable* table, const void* key, size_t hash, void** found);

#ifdef __cplusplus
}
#endif

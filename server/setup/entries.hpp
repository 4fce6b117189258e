#pragma once

// Finds our entry in a client's files, works out what it should become, and writes that.

#include <optional>
#include <string>
#include <vector>

#include "server/options/options.hpp"
#include "server/setup/clients.hpp"

namespace server::setup {

/// What a client's file holds under our name.
struct Existing {
  Place place;
  std::string text{};
  std::optional<Entry> entry{};
  Value other_fields = Value::object();
  /// The entry starts something that `setup` did not put there, such as ssh, or names a URL.
  bool foreign = false;
};

/// What a file is to become.
struct Edit {
  Existing existing;
  std::string text;
  /// Nothing for a removal.
  std::optional<Entry> entry;
};

/// Why `setup` leaves a foreign entry alone.
std::string why_foreign(const Entry& entry);

// These throw FileError.

/// The client's files. If a replacement is in force and has a file of its own for the entry, that comes
/// first.
std::vector<Place> places_in_use(const KnownClient& client, bool replacing = false);

Existing existing_in(const KnownClient& client, const Place& place);

/// Gives the file an entry for this executable. A new entry starts as a copy of `model`, if that is given.
Edit plan_entry(const KnownClient& client, const Existing& existing, const EntryOptions& options,
                const Existing* model = nullptr);
Edit plan_removal(const Existing& existing);

/// Makes the edit, and returns words for what it did, such as "added to".
std::string carry_out(const KnownClient& client, const Edit& edit);

}  // namespace server::setup

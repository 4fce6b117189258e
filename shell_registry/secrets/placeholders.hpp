#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {

inline constexpr std::string_view placeholder_prefix = "[redacted ";

/// The first text that has a placeholder's form, whether or not it is one. Empty if there is
/// none.
std::string_view find_placeholder(std::string_view text);
/// Matches text of a placeholder's form that starts at `at` in terminal bytes.
SecretMatch match_placeholder(std::string_view bytes, std::size_t at);

/// Which placeholder stands for which text: `[redacted NAME]`, then `[redacted NAME 2]`. Each stands for the
/// very characters that it has replaced, so a secret that is quoted in two ways has two.
class Placeholders {
 public:
  /// Past either limit the oldest is forgotten. Its label is never used again.
  static constexpr std::size_t max_entries = 65'536;
  static constexpr std::size_t max_bytes = std::size_t{16} << 20;
  /// Once this many names are in use, each new secret is labelled "secret".
  static constexpr std::size_t max_names = 4096;

  struct Entry {
    /// Whether output contained this label as ordinary text before any secret needed it. Such a label stands
    /// for itself, and is never given to a secret.
    [[nodiscard]] bool is_plain_text() const { return label == text; }

    /// The whole placeholder, brackets included.
    std::string label;
    std::string text;
    /// Entries are numbered from 0, in the order in which they were made.
    std::uint64_t serial;
    /// The text was recognised only by its lead, such as `password:`, and would not be found without that.
    bool needs_lead = false;
  };

  Placeholders() = default;
  Placeholders(const Placeholders&) = delete;

  /// The name in a label: "NAME" for `[redacted NAME 2]`.
  static std::string_view name_in(std::string_view label);

  // An entry is valid until the next is made.
  const Entry& for_secret(std::string_view name, std::string_view text, bool needs_lead = false);
  /// For output that has a placeholder's form.
  const Entry& for_lookalike(std::string_view text);
  [[nodiscard]] const Entry* find(std::string_view label) const;

  [[nodiscard]] bool has_forgotten(std::string_view label) const;
  /// The serial of the oldest entry that has not been forgotten.
  [[nodiscard]] std::uint64_t oldest_serial() const { return next_serial_ - oldest_first_.size(); }

 private:
  [[nodiscard]] bool has_used(std::string_view label) const;
  const Entry& add(std::string label, std::string_view text, bool needs_lead);

  std::deque<Entry> oldest_first_;
  std::unordered_map<std::string_view, const Entry*> by_label_;
  std::unordered_map<std::string_view, const Entry*> by_text_;
  /// For each name, the number of its latest label.
  std::map<std::string, std::uint64_t, std::less<>> numbers_;
  std::uint64_t next_serial_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace shell_registry

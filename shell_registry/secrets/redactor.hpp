#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/secrets/secrets.hpp"

namespace shell_registry {

/// Where the bytes come from. That decides which text a placeholder turns back into.
enum class Medium {
  /// A placeholder stands for the very bytes that it has replaced.
  text,
  /// For a pipe or a terminal, it stands for their text as a transcript would show it, without escape
  /// sequences.
  pipe,
  terminal,
};

/// Replaces secrets with placeholders in a stream of bytes, however that is split. It holds back only
/// what may be the start of one. Each view that it returns lasts until the next call.
class Redactor {
 public:
  Redactor(Secrets& secrets, Medium medium) : secrets_(secrets), medium_(medium) {}

  std::string_view filter(std::string_view bytes, Time now);
  /// When to call `release`, if nothing more comes.
  [[nodiscard]] Time due() const { return hold_ ? filtered_at_ + *hold_ : Time::max(); }
  /// Returns the held bytes if their time is up, or if they were to be held for no longer than `hold`. If
  /// they turn out to start a secret after all, the rest of that secret gets a placeholder.
  std::string_view release(Time now, Duration hold = {});
  /// Returns all the held bytes. The next `filter` starts a new stream.
  std::string_view finish();

 private:
  std::string_view scan(Duration waited);
  void pass_until(std::size_t end);
  [[nodiscard]] std::string text_between(std::size_t start, std::size_t end) const;
  SecretMatch match_lookalike(std::size_t at);
  void replace(std::size_t start, const SecretMatch& match, bool needs_lead);
  void drop_scanned();

  Secrets& secrets_;
  Medium medium_;
  /// The latest bytes, unredacted. `undecided_` and `done_` are offsets into them.
  std::string bytes_;
  /// Where the first secret may start that is still undecided.
  std::size_t undecided_ = 0;
  /// Up to here, all has been passed on or replaced.
  std::size_t done_ = 0;
  std::string passed_;
  std::optional<Duration> hold_;
  Time filtered_at_;
};

/// Redacts a complete text in one call.
std::string redacted(Secrets& secrets, std::string_view text);

}  // namespace shell_registry

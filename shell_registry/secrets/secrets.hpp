#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {

/// What is to be redacted: the well-known formats, and the values that it has been told of. All shells share
/// one, and a value stays in it after its variable has gone.
class Secrets {
 public:
  static constexpr std::size_t min_characters = 8;
  /// Past either limit, the oldest value is forgotten until it is learnt again.
  static constexpr std::size_t max_values = 4096;
  static constexpr std::size_t max_bytes = std::size_t{8} << 20;

  Secrets();
  Secrets(const Secrets&) = delete;

  /// Does nothing unless the name says that it is a secret, and the value is long enough.
  void learn(std::string_view name, std::string_view value);
  /// From a command's text, before the command has made variables of them.
  void learn_assignments(std::string_view script);

  /// The first place from `from` on where a secret may start, or else the end. This is the loop that a flood
  /// of output goes through.
  [[nodiscard]] std::size_t next_candidate(std::string_view bytes, std::size_t from) const;
  /// The longest secret that starts there. Its name is valid until the next is learnt.
  [[nodiscard]] SecretMatch match(std::string_view bytes, std::size_t at) const;

 private:
  /// By value, the variable's name. Each run of white space in a value is one space here.
  using Names = std::map<std::string, std::string, std::less<>>;

  void add(std::string_view name, std::string_view value);
  void allow_start(std::string_view text);
  void mark_pair(char first, char second, std::uint8_t bits);
  [[nodiscard]] bool is_marked(char first, char second, std::uint8_t bits) const;
  [[nodiscard]] bool goes_on(std::string_view bytes, std::size_t at) const;

  Names names_;
  std::deque<Names::iterator> oldest_first_;
  std::size_t bytes_ = 0;
  std::array<std::vector<Names::iterator>, 256> by_first_byte_;
  /// For each two bytes, the ways in which a secret may have them as its first and second byte (the low bits)
  /// or as its second and third (the high bits). So two look-ups test three bytes.
  std::array<std::uint8_t, 1 << 16> pairs_{};
};

}  // namespace shell_registry

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shell_registry {

/// Rules out text that lacks the words a pattern needs, several times faster than RE2 can run the pattern.
class Prefilter {
 public:
  /// How much to pass at a time: few enough lines that most batches have none of the words.
  static constexpr std::size_t batch_bytes = 2 << 10;

  /// Rules out nothing.
  Prefilter() = default;
  explicit Prefilter(const std::string& pattern);

  [[nodiscard]] bool may_match(std::string_view text) const;

 private:
  /// In lower case. Every match holds at least one.
  std::vector<std::string> words_;
};

}  // namespace shell_registry

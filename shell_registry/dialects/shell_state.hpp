#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shell_registry {

using SharedText = std::shared_ptr<const std::string>;

/// Keeps one copy of equal texts: most shells have the same hundreds of kilobytes of functions.
class TextPool {
 public:
  SharedText share(std::string_view text);

 private:
  std::vector<std::weak_ptr<const std::string>> texts_;
};

/// What a shell has saved of itself. Apart from `names`, each part is code in its language that restores it.
struct ShellState {
  static constexpr std::size_t max_bytes = std::size_t{32} << 20;
  static constexpr std::size_t part_count = 5;

  /// `saved` has the parts in this order, each ended by a NUL. Nothing if it is incomplete.
  static std::optional<ShellState> parse(std::string_view saved, TextPool& pool);

  [[nodiscard]] bool defines(std::string_view name) const;
  /// The functions and aliases that `other` lacks.
  [[nodiscard]] std::vector<std::string_view> names_beyond(const ShellState& other) const;
  [[nodiscard]] std::vector<const std::string*> parts() const;

  SharedText variables;
  /// A line for each function and alias, which ends with its name.
  SharedText names;
  SharedText functions;
  SharedText options;
  SharedText aliases;
};

/// By a variable's name, the statement that sets it.
using Declarations = std::map<std::string_view, std::string_view>;
/// By name, the code that defines each thing of one kind.
using Definitions = std::map<std::string, std::string, std::less<>>;

}  // namespace shell_registry

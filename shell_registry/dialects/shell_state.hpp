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

/// What a shell has saved of itself. Most parts are code in its language that restores them.
struct ShellState {
  static constexpr std::size_t max_bytes = std::size_t{32} << 20;
  static constexpr std::size_t part_count = 7;

  /// `saved` has the parts in this order, each ended by a NUL. A `=` after the first two stands for the rest
  /// of `earlier`. Nothing if it is incomplete.
  static std::optional<ShellState> parse(std::string_view saved, TextPool& pool,
                                         const std::optional<ShellState>& earlier = std::nullopt);
  /// Whether `saved` has all the parts itself.
  static bool is_whole(std::string_view saved) { return saved.ends_with('\0'); }

  [[nodiscard]] bool defines(std::string_view name) const;
  [[nodiscard]] std::vector<const std::string*> parts() const;

  SharedText variables = nothing();
  /// A line for each option, and for the umask, the directory stack and each module.
  SharedText options = nothing();
  /// A line for each function and alias, which ends with its name.
  SharedText names = nothing();
  SharedText functions = nothing();
  /// A line for each function: its name, and where and how it was defined.
  SharedText origins = nothing();
  SharedText aliases = nothing();
  /// What no copy gets. A line such as `#traps` stands before the listing of each kind.
  SharedText attachments = nothing();

 private:
  static SharedText nothing();
};

/// By a variable's name, the statement that sets it.
using Declarations = std::map<std::string_view, std::string_view>;

/// By name, the code that defines each thing of one kind.
using Definitions = std::map<std::string, std::string, std::less<>>;

/// For lines that are a name, a space and the rest.
Declarations lines_by_name(std::string_view lines);

}  // namespace shell_registry

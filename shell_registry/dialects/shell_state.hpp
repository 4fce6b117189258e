#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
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
  /// of `earlier`. If it starts with `+`, it has only the first part, which adds to the earlier one. Nothing
  /// if it is incomplete.
  static std::optional<ShellState> parse(std::string_view saved, TextPool& pool,
                                         const std::optional<ShellState>& earlier = std::nullopt);
  /// Whether `saved` has all the parts itself.
  static bool is_whole(std::string_view saved) { return saved.ends_with('\0'); }

  [[nodiscard]] bool defines(std::string_view name) const;
  /// Whether a signal can change the state, even while the shell is idle.
  [[nodiscard]] bool traps_signals() const;
  [[nodiscard]] std::vector<const std::string*> parts() const;
  [[nodiscard]] std::size_t bytes() const;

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
  /// How many more bytes may be added to `variables`, before all of them are to be listed again.
  std::size_t room_for_updates = 0;

 private:
  static SharedText nothing();
};

/// A name, and the code that defines the thing of that name.
using Declaration = std::pair<std::string_view, std::string_view>;

/// The declarations of one kind, in the order of their names. There may be a million, so it is a flat list of
/// views.
class Declarations {
 public:
  Declarations() = default;
  /// Of those with the same name, the last counts.
  explicit Declarations(std::vector<Declaration> all);

  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  [[nodiscard]] bool contains(std::string_view name) const { return find(name).has_value(); }
  [[nodiscard]] bool empty() const { return sorted_.empty(); }
  [[nodiscard]] auto begin() const { return sorted_.begin(); }
  [[nodiscard]] auto end() const { return sorted_.end(); }

 private:
  std::vector<Declaration> sorted_;
};

/// Takes a line that is a name, a space and the rest off the front of `lines`.
Declaration take_named_line(std::string_view& lines);
Declarations lines_by_name(std::string_view lines);

}  // namespace shell_registry

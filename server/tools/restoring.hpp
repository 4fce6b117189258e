#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/render/notes.hpp"
#include "server/safety/insertion.hpp"
#include "server/tools/context.hpp"

namespace server {

/// Turns the placeholders in one call's arguments back into their values, if its client has been shown them.
/// Do this last, so that rules and approvals see the placeholders.
class Restoring {
 public:
  explicit Restoring(Context context) : context_(std::move(context)) {}

  /// For text that no shell reads, such as a directory.
  void in_data(std::string& text);
  void in_script(std::string& script);
  /// For text that is typed into that shell's command, which may itself be a shell at its prompt.
  void in_input(std::string& text, bool pasted, const std::string& shell);

  /// Fails the call if a placeholder could not be turned back, and says whether it did.
  [[nodiscard]] bool refuse(const mcp::ToolCall& call) const;
  /// A note for the result, if some text looked like a placeholder but was passed on unchanged.
  [[nodiscard]] Notes notes() const;

 private:
  std::vector<Insertion> find_insertions(std::string_view text);
  void check_script(std::string_view script, const std::vector<Insertion>& insertions, bool interactive);
  /// `is_judged` says that the rules and the approvals have judged the text with its placeholders. The values
  /// may then not make it a denied or destructive command.
  void insert(std::string& text, const std::vector<Insertion>& insertions, bool is_judged);
  void set_refusal(std::string_view label, std::string_view why);

  Context context_;
  std::optional<std::string> refusal_;
  /// The name in the first text that looks like a placeholder, but is none that this client has been shown.
  std::string unknown_;
};

/// Restores the directory ahead of the other arguments, since the question to the person names where the
/// command will run. False if that has failed the call.
[[nodiscard]] bool restore_directory(const Context& context, const mcp::ToolCall& call,
                                     std::optional<std::string>& directory);

}  // namespace server

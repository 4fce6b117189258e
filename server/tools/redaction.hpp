#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "server/render/reply.hpp"
#include "server/safety/question.hpp"
#include "shell_registry/secrets/secrets.hpp"

namespace server {

/// Knows the secrets in this process's environment.
std::shared_ptr<shell_registry::Secrets> secrets_of_this_process();

/// The last step before text goes to one client. The library has redacted the shells' output as it came. This
/// covers directories, names, errors and output from before its secret was known, and remembers which
/// placeholders the client has been shown.
class Redaction {
 public:
  /// Without `secrets`, it does nothing.
  explicit Redaction(std::shared_ptr<shell_registry::Secrets> secrets) : secrets_(std::move(secrets)) {}

  void apply(std::string& text);
  /// Also adds `take_introduction`.
  void apply(Reply& reply);
  /// These two redact text that the person must judge, one word at a time. The model can make any text a
  /// secret by assigning it, and must not be able to hide a whole command that way.
  void apply(Question& question) const;
  void apply_within_words(std::string& text) const;
  /// For text that only the person sees, so its placeholders do not count as shown to the model.
  [[nodiscard]] std::string for_person(std::string_view text) const;

  /// A note that explains placeholders. It is returned once, after the first placeholder has been shown.
  std::optional<std::string> take_introduction();

  [[nodiscard]] shell_registry::Secrets* secrets() const { return secrets_.get(); }
  [[nodiscard]] bool has_shown(const shell_registry::Placeholders::Entry& entry) const {
    return shown_.contains(entry.serial);
  }

 private:
  void apply_to_fields(mcp::Json& value);
  void note_shown(std::string_view text);

  std::shared_ptr<shell_registry::Secrets> secrets_;
  /// The serial numbers of the placeholders that this client has been shown.
  std::set<std::uint64_t> shown_;
  std::string first_shown_;
  bool is_introduced_ = false;
};

}  // namespace server

#include "server/tools/ignored_arguments.hpp"

namespace server {

Notes ignored_arguments(const shell_registry::ExecuteRequest& request) {
  Notes notes;
  if (request.background) {
    constexpr std::string_view reason = "a background command has no timeout";
    // With waitFor, timeoutSeconds bounds the wait for a match.
    if (request.timeout && !request.wait_for) notes.push_back(ignored_note("timeoutSeconds", reason));
    if (request.on_timeout) notes.push_back(ignored_note("onTimeout", reason));
    if (request.interactive) notes.push_back(ignored_note("interactive", reason));
  } else if (request.interactive && request.timeout && request.on_timeout) {
    notes.push_back(ignored_note("interactive", "it only sets defaults for timeoutSeconds and onTimeout"));
  }
  if (request.silence && request.max_chars)
    notes.push_back(ignored_note("maxOutputChars", "silenceOutput returns no output"));
  return notes;
}

Notes ignored_arguments(const shell_registry::ReadRequest& request) {
  Notes notes;
  if (request.context > 0 && !request.grep) notes.push_back(ignored_note("context", "it needs grep"));
  if (request.wait_for && request.shell.empty())
    notes.push_back(ignored_note("waitFor", "a match ends the wait only if shellId is given"));
  return notes;
}

std::string ignored_note(std::string_view name, std::string_view reason) {
  return std::string(name).append(" was ignored: ").append(reason).append(".");
}

}  // namespace server

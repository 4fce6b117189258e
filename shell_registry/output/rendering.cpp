#include "shell_registry/output/rendering.hpp"

#include <re2/re2.h>

namespace shell_registry {
namespace {

/// `docker run -t` without `-i`.
bool runs_container_without_input(re2::StringPiece command) {
  static const RE2 options_of_a_run(
      R"(\b(?:docker|podman|nerdctl) +(?:container +)?(?:run|exec)((?:(?:[ \t]|\\\n)+-\S+(?: +[^-\s\\]\S*)?)+))",
      RE2::Latin1);
  static const RE2 terminal(R"(\s(?:-[dPq]*t[dPq]*|--tty)(?:\s|$))", RE2::Latin1);
  static const RE2 input(R"(\s(?:-[dPqt]*i|--interactive))", RE2::Latin1);
  re2::StringPiece options;
  return RE2::PartialMatch(command, options_of_a_run, &options) && RE2::PartialMatch(options, terminal) &&
         !RE2::PartialMatch(options, input);
}

/// `script` or `ssh -tt`, with input from a file or a pipe.
bool runs_relay_without_input(re2::StringPiece command) {
  static const RE2 redirected(R"((?m)(?:^|[;&|(]) *(?:script -|ssh .*-tt\b).*<)", RE2::Latin1);
  static const RE2 piped(R"([^|]\| *(?:script -|ssh .*-tt\b))", RE2::Latin1);
  return RE2::PartialMatch(command, redirected) || RE2::PartialMatch(command, piped);
}

}  // namespace

Rendering rendering_for(std::string_view command, bool tty) {
  if (!tty) return Rendering::plain;
  // A program that relays another terminal switches ours to raw mode only if it reads from it. Otherwise its
  // bytes are exactly those of a CRLF file, so only the command can tell the two apart.
  const re2::StringPiece text(command.data(), command.size());
  const bool stacked = runs_container_without_input(text) || runs_relay_without_input(text);
  return stacked ? Rendering::two_terminals : Rendering::terminal;
}

}  // namespace shell_registry

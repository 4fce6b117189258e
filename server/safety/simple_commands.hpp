#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/this_system.hpp"

namespace server {

/// One command of a script, without its quotes. A variable stands as `$NAME` or `${NAME}`, and any other
/// expansion as "$".
struct SimpleCommand {
  std::vector<std::string> words;
  /// Files that its output is redirected to.
  std::vector<std::string> outputs;
  /// Its here-document or here-string.
  std::string input;
  /// It reads what the command before it prints.
  bool piped = false;
  /// A word has a `*`, `?` or `[` outside quotes.
  bool has_glob = false;
};

/// The script is past `limits::command_nesting` or `limits::command_words`.
struct TooComplex {};

using CommandVisitor = std::function<void(const SimpleCommand&, int depth)>;

/// `posix` stands for fish too, and for PowerShell on systems other than Windows.
enum class Syntax { posix, powershell, cmd };

/// The syntaxes in which a script may be read on that system. It is not known which shell will get it, and on
/// Windows that may also be one in WSL or behind ssh.
std::span<const Syntax> syntaxes_on(base::System system);

/// Visits the commands of a script, those in substitutions included, each with its depth of nesting. It reads
/// words, not grammar, so any text is accepted. Throws TooComplex.
void for_each_command(std::string_view script, int depth, const CommandVisitor& visit,
                      Syntax syntax = Syntax::posix);

}  // namespace server

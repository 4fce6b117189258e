#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.hpp"
#include "shell_registry/person.hpp"

namespace server::dialog {

struct Launch {
  /// The program's path, and its arguments.
  std::vector<std::string> words;
  /// For its stdin. It must fit in a pipe.
  std::string input;
};

struct Exit {
  /// Nothing if the program printed too much, or its wrapper was killed.
  std::optional<int> status;
  std::string output;
};

/// What the person did in a dialog.
struct Response {
  enum class Kind { answered, closed, failed };
  Kind kind;
  /// The answer, or why it failed.
  std::string text;
};

/// A program that shows a dialog, and how to talk to it.
struct Program {
  /// `askpass` if it is given, else the system's. Nothing if there is none that could show a window.
  static std::optional<Program> find(const std::optional<std::string>& askpass,
                                     const base::Environment& environment);

  std::filesystem::path path;
  Launch (*launch)(const std::filesystem::path& path, const shell_registry::Prompt& prompt);
  /// Finds the answer in the output of a program that has exited with 0.
  Response (*read)(const std::string& output);

  [[nodiscard]] Response response(const Exit& exit) const;
};

}  // namespace server::dialog

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/terminal/echo_tracker.hpp"

namespace shell_registry {

/// Puts a person's keys together into the lines that a program would read.
class TypedLines {
 public:
  using OnLine = std::function<void(std::string_view line, bool hidden)>;

  void type(std::string_view keys, bool hidden, const OnLine& on_line);
  /// Passes on the keys so far as a line, since a program may have read them without Enter.
  void finish(const OnLine& on_line);

 private:
  std::string keys_;
  bool hidden_ = false;
};

/// Behind a relay such as ssh, only its echo shows that input was no password.
class UnprovenInput {
 public:
  /// `shown` is what to pass on once `keys` have been echoed. It takes the place of earlier input that has
  /// had no echo.
  void add(std::string_view keys, std::string shown);
  /// The input whose echo these bytes complete, if any.
  std::optional<std::string> prove(std::string_view bytes);

 private:
  EchoTracker echo_;
  std::optional<std::string> shown_;
};

}  // namespace shell_registry

#pragma once

#include <optional>
#include <string_view>

#include "base/posix/descriptor.hpp"
#include "shell_registry/terminal/size.hpp"

namespace server::attach {

/// The person's terminal, on stdin and stdout, raw and on its alternate screen. It is put back as it was by
/// the destructor, by any signal that ends the process and can be caught, and while the process is suspended.
/// There can be one at a time.
class OwnTerminal {
 public:
  /// Throws std::runtime_error if there is no terminal.
  OwnTerminal();
  OwnTerminal(const OwnTerminal&) = delete;
  ~OwnTerminal();

  /// Nothing if the terminal does not say.
  [[nodiscard]] static std::optional<shell_registry::Size> size();
  /// Blocks until all is written. Throws std::system_error.
  static void write(std::string_view bytes);

  /// A descriptor that is readable when `handle_signal` should be called. The terminal must be drawn afresh
  /// after that call.
  [[nodiscard]] int signals() const { return signals_.get(); }
  void handle_signal() const;

 private:
  base::Descriptor signals_;
};

}  // namespace server::attach

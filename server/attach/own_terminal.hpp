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

  /// Readable when `handle_signal` is due, after which the terminal must be drawn afresh.
  [[nodiscard]] int signals() const { return signals_.get(); }
  void handle_signal() const;

 private:
  base::Descriptor signals_;
};

}  // namespace server::attach

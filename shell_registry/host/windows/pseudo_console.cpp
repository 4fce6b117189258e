#include "shell_registry/host/windows/pseudo_console.hpp"

#include <bit>
#include <filesystem>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "base/own_process.hpp"

namespace shell_registry {
namespace {

struct ConsoleLibrary {
  decltype(&::CreatePseudoConsole) create;
  decltype(&::ClosePseudoConsole) close;
};

std::optional<ConsoleLibrary> load_own_console_library() {
  const auto folder = std::filesystem::path(base::own_executable().value_or("")).parent_path();
  // Without OpenConsole.exe, the library would quietly start the system's host.
  std::error_code ignored;
  if (folder.empty() || !std::filesystem::exists(folder / "OpenConsole.exe", ignored)) return std::nullopt;
  HMODULE module = ::LoadLibraryExW((folder / "conpty.dll").c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (module == nullptr) return std::nullopt;
  const ConsoleLibrary library{
      std::bit_cast<decltype(ConsoleLibrary::create)>(::GetProcAddress(module, "ConptyCreatePseudoConsole")),
      std::bit_cast<decltype(ConsoleLibrary::close)>(::GetProcAddress(module, "ConptyClosePseudoConsole"))};
  return library.create != nullptr && library.close != nullptr ? std::optional(library) : std::nullopt;
}

}  // namespace

PseudoConsole::PseudoConsole(Size size, const base::Handle& input, const base::Handle& output) {
  static const auto own = load_own_console_library();
  const COORD cells{static_cast<SHORT>(size.cols), static_cast<SHORT>(size.rows)};
  if (own && SUCCEEDED(own->create(cells, input.get(), output.get(), 0, &console_))) {
    close_ = own->close;
    return;
  }
  const HRESULT result = ::CreatePseudoConsole(cells, input.get(), output.get(), 0, &console_);
  if (FAILED(result)) throw base::system_failure("opening a pseudo console", result);
}

void PseudoConsole::close() {
  // Before Windows 11 24H2, the call waits until the processes have gone and their output has been read.
  if (console_ != nullptr) std::thread(close_, std::exchange(console_, nullptr)).detach();
}

}  // namespace shell_registry

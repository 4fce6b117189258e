#include "shell_registry/shell/typing.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "shell_registry/output/echo.hpp"

namespace shell_registry {
namespace {

/// A terminal holds no longer line, so the keys after this many count as another line.
constexpr std::size_t max_line_bytes = 4096;

}  // namespace

void TypedLines::type(std::string_view keys, bool hidden, const OnLine& on_line) {
  for (const char key : keys) {
    hidden_ |= hidden;
    if (key == '\x7f' || key == '\b') {
      while (!keys_.empty() && base::utf8::is_continuation(keys_.back())) keys_.pop_back();
      if (!keys_.empty()) keys_.pop_back();
      continue;
    }
    // Enter, Ctrl-C, Ctrl-D and Ctrl-U.
    const bool ends_line = base::is_one_of(key, "\r\n\3\4\25");
    if (!ends_line) keys_ += key;
    if (ends_line || keys_.size() == max_line_bytes) finish(on_line);
  }
}

void TypedLines::finish(const OnLine& on_line) {
  if (!keys_.empty()) on_line(Echo::text_of_keys(keys_), hidden_);
  keys_.clear();
  hidden_ = false;
}

void UnprovenInput::add(std::string_view keys, std::string shown) {
  echo_ = {};
  echo_.expect(keys, false);
  shown_ = std::move(shown);
}

std::optional<std::string> UnprovenInput::prove(std::string_view bytes) {
  if (!shown_) return std::nullopt;
  for (auto echo = echo_.find(bytes); !echo.empty(); echo = echo_.find(bytes))
    bytes = {echo.end(), bytes.end()};
  return echo_.is_complete() ? std::exchange(shown_, std::nullopt) : std::nullopt;
}

}  // namespace shell_registry

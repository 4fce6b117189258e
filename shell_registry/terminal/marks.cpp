#include "shell_registry/terminal/marks.hpp"

#include <algorithm>
#include <utility>

#include "base/byte_search.hpp"
#include "base/random.hpp"

namespace shell_registry {
namespace {

/// Where `opening` starts in `bytes`, or where a beginning of it runs into their end.
std::size_t find_opening(std::string_view bytes, std::string_view opening) {
  if (const auto found = base::find_first(bytes, opening); found != std::string_view::npos) return found;
  const std::size_t tail = bytes.size() - std::min(bytes.size(), opening.size());
  const std::size_t escape = bytes.substr(tail).rfind('\x1b');
  const bool begun = escape != std::string_view::npos && opening.starts_with(bytes.substr(tail + escape));
  return begun ? tail + escape : bytes.size();
}

}  // namespace

std::string make_nonce() {
  return "7" + base::random_digits(19, 10);
}

MarkScanner::MarkScanner(std::string_view nonce) : opening_("\x1b]" + std::string(nonce) + ';') {}

void MarkScanner::feed(std::string_view bytes, Listener& listener) {
  while (!bytes.empty()) {
    if (held_.empty()) {
      const std::size_t start = find_opening(bytes, opening_);
      if (start > 0) listener.on_text(bytes.substr(0, start));
      bytes.remove_prefix(start);
    }
    bytes = extend(bytes, listener);
  }
}

std::string_view MarkScanner::extend(std::string_view bytes, Listener& listener) {
  for (; !bytes.empty(); bytes.remove_prefix(1)) {
    const char byte = bytes.front();
    const bool opened = held_.size() >= opening_.size();
    if (opened && byte == '\a') {
      const std::string mark = std::exchange(held_, {});
      listener.on_mark(std::string_view(mark).substr(opening_.size()));
      return bytes.substr(1);
    }
    // ESC may start a true mark, so it ends a false one.
    const bool fits = opened ? byte != '\x1b' && held_.size() < opening_.size() + max_payload
                             : byte == opening_[held_.size()];
    if (!fits) {
      flush(listener);
      break;
    }
    held_ += byte;
  }
  return bytes;
}

void MarkScanner::flush(Listener& listener) {
  if (!held_.empty()) listener.on_text(std::exchange(held_, {}));
}

}  // namespace shell_registry

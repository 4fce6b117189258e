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
  for (; !bytes.empty() && held_.size() < opening_.size(); bytes.remove_prefix(1)) {
    if (bytes.front() != opening_[held_.size()]) {
      flush(listener);
      return bytes;
    }
    held_ += bytes.front();
  }
  if (bytes.empty()) return bytes;

  std::string_view part = bytes.substr(0, opening_.size() + max_payload - held_.size());
  // An ESC inside the payload shows that this was no mark, and may itself start a real one.
  for (const char end : {'\x1b', '\a'}) part = part.substr(0, part.find(end));
  held_ += part;
  bytes.remove_prefix(part.size());
  if (bytes.starts_with('\a')) {
    const std::string mark = std::exchange(held_, {});
    listener.on_mark(std::string_view(mark).substr(opening_.size()));
    return bytes.substr(1);
  }
  if (!bytes.empty()) flush(listener);
  return bytes;
}

void MarkScanner::flush(Listener& listener) {
  if (!held_.empty()) listener.on_text(std::exchange(held_, {}));
}

}  // namespace shell_registry

#include "shell_registry/files/line_window.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {

void LineWindow::feed(std::string_view text) {
  if (text.empty()) return;
  newlines_ += count_newlines(text);
  ends_in_line_ = !text.ends_with('\n');
  if (to_skip_ > 0) skip(text);
  if (is_full_ || text.empty()) return;

  const std::string_view fitting = first_lines(base::utf8::first(text, chars_left_), lines_left_);
  content_ += fitting;
  chars_left_ -= base::utf8::count(fitting);
  lines_left_ -= count_newlines(fitting);
  is_full_ = fitting.size() < text.size();
  if (const std::size_t last = content_.rfind('\n'); is_full_ && last != std::string::npos)
    content_.resize(last + 1);
}

void LineWindow::skip(std::string_view& text) {
  const std::string_view skipped = first_lines(text, to_skip_);
  text.remove_prefix(skipped.size());
  to_skip_ -= count_newlines(skipped);
  context_ += skipped;
  context_.erase(0, context_.size() - std::min(context_.size(), context_bytes));
}

}  // namespace shell_registry

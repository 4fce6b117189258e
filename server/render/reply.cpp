#include "server/render/reply.hpp"

#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace server {

void Reply::add_line(std::string_view line) {
  if (!text.empty()) text += '\n';
  text += line;
}

void Reply::add_notes(const Notes& notes) {
  for (const auto& note : notes) fields["notes"].push_back(note);
}

std::string Reply::text_with_notes() const {
  std::string all = text;
  if (!fields.contains("notes")) return all;
  for (const auto& note : fields["notes"]) all += '\n' + bracketed(note.get_ref<const std::string&>());
  return all;
}

std::string bracketed(std::string_view words) {
  // Pairs stay as they are, since they are common in prompts and paths: "[Y/n]", "app/[id]".
  const std::string shown = base::visible(words);
  std::vector<bool> paired(shown.size());
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    if (shown[at] == '[') open.push_back(at);
    if (shown[at] != ']' || open.empty()) continue;
    paired[open.back()] = paired[at] = true;
    open.pop_back();
  }

  std::string line = "[";
  for (std::size_t at = 0; at < shown.size(); ++at) {
    if (paired[at] || (shown[at] != '[' && shown[at] != ']')) {
      line += shown[at];
    } else {
      line += shown[at] == '[' ? "\\x5b" : "\\x5d";
    }
  }
  return line + ']';
}

std::string as_part(std::string_view name) {
  return base::replace_all(base::visible(name), "|", "\\x7c");
}

}  // namespace server

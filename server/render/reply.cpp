#include "server/render/reply.hpp"

namespace server {

void Reply::add_line(std::string_view line) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text += line;
}

void Reply::add_notes(const Notes& notes) {
  for (const auto& note : notes) {
    add_line("[" + note + "]");
    fields["notes"].push_back(note);
  }
}

}  // namespace server

// Making output unread again, when the result that held it did not reach its client.

#include <algorithm>
#include <iterator>

#include "shell_registry/output/error_finder.hpp"
#include "shell_registry/output/output.hpp"
#include "shell_registry/output/spooled_transcript.hpp"

namespace shell_registry {

struct Output::Bookmark {
  Returned returned;
  ErrorFinder errors;
};

std::shared_ptr<const Output::Bookmark> Output::bookmark() const {
  return std::make_shared<const Bookmark>(Bookmark{source_->returned(), source_->settled_errors()});
}

void Output::rewind(const Bookmark& bookmark) {
  source_->rewind(bookmark.returned, bookmark.errors);
}

void SpooledTranscript::rewind(const Returned& earlier, const ErrorFinder& errors) {
  const OutputView all = text();
  if (earlier.first_unread(all).offset < returned_.first_unread(all).offset) returned_ = earlier;
  errors_.restore(errors);
}

void ErrorFinder::restore(const ErrorFinder& earlier) {
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    std::vector<ErrorLine> all;
    std::ranges::set_union(earlier.found_[rank], found_[rank], std::back_inserter(all), {},
                           &ErrorLine::offset, &ErrorLine::offset);
    all.resize(std::min(all.size(), max_findings_a_rank));
    found_[rank] = std::move(all);
  }
}

}  // namespace shell_registry

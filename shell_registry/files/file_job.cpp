#include "shell_registry/files/file_job.hpp"

#include <utility>

namespace shell_registry {

FileLink& FileJob::add_link(std::string source, std::string target) {
  return links_.emplace_back(std::move(source), std::move(target),
                             [this](file::Fault fault) { report(std::move(fault)); });
}

void FileJob::report(FileResult result) {
  if (!std::holds_alternative<file::Progress>(result_)) return;
  result_ = std::move(result);
  if (std::holds_alternative<file::Progress>(result_)) return;
  for (FileLink& link : links_) link.finish();
}

TextFileJob::TextFileJob(const TextFileRequest& request, Encoding encoding)
    : path_(request.path),
      encoding_name_(request.encoding),
      encoding_(std::move(encoding)),
      link_(add_link(path_, path_)) {}

void TextFileJob::scan_whole(std::uint64_t size, Scan::Take take) {
  if (size > max_text_file_bytes) return fail(file::Fault::Cause::too_large, max_text_file_bytes);
  whole_.emplace(link_, Scan::Stretch{.end = max_text_file_bytes + 1, .likely_end = size},
                 [this, take = std::move(take)](std::string_view bytes, bool is_last) {
                   scanned_ += bytes.size();
                   if (scanned_ > max_text_file_bytes)
                     return fail(file::Fault::Cause::too_large, max_text_file_bytes);
                   take(bytes, is_last);
                   whole_->go_on();
                 });
}

void TextFileJob::fail(file::Fault::Cause cause, std::uint64_t number) {
  report(file::Fault{cause, path_, encoding_name_, number});
}

}  // namespace shell_registry

#include <functional>

#include "shell_registry/files/checksum.hpp"
#include "shell_registry/files/file_job.hpp"

namespace shell_registry {
namespace {

/// It takes as many bytes as the source had at the start, so a log that grows can be copied.
class Copy final : public FileJob {
 public:
  Copy(const CopyFileRequest& request, bool in_one_shell)
      : request_(request),
        source_(add_link(request.from.path, in_one_shell ? request.to.path : "")),
        destination_(in_one_shell ? source_ : add_link("", request.to.path)) {
    source_.look_at_source([this](FileStatus status) {
      status_ = status;
      destination_.look_at_target([this](std::optional<FileStatus> old) {
        if (old && !request_.overwrite)
          return report(file::Fault{file::Fault::Cause::exists, request_.to.path});
        destination_.begin(status_.mode);
        &source_ == &destination_&& has_size() ? copy_within_shell() : stream();
      });
    });
  }

 private:
  /// A file under /proc has none, and may differ each time that it is read.
  [[nodiscard]] bool has_size() const { return status_.size > 0; }

  void copy_within_shell() {
    destination_.append_from_source(0, status_.size);
    source_.checksum(status_.size, std::bind_front(&Copy::commit, this));
  }

  void stream() {
    const Scan::Stretch all{.end = has_size() ? status_.size : max_text_file_bytes + 1,
                            .likely_end = status_.size};
    scan_.emplace(source_, all, [this](std::string_view bytes, bool is_last) {
      streamed_.add(bytes);
      destination_.append(bytes, [this, done = streamed_.size()] {
        report(file::Progress{done, status_.size});
        scan_->go_on();
      });
      if (is_last) check_source();
    });
  }

  void check_source() {
    using enum file::Fault::Cause;
    if (!has_size() && streamed_.size() > max_text_file_bytes)
      return report(file::Fault{too_large, request_.from.path, "", max_text_file_bytes});
    if (!has_size()) return commit(streamed_.text(), streamed_.size());
    source_.checksum(status_.size, [this](const std::string& checksum, std::uint64_t size) {
      checksum == streamed_.text() ? commit(checksum, size)
                                   : report(file::Fault{changed, request_.from.path});
    });
  }

  void commit(const std::string& checksum, std::uint64_t size) {
    // From here on, only the destination can tell what has come of the copy.
    if (&source_ != &destination_) source_.finish();
    destination_.commit(checksum, request_.overwrite ? FileLink::any_target : FileLink::no_target,
                        [this, size] { report(file::Copied{size}); });
  }

  const CopyFileRequest request_;
  FileLink& source_;
  FileLink& destination_;
  FileStatus status_;
  std::optional<Scan> scan_;
  Checksum streamed_;
};

}  // namespace

std::shared_ptr<FileJob> start_copy(const CopyFileRequest& request, bool in_one_shell) {
  return std::make_shared<Copy>(request, in_one_shell);
}

}  // namespace shell_registry

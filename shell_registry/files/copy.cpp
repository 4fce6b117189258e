#include "shell_registry/files/file_job.hpp"

namespace shell_registry {
namespace {

/// A copy takes as many bytes as the source had at the start, so that a log which grows can be copied.
class Copy final : public FileJob {
 public:
  Copy(const CopyFileRequest& request, bool in_one_shell)
      : request_(request),
        source_(add_link(request.from.path, in_one_shell ? request.to.path : "")),
        destination_(in_one_shell ? source_ : add_link("", request.to.path)) {
    source_.look_at_source([this](FileStatus status) {
      status_ = status;
      destination_.look_at_target([this](std::optional<FileStatus> old) { begin(old.has_value()); });
    });
  }

 private:
  using Cause = file::Fault::Cause;

  /// A file under /proc claims no size, and may differ each time that it is read.
  [[nodiscard]] bool has_size() const { return status_.size > 0; }

  void begin(bool has_target) {
    if (has_target && !request_.overwrite) return report(file::Fault{Cause::already_there, request_.to.path});
    const auto program = source_.checksum_program_shared_with(destination_);
    if (!program)
      return report(file::Fault{Cause::missing_program, request_.to.path,
                                "cksum or md5sum, the same on both machines"});
    checksum_program_ = *program;
    destination_.begin(status_.mode);
    // Within one shell a large file is copied in place. A small one is streamed, since its size can't be
    // relied on: all files under /sys claim 4,096 bytes.
    if (&source_ != &destination_ || status_.size < Scan::usual_window) return stream();
    destination_.append_from_source(0, status_.size);
    check(status_.size);
  }

  void stream() {
    const Scan::Stretch all{.end = has_size() ? status_.size : max_text_file_bytes + 1,
                            .likely_end = status_.size};
    scan_.emplace(source_, all, [this](std::string_view bytes, bool is_last) {
      streamed_ += bytes.size();
      if (!has_size() && streamed_ > max_text_file_bytes)
        return report(file::Fault{Cause::too_large, request_.from.path, "", max_text_file_bytes});
      destination_.append(bytes, [this, done = streamed_] {
        report(file::Progress{done, status_.size});
        scan_->go_on();
      });
      if (is_last) has_size() ? check(streamed_) : commit(streamed_);
    });
  }

  void check(std::uint64_t size) {
    source_.checksum(checksum_program_, status_.size, [this, size](const std::string& checksum) {
      destination_.expect_checksum(checksum_program_, checksum);
      commit(size);
    });
  }

  void commit(std::uint64_t size) {
    // From here on, only the destination can tell what has come of the copy.
    if (&source_ != &destination_) source_.finish();
    destination_.commit(size, request_.overwrite ? FileLink::Target::any : FileLink::Target::absent,
                        [this, size] { report(file::Copied{size}); });
  }

  const CopyFileRequest request_;
  FileLink& source_;
  FileLink& destination_;
  FileStatus status_;
  std::string_view checksum_program_;
  std::optional<Scan> scan_;
  std::uint64_t streamed_ = 0;
};

}  // namespace

std::shared_ptr<FileJob> start_copy(const CopyFileRequest& request, bool in_one_shell) {
  return std::make_shared<Copy>(request, in_one_shell);
}

}  // namespace shell_registry

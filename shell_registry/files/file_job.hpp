#pragma once

#include <deque>
#include <memory>
#include <string>
#include <variant>

#include "shell_registry/files.hpp"
#include "shell_registry/files/encoding.hpp"
#include "shell_registry/files/file_link.hpp"
#include "shell_registry/files/scan.hpp"

namespace shell_registry {

/// One read, write, edit or copy. It makes requests on its links until it has a result, and does no I/O.
class FileJob {
 public:
  FileJob(const FileJob&) = delete;
  virtual ~FileJob() = default;

  /// One for each shell that takes part. A copy's destination is the last.
  [[nodiscard]] std::deque<FileLink>& links() { return links_; }
  [[nodiscard]] const FileResult& result() const { return result_; }

 protected:
  FileJob() = default;

  FileLink& add_link(std::string source, std::string target);
  /// The first result other than `file::Progress` ends the job, and later ones are ignored.
  void report(FileResult result);

 private:
  std::deque<FileLink> links_;
  FileResult result_;
};

/// A job on one file, in an encoding.
class TextFileJob : public FileJob {
 protected:
  TextFileJob(const TextFileRequest& request, Encoding encoding);

  /// Gives `take` all of the file, or fails if that is too large. `size` is what the file claims.
  void scan_whole(std::uint64_t size, Scan::Take take);
  /// How many bytes `scan_whole` has given so far.
  [[nodiscard]] std::uint64_t scanned() const { return scanned_; }
  void fail(file::Fault::Cause cause, std::uint64_t number = 0);

  const std::string path_;
  /// The encoding's name as the request gave it.
  const std::string encoding_name_;
  Encoding encoding_;
  FileLink& link_;

 private:
  std::optional<Scan> whole_;
  std::uint64_t scanned_ = 0;
};

// In read.cpp, write.cpp, edit.cpp and copy.cpp.
std::shared_ptr<FileJob> start_job(ReadFileRequest request, Encoding encoding, const Config& config);
std::shared_ptr<FileJob> start_job(WriteFileRequest request, Encoding encoding, const Config& config);
std::shared_ptr<FileJob> start_job(EditFileRequest request, Encoding encoding, const Config& config);
std::shared_ptr<FileJob> start_copy(const CopyFileRequest& request, bool in_one_shell);

}  // namespace shell_registry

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
  /// Only the first result counts that is not progress.
  void report(FileResult result);

 private:
  std::deque<FileLink> links_;
  FileResult result_;
};

/// A job on one file, in an encoding.
class TextFileJob : public FileJob {
 protected:
  TextFileJob(const TextFileRequest& request, Encoding encoding);

  /// Gives `take` all of the file, which has that size or so, unless it is too large.
  void scan_whole(std::uint64_t size, Scan::Take take);
  /// How many bytes that has given so far.
  [[nodiscard]] std::uint64_t scanned() const { return scanned_; }
  void fail(file::Fault::Cause cause, std::uint64_t number = 0);

  const std::string path_;
  /// As it was asked for.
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

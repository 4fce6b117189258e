#pragma once

// What a caller can ask about files, and what comes of it. A shell does the work, so a file is reached with
// that shell's machine, user, directory and sandbox.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace shell_registry {

/// Which shell a request is for. The fields mean what they do in ExecuteRequest.
struct Placement {
  std::optional<std::string> shell;
  std::optional<bool> inside;
  bool vouches_for_prompt = true;
};

struct FileAddress : Placement {
  /// May be relative to the shell's directory, or start with ~.
  std::string path;
};

/// The largest file that is read from end to end: one that is edited or overwritten with text, or is read in
/// UTF-16 or UTF-32. An edit may not make a file larger than this either.
inline constexpr std::uint64_t max_text_file_bytes = std::uint64_t{256} << 20;
inline constexpr std::uint64_t max_image_bytes = std::uint64_t{5} << 20;

/// Its texts are UTF-8, whatever the file's encoding.
struct TextFileRequest : FileAddress {
  /// As iconv names it.
  std::string encoding = "UTF-8";
};

struct ReadFileRequest : TextFileRequest {
  std::uint64_t from_line = 1;
  std::optional<std::size_t> max_lines;
  std::size_t max_chars = 30'000;
};

struct WriteFileRequest : TextFileRequest {
  std::string content;
};

struct EditFileRequest : TextFileRequest {
  std::string old_text;
  std::string new_text;
  /// Replaces every match. If false, `old_text` must occur exactly once.
  bool all = false;
};

/// Where a shell is named and `inside` is left open, an inner shell that it has entered is meant.
struct CopyFileRequest {
  FileAddress from;
  FileAddress to;
  bool overwrite = false;
};

struct FileRequest {
  /// Stands for a command's text in lists of shells, and for observers.
  std::string label;
  std::variant<ReadFileRequest, WriteFileRequest, EditFileRequest, CopyFileRequest> work;
};

namespace file {

struct Text {
  /// Whole lines, unless `is_cut`. It is redacted under `Config::secrets`, and otherwise exact.
  std::string content;
  std::uint64_t first_line = 1;
  /// How many of the file's lines `content` has.
  std::uint64_t lines = 0;
  std::uint64_t total_lines = 0;
  /// The first line alone is over the limit, and `content` is its start.
  bool is_cut = false;
};

struct Image {
  std::string mime_type;
  std::string bytes;
};

struct Written {
  std::uint64_t bytes = 0;
  bool is_new = false;
};

struct Edited {
  std::uint64_t replacements = 0;
  /// The file has CRLF, so the plain newlines of the request were taken to mean that.
  bool used_crlf = false;
  /// The file is not valid in the encoding in which the new text was written.
  bool mixes_encodings = false;
};

/// Work that has not ended. Only a copy counts its bytes.
struct Progress {
  std::uint64_t bytes = 0;
  std::uint64_t total_bytes = 0;
};

struct Copied {
  std::uint64_t bytes = 0;
};

/// The file is as it was, unless the cause is `unconfirmed` or `not_restored`.
struct Fault {
  enum class Cause {
    /// `detail` has the system's words.
    system,
    nul_in_path,
    no_home,
    folder,
    /// A device, a pipe or a socket.
    special,
    /// The shell's machine lacks a program that the work needs. `detail` is its name.
    missing_program,
    /// The shell could not run sh.
    not_started,
    already_there,
    /// Another program has written to the file during the edit.
    changed,
    /// What arrived is not what was sent.
    garbled,
    /// The work was stopped, or its shell has ended.
    cut_off,
    /// The same, but so late that the file may have been replaced, whole.
    unconfirmed,
    /// Writing in place has failed, and so has undoing that. `detail` is a file with the old content.
    not_restored,
    /// `number` is the limit.
    too_large,
    /// For these three, `detail` is the encoding.
    unknown_encoding,
    /// `number` is the offset of the first byte that is not valid.
    not_decodable,
    not_encodable,
    /// The old text occurs `number` times. If the file is not valid in the encoding, `detail` names that.
    not_once,
    /// It occurs both with plain newlines and with CRLF.
    mixed_line_ends,
  };
  Cause cause;
  /// The path as the request gave it.
  std::string path;
  std::string detail;
  std::uint64_t number = 0;
};

}  // namespace file

using FileResult = std::variant<file::Progress, file::Text, file::Image, file::Written, file::Edited,
                                file::Copied, file::Fault>;

}  // namespace shell_registry

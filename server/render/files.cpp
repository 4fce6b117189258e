#include "server/render/files.hpp"

#include <utility>

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace server {
namespace {

namespace file = shell_registry::file;

std::string lines_read(const file::Text& text) {
  if (text.lines == 0)
    return text.total_lines == 0 ? "Empty file" : fmt::format("No such line: it has {}", text.total_lines);
  if (text.lines == text.total_lines && !text.is_cut) return base::counted(text.lines, "line");
  return fmt::format("Lines {} to {} of {}", text.first_line, text.first_line + text.lines - 1,
                     text.total_lines);
}

Reply describe(file::Text text) {
  Reply reply{.text = lines_read(text)};
  // A reply's text can't show whether the file ends with a newline, so say it.
  if (!text.is_cut && !text.content.empty() && !text.content.ends_with('\n'))
    reply.text += ", no last newline";
  reply.fields["totalLines"] = text.total_lines;
  if (const std::uint64_t next = text.first_line + text.lines; next <= text.total_lines) {
    reply.text += fmt::format(", go on with fromLine {}", next);
    reply.fields["nextLine"] = next;
  }
  if (text.is_cut) {
    reply.add_notes(
        {fmt::format("Line {} is over the limit, so this is only its start. Raise maxOutputChars, or "
                     "print a part with a command such as cut -c.",
                     text.first_line)});
  }
  reply.fields["content"] = text.content;
  reply.output = std::move(text.content);
  return reply;
}

Reply describe(file::Image image) {
  Reply reply{
      .text = fmt::format("An image ({}) of {}", image.mime_type, base::counted(image.bytes.size(), "byte"))};
  reply.fields["mimeType"] = image.mime_type;
  reply.fields["bytes"] = image.bytes.size();
  reply.image = {std::move(image.mime_type), std::move(image.bytes)};
  return reply;
}

Reply describe(file::Written written) {
  Reply reply{.text = (written.is_new ? "Created the file with " : "Replaced the file with ") +
                      base::counted(written.bytes, "byte")};
  reply.fields["bytes"] = written.bytes;
  reply.fields["created"] = written.is_new;
  return reply;
}

Reply describe(file::Edited edited) {
  Reply reply{.text = "Made " + base::counted(edited.replacements, "replacement") +
                      (edited.used_crlf ? ", with CRLF for newlines" : "")};
  reply.fields["replacements"] = edited.replacements;
  if (edited.mixes_encodings)
    reply.add_notes(
        {"The rest of the file is in another encoding than the new text. To match it, pass encoding."});
  return reply;
}

/// A fault, a finished copy and a copy's progress are worded by `explain_fault` and `copy_note` instead.
Reply describe(const auto& /*result*/) {
  return {};
}

std::string count_advice(const file::Fault& fault) {
  if (fault.number > 1)
    return fmt::format("old occurs {} times. Add text around it until it is unique, or set all",
                       fault.number);
  return "old occurs 0 times. " +
         (fault.detail.empty() ? "Read the file again, and copy its text exactly, with its tabs and spaces"
                               : "The file is not valid " + fault.detail + ", so pass its encoding");
}

std::string reason_for(const file::Fault& fault) {
  using enum file::Fault::Cause;
  switch (fault.cause) {
    case system:
      return fault.detail.empty() ? "a program failed there, and gave no reason" : fault.detail;
    case nul_in_path:
      return "no path can contain a NUL byte";
    case no_home:
      return "that shell has no HOME";
    case folder:
      return "it is a folder. Give the path of a file";
    case special:
      return "it is a device, a pipe or a socket, and not a regular file. Use a command";
    case missing_program:
      return "the file tools need a program that was not in the PATH there: " + fault.detail;
    case not_started:
      return "the shell could not run sh and stty on its terminal, which the file tools need";
    case already_there:
      return "it exists. To replace it, set overwrite";
    case changed:
      return "something else changed it meanwhile. Look at it, and try again";
    case garbled:
      return "the bytes that arrived are not those that were sent. Another program may be using the file or "
             "the terminal";
    case cut_off:
    case unconfirmed:
      return "the work was stopped or took too long, or its shell or connection has ended";
    case not_restored:
      return "writing it in place failed half-way, and so did putting the old content back. That is saved "
             "in " +
             fault.detail;
    case too_large:
      return fmt::format("it is over the limit of {} MiB, or would be. Use a command or copy_file",
                         fault.number >> 20);
    case unknown_encoding:
      return "the encoding " + fault.detail +
             " is not known. Use a name such as UTF-8, ISO-8859-1, CP1252, UTF-16 or SHIFT_JIS";
    case not_decodable:
      return fmt::format(
          "it is not valid {} at byte {}. If it is text, pass its encoding, such as ISO-8859-1 or "
          "UTF-16. copy_file takes any file",
          fault.detail, fault.number);
    case not_encodable:
      return "the text has a character that the encoding " + fault.detail + " lacks";
    case not_once:
      return count_advice(fault);
    case mixed_line_ends:
      break;
  }
  return "old occurs both with plain newlines and with CRLF. Edit one line at a time";
}

std::string_view aftermath_of(file::Fault::Cause cause) {
  if (cause == file::Fault::Cause::not_restored) return "";
  if (cause == file::Fault::Cause::unconfirmed)
    return " The file has either all of its old content or all of the new: read it to see which.";
  return " No file was changed.";
}

}  // namespace

Reply describe_file(shell_registry::FileResult result) {
  return std::visit([](auto& each) { return describe(std::move(each)); }, result);
}

std::optional<std::string> copy_note(const shell_registry::FileResult& result) {
  if (const auto* fault = std::get_if<file::Fault>(&result)) return explain_fault(*fault);
  if (const auto* copied = std::get_if<file::Copied>(&result))
    return "Copied " + base::counted(copied->bytes, "byte") + '.';
  const auto* progress = std::get_if<file::Progress>(&result);
  if (progress == nullptr || progress->total_bytes == 0) return std::nullopt;
  return fmt::format("Copied {} of {} bytes so far.", progress->bytes, progress->total_bytes);
}

std::string explain_fault(const file::Fault& fault) {
  return fmt::format("{}: {}.{}", base::visible(base::clip(fault.path, 4096)),
                     base::visible(base::clip(reason_for(fault), 2000)), aftermath_of(fault.cause));
}

}  // namespace server

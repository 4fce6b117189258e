#include "server/tools/file_support.hpp"

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>

#include "base/strings.hpp"
#include "server/render/files.hpp"
#include "server/render/sandbox_notes.hpp"
#include "server/tools/approval.hpp"
#include "server/tools/restoring.hpp"

namespace server {
namespace {

using shell_registry::CommandResult;
using shell_registry::CopyFileRequest;
using shell_registry::FileAddress;
using shell_registry::FileRequest;

std::vector<FileAddress*> addresses_in(FileRequest& request) {
  return std::visit(
      []<class Work>(Work& work) -> std::vector<FileAddress*> {
        if constexpr (std::is_same_v<Work, CopyFileRequest>) {
          return {&work.from, &work.to};
        } else {
          return {&work};
        }
      },
      request.work);
}

void restore_secrets(Restoring& restoring, FileRequest& request) {
  for (FileAddress* address : addresses_in(request)) restoring.in_data(address->path);
  if (auto* write = std::get_if<shell_registry::WriteFileRequest>(&request.work))
    restoring.in_data(write->content);
  if (auto* edit = std::get_if<shell_registry::EditFileRequest>(&request.work)) {
    restoring.in_data(edit->old_text);
    restoring.in_data(edit->new_text);
  }
}

/// The fault to report if the call ends before the work has, as on a silent connection. A copy has none,
/// since it goes on after its call.
std::optional<shell_registry::file::Fault> fault_if_unfinished(FileRequest& request) {
  using enum shell_registry::file::Fault::Cause;
  if (std::holds_alternative<CopyFileRequest>(request.work)) return std::nullopt;
  const bool is_read = std::holds_alternative<shell_registry::ReadFileRequest>(request.work);
  return {{is_read ? cut_off : unconfirmed, addresses_in(request).front()->path}};
}

/// The text with which the call fails, if the result holds a fault.
std::optional<std::string> failure_in(CommandResult& result, const Context& context) {
  using shell_registry::file::Fault;
  const auto* fault = std::get_if<Fault>(&*result.file);
  if (fault == nullptr) return std::nullopt;
  Reply refusal{.text = explain_fault(*fault)};
  refusal.add_notes(sandbox_notes(result, context.registry.config().sandbox));
  refusal.add_notes({"This was in " + result.shell_id + ", at " +
                     (result.inside ? *result.inside + ':' : "") + result.directory + '.'});
  result.file.reset();
  refusal.add_notes(notes_for(result));
  return refusal.text_with_notes();
}

void submit_file_work(const Context& context, const mcp::ToolCall& call, FileRequest request) {
  const auto addresses = addresses_in(request);
  const bool opens_shell =
      std::ranges::any_of(addresses, [](const FileAddress* each) { return !each->shell; });
  if (const auto& refusal = context.workspace.refusal(); refusal && opens_shell) return call.fail(*refusal);
  const auto unfinished = fault_if_unfinished(request);
  Restoring restoring(context);
  restore_secrets(restoring, request);
  if (restoring.refuse(call)) return;

  const bool is_copy = addresses.size() > 1;
  CommandCall forwarded = forward_command(context, call);
  forwarded.reply = [=, notes = restoring.notes()](shell_registry::Outcome<CommandResult> outcome) {
    auto* result = std::get_if<CommandResult>(&outcome);
    if (result == nullptr) return context.fail(call, std::get<shell_registry::Error>(outcome));
    if (unfinished && std::holds_alternative<shell_registry::file::Progress>(*result->file))
      result->file = *unfinished;
    if (auto failure = failure_in(*result, context)) return context.fail(call, std::move(*failure));
    Reply reply = is_copy ? context.renderer.command(std::move(*result), {})
                          : context.renderer.file(std::move(*result));
    reply.add_notes(notes);
    context.reply(call, std::move(reply));
  };
  context.registry.use_file(std::move(request), std::move(forwarded));
}

/// Puts `sign` before each line, as a diff does.
std::string marked_lines(const std::string& text, const std::string& sign) {
  return base::replace_all('\n' + text, "\n", '\n' + sign);
}

/// What the person sees after the label of a request that changes a file.
std::string change_in(const FileRequest& request) {
  if (const auto* write = std::get_if<shell_registry::WriteFileRequest>(&request.work))
    return '\n' + write->content;
  if (const auto* edit = std::get_if<shell_registry::EditFileRequest>(&request.work)) {
    return (edit->all ? ", every occurrence" : "") + marked_lines(edit->old_text, "- ") +
           marked_lines(edit->new_text, "+ ");
  }
  return std::get<CopyFileRequest>(request.work).overwrite ? ", and overwrite" : "";
}

/// For each path, a line that says where its shell is. The path means another file if that changes while the
/// person is asked. If a shell is not found, this fails the call and returns nothing.
std::optional<std::vector<std::string>> facts_about(const Context& context, const mcp::ToolCall& call,
                                                    FileRequest& request) {
  std::vector<std::string> facts;
  for (const FileAddress* address : addresses_in(request)) {
    const auto destination = locate(context, call, address->shell);
    if (!destination) return std::nullopt;
    // Until the inner shell has been entered, only the command that leads there is known.
    const bool is_unentered = address->inside == true && !destination->inside;
    std::string place = destination->directory.empty() ? "wherever --via leads" : destination->directory;
    if (destination->inside) place += " on " + *destination->inside;
    if (is_unentered) place = "inside " + running_command(*destination);
    facts.push_back("The shell for " + address->path + ": " + place);
  }
  return facts;
}

}  // namespace

mcp::Parameter inside_parameter() {
  return {"inside", "As for a command."};
}

std::string file_schema(std::string_view properties) {
  return R"({"type": "object", "required": ["shellId"], "properties": {"shellId": {"type": "string"},
    "cwd": {"type": "string"}, "inside": {"type": "string"}, )" +
         std::string(properties) + "}}";
}

void use_file(const Context& context, const mcp::ToolCall& call, FileRequest request) {
  if (context.confirm != Confirm::always ||
      std::holds_alternative<shell_registry::ReadFileRequest>(request.work))
    return submit_file_work(context, call, std::move(request));
  if (const auto error = context.registry.settle_place(request)) return context.fail(call, *error);
  const auto facts = facts_about(context, call, request);
  if (!facts) return;
  Question question{
      .subject = request.label + change_in(request), .ask = "Change this file?", .facts = *facts};
  after_approval(context, call, std::move(question), [=]() mutable {
    const auto now = facts_about(context, call, request);
    if (!now) return;
    if (now == facts) return submit_file_work(context, call, std::move(request));
    call.fail("Nothing was done: the shell moved on while the user was asked. Call again.");
  });
}

}  // namespace server

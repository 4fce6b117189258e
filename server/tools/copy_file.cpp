#include "base/quoting.hpp"
#include "server/tools/file_support.hpp"
#include "server/tools/service.hpp"

namespace server {
namespace {

struct CopyArguments {
  std::string from;
  std::string to;
  std::optional<std::string> from_shell;
  std::optional<std::string> to_shell;
  std::optional<bool> inside;
  bool overwrite = false;
};

/// The tool has one `inside` for both ends. In a copy between two shells, it applies only to a shell that
/// runs a command, since an idle shell has no inner shell to enter.
shell_registry::FileAddress address_of(std::string path, const std::optional<std::string>& shell,
                                       const CopyArguments& arguments, const Context& context) {
  shell_registry::FileAddress address{{shell, arguments.inside}, std::move(path)};
  if (arguments.from_shell == arguments.to_shell) return address;
  const auto found = context.registry.destination(shell, std::nullopt);
  const auto* destination = std::get_if<shell_registry::Destination>(&found);
  if (arguments.inside != true || destination == nullptr || !destination->command) address.inside.reset();
  return address;
}

/// SHELL:PATH, in the way that scp writes HOST:PATH.
std::string spelt(const shell_registry::FileAddress& address) {
  return base::shell_word((address.shell ? *address.shell + ':' : "") + address.path);
}

void copy(const Context& context, const CopyArguments& arguments, const mcp::ToolCall& call) {
  shell_registry::CopyFileRequest request{
      address_of(arguments.from, arguments.from_shell, arguments, context),
      address_of(arguments.to, arguments.to_shell, arguments, context), arguments.overwrite};
  std::string label = "copy_file " + spelt(request.from) + ' ' + spelt(request.to);
  use_file(context, call, {std::move(label), std::move(request)});
}

}  // namespace

mcp::Tool copy_file(const Context& context) {
  return mcp::bind_tool<CopyArguments>(
      {.name = "copy_file",
       .title = "Copy a file",
       .description = "Copy any file between two shells, on any machines.",
       .annotations = {.open_world = false},
       .output_schema = command_schema()},
      {{&CopyArguments::from, {.name = "from", .required = true}},
       {&CopyArguments::to,
        {.name = "to", .description = "The copy's path, not its folder.", .required = true}},
       {&CopyArguments::from_shell, {"fromShellId", "Omit for this machine's current shell."}},
       {&CopyArguments::to_shell, {"toShellId", "The same."}},
       {&CopyArguments::overwrite, {"overwrite", "Replace a file that exists."}},
       {&CopyArguments::inside, inside_parameter()}},
      in_conversation(context, copy));
}

}  // namespace server

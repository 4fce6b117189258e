#pragma once

// What a server offers. This is all that a program writes to speak MCP.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/arguments.hpp"
#include "protocol/call.hpp"

namespace mcp {

struct Annotations {
  bool read_only = false;
  bool destructive = true;
  bool idempotent = false;
  bool open_world = true;
};

/// A page that a host of MCP Apps shows to the person. Other clients see neither it nor its tools.
struct App {
  /// It starts with ui://, and must change with the page, since hosts cache it.
  std::string_view uri;
  std::string_view name;
  std::string_view description;
  std::string_view html;
};

/// What a tool has to do with the service's App.
enum class AppRole {
  /// Only the model calls it.
  none,
  /// The host shows the page with its result. The person may call it too, without arguments.
  opens,
  /// Only the page calls it.
  serves,
};

struct Tool {
  std::string_view name;
  std::string_view title;
  std::string description;
  Annotations annotations;
  /// JSON text, or empty if the tool replies with text alone.
  std::string output_schema;
  /// Other names that it answers to, unlisted.
  std::vector<std::string_view> aliases;

  /// `bind_tool` fills `parameters` and `run`.
  std::vector<Parameter> parameters;
  std::function<void(std::vector<std::optional<Value>>, const ToolCall&)> run;

  /// Whether a stateless client is asked for its roots before this tool runs. See `Service::on_roots`.
  bool needs_roots = true;
  /// JSON text for the tool's `_meta`, or empty.
  std::string meta;
  AppRole app_role = AppRole::none;
};

/// Completes `tool` so that `run` gets its arguments as a struct. BadArgument from `run` fails the call too.
template <class Arguments, class Run>
Tool bind_tool(Tool tool, std::vector<Binding<Arguments>> bindings, Run run) {
  for (const auto& binding : bindings) tool.parameters.push_back(binding.parameter);
  tool.run = [bindings = std::move(bindings), run = std::move(run)](std::vector<std::optional<Value>> values,
                                                                    const ToolCall& call) {
    Arguments arguments;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      try {
        if (values[i]) bindings[i].store(arguments, std::move(*values[i]));
      } catch (const BadArgument& problem) {
        throw BadArgument(std::string(bindings[i].parameter.name) + " " + problem.what());
      }
    }
    run(std::move(arguments), call);
  };
  return tool;
}

struct ResourceTemplate {
  /// With simple {variables}, each standing for one path segment.
  std::string_view uri;
  std::string_view name;
  std::string_view description;
  /// Gets the variables' values in order, percent-decoded.
  std::function<void(const std::vector<std::string>&, const ResourceCall&)> read;
};

struct Service {
  std::string name;
  std::string version;
  std::string instructions;
  std::vector<Tool> tools;
  std::vector<ResourceTemplate> resources;
  /// If set, a client that has roots is asked for them, and calls wait briefly for the answer.
  std::function<void(std::vector<std::filesystem::path>)> on_roots;
  /// If set, is called when the tools have been listed, which is the first sign that one may be wanted.
  std::function<void()> on_tools_listed;
  /// If set, gets a line about each request and reply. It never holds arguments or results.
  std::function<void(const std::string&)> trace;
  /// If set, gets true when the client has left too many replies unread, and false when it has caught up.
  /// In between no call starts, and the service should hold its results back. It gets true from inside the
  /// reply that passed the limit, so it must do no more than take note of that.
  std::function<void(bool)> on_backlog;
  /// Declares the tasks extension. See `ToolCall::continue_as_task`.
  bool offers_tasks = false;
  /// The names of the experimental capabilities that it declares.
  std::vector<std::string> experimental;
  std::optional<App> app;
  /// If set, is called when the client can send no more. A call that only waits for news should end then.
  std::function<void()> on_input_ended;
};

}  // namespace mcp

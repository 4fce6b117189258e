#include "server/workspace/manifests.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>
#include <re2/re2.h>
#include <toml++/toml.h>

#include "base/strings.hpp"
#include "base/text_file.hpp"
#include "protocol/jsonrpc.hpp"
#include "server/limits.hpp"

namespace server {
namespace {

Project read_package_json(const std::string& text) {
  const mcp::Json package = mcp::parse_json(text);
  if (!package.is_object()) throw std::runtime_error("Not a JSON object");
  const auto field = [&](std::string_view key) -> std::optional<std::string> {
    const auto& value = mcp::member(package, key);
    if (value.is_number()) return mcp::serialize(value);
    return value.is_string() ? std::optional(value.get<std::string>()) : std::nullopt;
  };
  return {.name = field("name"), .version = field("version")};
}

/// Takes each field from the first of two tables that has it.
Project read_toml(const std::string& text, const std::string& table, const std::string& other_table) {
  // toml++ 3.3 recurses once for each part of a dotted key, without a limit.
  constexpr int max_dots = 10'000;
  if (std::ranges::count(text, '.') > max_dots) {
    throw std::runtime_error("Too complex: over " + std::to_string(max_dots) + " dots");
  }
  try {
    const toml::table root = toml::parse(text);
    const auto field = [&](const std::string& key) {
      const auto value = root.at_path(table + "." + key).value<std::string>();
      return value ? value : root.at_path(other_table + "." + key).value<std::string>();
    };
    return {.name = field("name"), .version = field("version")};
  } catch (const toml::parse_error& error) {
    throw std::runtime_error("Invalid TOML at line " + std::to_string(error.source().begin.line) + ": " +
                             std::string(error.description()));
  }
}

Project read_cargo_toml(const std::string& text) {
  return read_toml(text, "package", "workspace.package");
}

Project read_pyproject_toml(const std::string& text) {
  return read_toml(text, "project", "tool.poetry");
}

std::optional<std::string> first_capture(const std::string& text, const char* pattern) {
  std::string found;
  return RE2::PartialMatch(text, RE2(pattern, RE2::Latin1), &found) ? std::optional(found) : std::nullopt;
}

/// A Go module has no version of its own. The `go` line gives the language's version.
Project read_go_mod(const std::string& text) {
  auto name =
      first_capture(text, R"re((?m)^\s*module(?:\s*\(\s*|[ \t]+)["`]?([^\s"`/][^\s"`]*?)["`]?\s*(?://|$))re");
  if (!name) throw std::runtime_error("No module line");
  return {.name = std::move(name)};
}

/// The arguments of the first project() call, without their quotes. Nothing if there is none.
std::optional<std::vector<std::string>> project_arguments(const std::string& text) {
  const RE2 token_pattern(
      R"re(\s*(?:#\[=*\[(?s:.*?)\]=*\]|#[^\n]*|"((?s:\\.|[^"\\])*)"|([()]|(?s:\\.|[^\s()#"\\])+)))re",
      RE2::Latin1);
  re2::StringPiece rest(text);
  std::optional<std::vector<std::string>> arguments;
  std::string previous;
  int depth = 0;
  for (std::string quoted, bare; RE2::Consume(&rest, token_pattern, &quoted, &bare);) {
    if (bare == "(") {
      if (depth++ == 0 && base::lower_case(previous) == "project") arguments.emplace();
    } else if (bare == ")") {
      if (--depth == 0 && arguments) return arguments;
    } else if (!quoted.empty() || !bare.empty()) {
      previous = quoted + bare;
      if (arguments) arguments->push_back(previous);
    }
  }
  if (depth != 0) throw std::runtime_error("Unbalanced parentheses or quotes");
  return std::nullopt;
}

Project read_cmake_lists(const std::string& text) {
  const auto arguments = project_arguments(text).value_or(std::vector<std::string>());
  // Only CMake can tell what a variable holds.
  const auto literal = [&](std::size_t index) -> std::optional<std::string> {
    if (index >= arguments.size() || arguments[index].find("${") != std::string::npos) return std::nullopt;
    return arguments[index];
  };
  const auto keyword = std::ranges::find(arguments, "VERSION") - arguments.begin();
  return {.name = literal(0), .version = literal(keyword + 1)};
}

/// Classic Mac editors end lines in a lone carriage return, at which no reader here would end a comment.
std::string with_line_feeds(std::string_view saved) {
  std::string text(base::without_bom(saved));
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace

std::vector<Project> find_projects(const std::filesystem::path& folder) {
  const std::array readers{std::pair{"package.json", &read_package_json},
                           std::pair{"Cargo.toml", &read_cargo_toml},
                           std::pair{"pyproject.toml", &read_pyproject_toml},
                           std::pair{"go.mod", &read_go_mod}, std::pair{"CMakeLists.txt", &read_cmake_lists}};
  std::vector<Project> projects;
  for (const auto& [name, read] : readers) {
    const auto manifest = folder / name;
    if (std::error_code unreachable; !exists(symlink_status(manifest, unreachable))) continue;
    try {
      projects.push_back(read(with_line_feeds(base::read_text_file(manifest, limits::manifest_bytes))));
    } catch (const std::runtime_error& error) {
      projects.push_back({.error = error.what()});
    }
    projects.back().manifest = manifest;
  }
  return projects;
}

}  // namespace server

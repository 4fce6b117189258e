#include "guides/runner/format/placeholders.hpp"

#include <re2/re2.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "guides/runner/format/input_files.hpp"

namespace guide {
namespace {

/// Follows a command line far enough to know which quote is open at its end.
class ShellQuoting {
 public:
  void pass(const std::string& text) {
    for (const char c : text) {
      if (std::exchange(escaped_, false)) continue;
      if (c == '\\' && open_ != '\'')
        escaped_ = true;
      else if (c == open_)
        open_ = '\0';
      else if (!open_ && (c == '\'' || c == '"'))
        open_ = c;
    }
  }

  [[nodiscard]] std::string protect(std::string path) const {
    static const RE2 harmless(R"([\w/.,+@%:=-]*)"), live_in_double_quotes(R"([$`"\\])");
    if (RE2::FullMatch(path, harmless)) return path;
    if (open_ == '"') {
      RE2::GlobalReplace(&path, live_in_double_quotes, R"(\\\0)");
      return path;
    }
    const std::string quoted = base::single_quoted(path);
    return open_ ? quoted.substr(1, quoted.size() - 2) : quoted;
  }

 private:
  char open_ = '\0';
  bool escaped_ = false;
};

}  // namespace

Json Placeholders::fill_call(const Json& call) const {
  static const auto command = "/arguments/command"_json_pointer;
  Json filled = fill_value(call);
  if (call.contains(command) && call[command].is_string() && filled[command] != call[command] &&
      !call[command].get<std::string>().starts_with("{{row-json:"))
    filled[command] = fill_text(call[command], true);
  return filled;
}

Json Placeholders::fill_value(const Json& value) const {
  static const RE2 typed_cell(R"(\{\{row-json:\s*([^{}]*?)\s*\}\})");
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    std::string column;
    if (!RE2::FullMatch(text, typed_cell, &column)) return fill(text);
    Json parsed = Json::parse(cell(column), nullptr, false);
    if (parsed.is_discarded()) throw Mistake("'" + cell(column) + "' in column '" + column + "' is not JSON");
    return parsed;
  }
  Json filled = value;
  if (filled.is_structured())
    for (Json& inner : filled) inner = fill_value(inner);
  return filled;
}

std::string Placeholders::fill_text(const std::string& text, bool for_shell) const {
  static const RE2 next(R"((?i)((?s:.*?))(?:\[\[\s*(asset)\s*:\s*(.*?)\s*\]\]|)"
                        R"(\{\{\s*(?:(path|row)\s*:\s*(.*?)|(workspace|home))\s*\}\}))");
  std::string filled, before, bracketed, asset_name, braced, name, folder;
  ShellQuoting quoting;
  re2::StringPiece rest(text);
  while (RE2::Consume(&rest, next, &before, &bracketed, &asset_name, &braced, &name, &folder)) {
    filled += before;
    quoting.pass(before);
    if (!bracketed.empty()) {
      const std::string content = read_bounded(asset(asset_name));
      if (!base::utf8::is_valid(content))
        throw Mistake("the asset " + asset_name + " is not UTF-8 text; use its path");
      filled += content;
    } else if (base::lower_case(braced) == "row") {
      filled += cell(name);
    } else {
      const std::string path = folder.empty()                       ? asset(name)
                               : base::lower_case(folder) == "home" ? home_
                                                                    : workspace_;
      filled += for_shell ? quoting.protect(path) : path;
    }
  }
  return filled.append(rest.data(), rest.size());
}

std::filesystem::path Placeholders::asset(const std::string& name) const {
  const auto relative = std::filesystem::path(name).lexically_normal();
  if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
    throw Mistake("the asset '" + name + "' must be inside " + scenario_.assets().string());
  auto path = scenario_.assets() / relative;
  if (!std::filesystem::exists(path)) throw Mistake("there is no asset " + path.string());
  return path;
}

const std::string& Placeholders::cell(const std::string& column) const {
  const auto found = scenario_.cells.find(base::lower_case(column));
  if (found == scenario_.cells.end())
    throw Mistake("no table under **Examples:** has a column '" + column + "'");
  return found->second;
}

}  // namespace guide

#include "server/session/option_texts.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <span>
#include <system_error>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace server::session {
namespace {

/// One spelling for each place.
std::string resolved_path(const std::filesystem::path& path) {
  std::error_code failure;
  auto resolved = weakly_canonical(path, failure);
  if (failure) resolved = path.lexically_normal();
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

std::string only_in(const OptionTexts& these, const OptionTexts& others) {
  std::vector<std::string> extra;
  std::ranges::set_difference(these, others, std::back_inserter(extra));
  return base::join(extra, " ");
}

}  // namespace

OptionTexts safety_options(const Options& options) {
  OptionTexts all;
  const auto add = [&](const std::string& option, const std::string& value) {
    all.insert(option + ' ' + base::shell_word(value));
  };
  if (const auto& sandbox = options.registry.sandbox) {
    all.insert(sandbox->isolation ? "--isolate" : "--sandbox");
    for (const auto& folder : std::span(sandbox->writable).first(count_allow_write(options)))
      add("--allow-write", resolved_path(folder));
    if (const auto& isolation = sandbox->isolation) {
      for (const auto& path : isolation->unreadable) add("--deny-read", resolved_path(path));
      if (isolation->allow_network) all.insert("--allow-network");
    }
  }
  if (options.confirm != Confirm::never)
    add("--confirm", options.confirm == Confirm::always ? "always" : "destructive");
  for (const std::string& rule : options.allow) add("--allow", rule);
  for (const std::string& rule : options.deny) add("--deny", rule);
  if (options.redact) all.insert("--redact");
  if (options.record) add("--record", resolved_path(*options.record));
  if (options.registry.via) add("--via", *options.registry.via);
  return all;
}

std::optional<std::string> describe_difference(const OptionTexts& session, const OptionTexts& server) {
  std::vector<std::string> sentences;
  if (const auto extra = only_in(session, server); !extra.empty())
    sentences.push_back("Only the session has " + extra + ".");
  if (const auto extra = only_in(server, session); !extra.empty())
    sentences.push_back("Only this server has " + extra + ".");
  if (sentences.empty()) return std::nullopt;
  return base::join(sentences, " ");
}

OptionTexts shared_options(const Options& options) {
  const shell_registry::Config& config = options.registry;
  OptionTexts all{"--max-shells " + std::to_string(config.max_shells),
                  "--idle-timeout " + base::seconds_text(config.idle_timeout),
                  "--max-spool-mb " + std::to_string(config.max_spool_bytes >> 20),
                  "--max-total-spool-mb " + std::to_string(config.max_total_spool_bytes >> 20)};
  if (options.log_file)
    all.insert("--log-file " + base::shell_word(resolved_path(absolute(*options.log_file))));
  return all;
}

std::optional<std::string> describe_overruled(const OptionTexts& session, const OptionTexts& server) {
  const std::string overruled = only_in(server, session);
  if (overruled.empty()) return std::nullopt;
  return "keeps the settings that it was started with, so this has no effect: " + base::visible(overruled);
}

std::size_t count_allow_write(const Options& options) {
  return options.registry.sandbox ? options.registry.sandbox->writable.size() - options.workspace.size() : 0;
}

}  // namespace server::session

#include "server/safety/words.hpp"

#include <algorithm>
#include <array>

namespace server {
namespace {

struct WithSubcommands {
  std::string_view programs;
  /// Those that come before the subcommand, and whose value is the next word.
  std::string_view valued_options;
};

constexpr std::array with_subcommands{
    WithSubcommands{"git", "-C -c --git-dir --work-tree --namespace --config-env"},
    WithSubcommands{"docker podman nerdctl docker-compose podman-compose",
                    "-c -f -H -l -p --config --context --env-file --file --host --log-level --profile "
                    "--project-directory --project-name"},
    WithSubcommands{"kubectl oc helm",
                    "-n -s --as --cluster --context --kube-context --kubeconfig --namespace --server --user"},
    WithSubcommands{"aws", "--endpoint-url --output --profile --query --region"},
    WithSubcommands{"npm pnpm yarn", "-C -F --cwd --dir --filter --prefix --registry --workspace"},
    WithSubcommands{"terraform tofu pulumi systemctl gh gsutil cargo apt apt-get", ""},
};

bool takes_next_word(std::string_view option, std::string_view valued_options) {
  if (among(option, valued_options)) return true;
  if (option.starts_with("--")) return false;
  const auto valued = std::ranges::find_if(
      option, [&](char letter) { return among(std::string{'-', letter}, valued_options); });
  return valued == option.end() - 1;
}

}  // namespace

bool has_word(Words words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return among(word, list); });
}

bool has_prefix(Words words, std::string_view prefix) {
  return std::ranges::any_of(words, [&](const std::string& word) { return word.starts_with(prefix); });
}

std::string_view first_word(Words words) {
  return words.empty() ? std::string_view() : words.front();
}

Words without_first(Words words, std::size_t count) {
  return words.subspan(std::min(count, words.size()));
}

std::string_view program_name(std::string_view word) {
  return word.substr(word.rfind('/') + 1);
}

bool has_option(Words arguments, std::string_view letters, std::initializer_list<std::string_view> names,
                std::string_view valued_letters) {
  const auto matches = [&](std::string_view word) {
    if (!word.starts_with("--")) {
      const auto at = word.starts_with('-') ? word.find_first_of(letters) : std::string_view::npos;
      return at != std::string_view::npos && at <= word.find_first_of(valued_letters);
    }
    const auto given = word.substr(2, word.find('=') - 2);
    return std::ranges::any_of(names, [&](std::string_view name) { return name.starts_with(given); });
  };
  return std::any_of(arguments.begin(), std::ranges::find(arguments, "--"), matches);
}

Words without_options(Words arguments, std::string_view valued_options) {
  while (first_word(arguments).starts_with('-'))
    arguments = without_first(arguments, takes_next_word(arguments.front(), valued_options) ? 2 : 1);
  return arguments;
}

Words from_subcommand(std::string_view program, Words arguments) {
  if (!first_word(arguments).starts_with('-')) return arguments;
  const auto* known = std::ranges::find_if(
      with_subcommands, [&](const WithSubcommands& each) { return among(program, each.programs); });
  return known == with_subcommands.end() ? arguments : without_options(arguments, known->valued_options);
}

}  // namespace server

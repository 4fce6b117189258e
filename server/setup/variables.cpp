#include "server/setup/variables.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "base/environment.hpp"
#include "base/strings.hpp"

namespace server::setup {
namespace {

/// Names with spaces between them.
struct VariableGroup {
  /// The name has AUTH, CERT or KEY in it, Gemini CLI lists it, or the value may be a URL with a password.
  std::string_view like_secrets;
  std::string_view others;
};

constexpr std::array<VariableGroup, 8> variable_groups{{
    // Agents that hold keys.
    {"SSH_AUTH_SOCK", "SSH_AGENT_PID SSH_ASKPASS GIT_SSH_COMMAND GNUPGHOME KRB5CCNAME"},
    // Proxies.
    {"HTTP_PROXY HTTPS_PROXY ALL_PROXY FTP_PROXY http_proxy https_proxy all_proxy ftp_proxy",
     "NO_PROXY no_proxy"},
    // Certificates.
    {"SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS NIX_SSL_CERT_FILE PIP_CERT",
     "CURL_CA_BUNDLE REQUESTS_CA_BUNDLE GIT_SSL_CAINFO AWS_CA_BUNDLE"},
    // The desktop.
    {"XAUTHORITY", "DISPLAY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS BROWSER WSL_DISTRO_NAME WSL_INTEROP"},
    // Folders and language. Codex's launcher reads its settings from CODEX_HOME.
    {"",
     "XDG_RUNTIME_DIR XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CONFIG_DIRS "
     "XDG_DATA_DIRS ZDOTDIR CODEX_HOME LANGUAGE LC_ALL LC_CTYPE"},
    // Toolchains.
    {"",
     "VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV CONDA_EXE PYENV_ROOT PYTHONPATH NVM_DIR NODE_OPTIONS "
     "PNPM_HOME VOLTA_HOME JAVA_HOME GRADLE_USER_HOME ANDROID_HOME GOPATH GOROOT GOFLAGS CARGO_HOME "
     "RUSTUP_HOME GEM_HOME GEM_PATH DOTNET_ROOT CUDA_HOME CUDA_VISIBLE_DEVICES CC CXX CFLAGS CXXFLAGS "
     "CPPFLAGS LDFLAGS PKG_CONFIG_PATH CMAKE_PREFIX_PATH LD_LIBRARY_PATH SDKROOT DEVELOPER_DIR "
     "HOMEBREW_PREFIX NIX_PATH"},
    // Package mirrors.
    {"PIP_INDEX_URL GOPROXY GOPRIVATE", ""},
    // Which cluster, daemon or account a command means.
    {"AWS_DEFAULT_REGION GOOGLE_CLOUD_PROJECT DOCKER_CERT_PATH",
     "KUBECONFIG DOCKER_HOST DOCKER_CONTEXT DOCKER_TLS_VERIFY AWS_PROFILE AWS_REGION"},
}};

void add_names(std::vector<std::string>& names, std::string_view spaced) {
  while (!spaced.empty()) {
    // On Windows, http_proxy is HTTP_PROXY again.
    const std::string_view name = base::take_until(spaced, ' ');
    if (std::ranges::none_of(names, std::bind_front(base::is_same_variable, name))) names.emplace_back(name);
  }
}

}  // namespace

std::vector<std::string> needed_variables() {
  std::vector<std::string> names;
  for (const auto& group : variable_groups) {
    add_names(names, group.like_secrets);
    add_names(names, group.others);
  }
  return names;
}

std::vector<std::string> needed_variables_like_secrets() {
  std::vector<std::string> names;
  for (const auto& group : variable_groups) add_names(names, group.like_secrets);
  return names;
}

void unset_empty_variables() {
  for (const auto& name : needed_variables_like_secrets()) {
    if (base::variable_or(name.c_str(), "").empty()) base::unset_variable(name);
  }
}

}  // namespace server::setup

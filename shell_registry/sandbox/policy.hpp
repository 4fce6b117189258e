#pragma once

// What isolation hides and protects, as data. docs/security.md sends its readers here.

#include <array>
#include <string_view>

namespace shell_registry::policy {

/// Unreadable. Relative to the home, unless absolute.
inline constexpr auto credentials = std::to_array<std::string_view>({
    // Keys and password stores
    ".ssh",
    ".gnupg",
    ".netrc",
    ".password-store",
    ".pki",
    ".local/share/keyrings",
    ".local/share/kwalletd",
    ".config/op",
    ".config/sops",
    ".vault-token",
    "/run/secrets",
    // Clouds and containers
    ".aws",
    ".azure",
    ".oci",
    ".kube",
    ".s3cfg",
    ".boto",
    ".config/gcloud",
    ".config/doctl",
    ".config/rclone",
    ".docker/config.json",
    ".config/containers/auth.json",
    ".terraform.d/credentials.tfrc.json",
    // Code hosts, package registries and databases
    ".git-credentials",
    ".config/git/credentials",
    ".config/gh",
    ".config/glab-cli",
    ".config/hub",
    ".npmrc",
    ".pypirc",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".gem/credentials",
    ".cache/huggingface/token",
    ".pgpass",
    ".my.cnf",
    // Coding agents
    ".claude.json",
    ".claude/.credentials.json",
    ".codex/auth.json",
    ".gemini/oauth_creds.json",
    ".config/github-copilot",
    // Browsers, and what has been typed at a prompt
    ".mozilla",
    ".config/google-chrome",
    ".config/chromium",
    ".bash_history",
    ".zsh_history",
    ".local/share/fish/fish_history",
});

/// Variables of the server that move credentials elsewhere. Each may hold several paths, with ':' between.
inline constexpr auto credential_variables = std::to_array<const char*>(
    {"NETRC", "PASSWORD_STORE_DIR", "AWS_SHARED_CREDENTIALS_FILE", "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG",
     "GOOGLE_APPLICATION_CREDENTIALS", "KUBECONFIG", "GH_CONFIG_DIR", "PGPASSFILE"});

/// A folder or file of the home that a variable of the server moves.
struct MovedFolder {
  std::string_view usual;
  const char* variable;
};
inline constexpr auto moved_folders = std::to_array<MovedFolder>({
    {".gnupg", "GNUPGHOME"},
    {".npmrc", "npm_config_userconfig"},
    {".npmrc", "NPM_CONFIG_USERCONFIG"},
    {".config/", "XDG_CONFIG_HOME"},
    {".local/share/", "XDG_DATA_HOME"},
    {".cache/", "XDG_CACHE_HOME"},
    {".cargo/", "CARGO_HOME"},
    {".docker/", "DOCKER_CONFIG"},
    {".claude/", "CLAUDE_CONFIG_DIR"},
    {".codex/", "CODEX_HOME"},
});

/// Package managers' settings, which an isolated shell sees without the credentials in them.
inline constexpr auto package_settings = std::to_array<std::string_view>({
    ".npmrc",
    ".yarnrc",
    ".yarnrc.yml",
    ".bunfig.toml",
    ".config/pnpm/rc",
    ".pip/pip.conf",
    ".config/pip/pip.conf",
    ".config/uv/uv.toml",
    ".cargo/config.toml",
    ".gradle/gradle.properties",
});

/// What a shell that may reach a socket sees of a folder of keys, so that an agent can sign for it.
struct PublicFiles {
  std::string_view folder;
  /// With spaces between.
  std::string_view patterns;
};
inline constexpr auto public_key_files = std::to_array<PublicFiles>({
    {".ssh", "*.pub known_hosts allowed_signers"},
    {".gnupg", "pubring.kbx pubring.gpg trustdb.gpg common.conf"},
});

/// A package manager's cache in the home. Both sandboxes give shells a private one instead.
struct Cache {
  std::string_view variable;
  std::string_view usual;
  /// Builds read their dependencies from this cache. So a shell without a network keeps the user's, since it
  /// could not fill a private one.
  bool holds_sources = false;
};
inline constexpr auto caches = std::to_array<Cache>({
    {"npm_config_cache", ".npm"},
    {"YARN_GLOBAL_FOLDER", ".yarn/berry", true},
    {"BUN_INSTALL_CACHE_DIR", ".bun/install/cache"},
    {"PIP_CACHE_DIR", ".cache/pip"},
    {"UV_CACHE_DIR", ".cache/uv"},
    {"CARGO_HOME", ".cargo", true},
    {"GOMODCACHE", "go/pkg/mod", true},
    {"GOCACHE", ".cache/go-build"},
    {"CCACHE_DIR", ".cache/ccache"},
});

/// Read-only, because a program outside runs them without being asked. Relative to any folder of a project.
inline constexpr auto project_files = std::to_array<std::string_view>({
    ".envrc",
    ".husky",
    ".mcp.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/hooks",
    ".codex/config.toml",
    ".cursor/mcp.json",
    ".cursor/hooks.json",
    ".gemini/settings.json",
    ".vscode/mcp.json",
    ".vscode/settings.json",
    ".vscode/tasks.json",
});

/// The same, relative to a git directory. `commondir` tells git where to find the others.
inline constexpr auto git_files =
    std::to_array<std::string_view>({"hooks", "config", "config.worktree", "commondir"});

/// The same, relative to the home. They matter if a writable folder holds them, or what they link to.
inline constexpr auto user_files = std::to_array<std::string_view>({
    ".profile",
    ".bashrc",
    ".bash_profile",
    ".bash_login",
    ".zshenv",
    ".zprofile",
    ".zshrc",
    ".config/fish/config.fish",
    ".config/autostart",
    ".config/systemd",
    ".config/direnv",
    ".local/share/direnv",
    // Clients' MCP configuration
    ".claude/settings.json",
    ".codex/config.toml",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".config/Claude/claude_desktop_config.json",
    ".config/Code/User/mcp.json",
});

/// The user's git configuration, which is read-only too, and may name hooks and further files.
inline constexpr auto user_git_configs =
    std::to_array<std::string_view>({".gitconfig", ".config/git/config"});

}  // namespace shell_registry::policy

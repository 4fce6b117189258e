#include "shell_registry/host/windows/windows_machine.hpp"

#include <list>
#include <system_error>
#include <thread>
#include <utility>

#include "base/environment.hpp"
#include "base/programs.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/host/directories.hpp"
#include "shell_registry/host/windows/helpers.hpp"
#include "shell_registry/host/windows/windows_shell.hpp"

namespace shell_registry {
namespace {

constexpr Duration ending_poll = std::chrono::milliseconds(10);

class WindowsMachine final : public Machine {
 public:
  WindowsMachine(AsioLoop& loop, PrivateFiles& files) : loop_(loop), files_(files) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): only for lack of memory, and our end would end the shells too
  ~WindowsMachine() override {
    while (!endings_.empty()) {
      endings_.remove_if([](Ending& ending) { return ending.shell->go_on_ending(Clock::now()); });
      std::this_thread::sleep_for(ending_poll);
    }
  }

  [[nodiscard]] Variables environment() const override { return base::environment(); }

  [[nodiscard]] std::string variable_named(const std::string& name, const Variables& known) const override {
    for (const auto& [other, value] : known) {
      if (base::is_same_variable(name, other)) return other;
    }
    return name;
  }

  [[nodiscard]] std::string current_directory() const override {
    std::error_code ignored;
    return std::filesystem::current_path(ignored).string();
  }

  [[nodiscard]] bool has_locale(const std::string& /*name*/) const override { return false; }

  [[nodiscard]] SystemTools system_tools() const override {
    // There is no cat, and `more` waits for a key.
    return {.pager = "findstr .*", .file_helper = words_to_start(work_on_files)};
  }

  [[nodiscard]] std::vector<std::string> default_shells() const override {
    return {"pwsh", "powershell", "cmd"};
  }

  [[nodiscard]] std::optional<ShellProgram> find_shell(const std::string& name, const Variables& environment,
                                                       const std::string& directory) const override {
    if (name.size() > max_path_bytes) return std::nullopt;
    const std::filesystem::path asked(name);
    const auto path = asked.has_parent_path() ? (std::filesystem::path(directory) / asked).string() : name;
    // A script such as conda's pwsh.cmd would stand between us and the shell.
    const bool has_ending = base::lower_case(name).ends_with(".exe");
    const std::string file = has_ending ? path : path + ".exe";
    auto found = base::find_program(file, base::value_in(environment, "PATH").value_or("").c_str());
    // Clients often give a PATH without the system's folders.
    if (!found) found = base::find_program(file, nullptr);
    if (!found) return std::nullopt;
    return ShellProgram{found->lexically_normal().string(),
                        dialect_named(base::lower_case(found->filename().string()), windows_dialects())};
  }

  [[nodiscard]] Outcome<std::string> resolve_directory(const std::string& asked,
                                                       const std::string& base) const override {
    if (auto bad = check_directory_name(asked)) return std::move(*bad);
    auto path = std::filesystem::path(absolute_directory(base::expand_home(asked), base)).make_preferred();
    std::error_code failure;
    // `D:` and `D:docs` are relative to that drive's directory.
    if (!path.is_absolute()) path = std::filesystem::absolute(path, failure);
    if (!failure && !std::filesystem::is_directory(path, failure) && !failure) {
      failure =
          make_error_code(std::filesystem::exists(path, failure) ? std::errc::not_a_directory
                                                                 : std::errc::no_such_file_or_directory);
    }
    if (!failure) return path.string();
    return error::BadDirectory{path.string(), error::BadDirectory::Cause::system, failure};
  }

  [[nodiscard]] Outcome<Folders> writable_folders(const Sandbox& /*sandbox*/,
                                                  const Folders& /*workspace*/) const override {
    refuse_sandbox();
  }

  std::unique_ptr<ShellProcess> spawn(const Launch& launch) override {
    if (launch.is_confined()) refuse_sandbox();
    return std::make_unique<WindowsShell>(loop_, launch, files_);
  }

  void end(std::unique_ptr<ShellProcess> shell, Duration /*time_to_exit*/,
           std::function<void()> done) override {
    std::unique_ptr<WindowsShell> ours(&dynamic_cast<WindowsShell&>(*shell.release()));
    go_on_ending(endings_.insert(endings_.end(), {std::move(ours), std::move(done)}));
  }

 private:
  struct Ending {
    std::unique_ptr<WindowsShell> shell;
    std::function<void()> done;
    AsioLoop::Timer next_step;
  };

  void go_on_ending(std::list<Ending>::iterator ending) {
    if (!ending->shell->go_on_ending(loop_.now())) {
      ending->next_step = loop_.at(loop_.now() + ending_poll, [this, ending] { go_on_ending(ending); });
      return;
    }
    const auto done = std::move(ending->done);
    endings_.erase(ending);
    done();
    loop_.wake();
  }

  AsioLoop& loop_;
  PrivateFiles& files_;
  std::list<Ending> endings_;
};

}  // namespace

std::unique_ptr<Machine> make_windows_machine(AsioLoop& loop, PrivateFiles& files) {
  return std::make_unique<WindowsMachine>(loop, files);
}

void refuse_sandbox() {
  throw std::system_error(make_error_code(std::errc::not_supported),
                          "a shell can be kept in a sandbox only on Linux, and this is Windows");
}

}  // namespace shell_registry

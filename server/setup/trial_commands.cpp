#include "server/setup/trial_commands.hpp"

#include "base/strings.hpp"
#include "base/this_system.hpp"

namespace server::setup {

const TrialCommands& trial_commands(std::string_view shell_type) {
  // Windows has no sleep, and its `timeout` reads the keyboard. A ping of loopback takes a second.
  if (base::on_windows && shell_type == "cmd") {
    static const TrialCommands for_cmd{"echo 42& cmd /d /c exit 3", "ping -n 30 127.0.0.1",
                                       "cmd /d /c exit 0",
                                       R"(cmd /d /v:on /c "set /p name=Name: & echo hello !name!")",
                                       R"(start /b ping -n 30 127.0.0.1 >"%SHELL_DOCTOR%\job")"};
    return for_cmd;
  }
  if (base::on_windows && base::among(shell_type, "pwsh powershell")) {
    static const TrialCommands for_powershell{
        "6 * 7; cmd /d /c exit 3", "Start-Sleep 30", "cmd /d /c exit 0", R"ps("hello $(Read-Host Name)")ps",
        R"(Start-Process ping '-n 30 127.0.0.1' -NoNewWindow -RedirectStandardOutput "$env:SHELL_DOCTOR\job")"};
    return for_powershell;
  }
  static const TrialCommands with_sh{through_sh("echo $((6 * 7)); exit 3"), through_sh("sleep 30"),
                                     through_sh("exit 0"),
                                     through_sh(R"(printf "Name: "; read name; echo "hello $name")"),
                                     // Its stderr stays on the terminal, or it would look like a job of
                                     // nohup's, which may outlive the shell.
                                     through_sh(R"(trap "" HUP; exec >"$SHELL_DOCTOR/job"; sleep 30 &)")};
  return with_sh;
}

std::string through_sh(const std::string& script) {
  return "/bin/sh -c '" + script + "'";
}

}  // namespace server::setup

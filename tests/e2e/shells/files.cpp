// The file tools, in every kind of shell.

#include <algorithm>
#include <array>
#include <random>

#include <sys/stat.h>

#include "tests/e2e/shells/table.hpp"
#include "tests/support/harness/leftovers.hpp"

namespace shells {
namespace {

namespace fs = std::filesystem;
using harness::read_file;
using harness::write_file;

Json in_first_shell(Json arguments) {
  arguments["shellId"] = "shell-1";
  return arguments;
}

Json use(ShellFixture& t, const std::string& tool, Json arguments) {
  return t.client.call(tool, in_first_shell(std::move(arguments)));
}

std::string refusal_of(ShellFixture& t, const std::string& tool, Json arguments) {
  return t.client.refused(tool, in_first_shell(std::move(arguments)));
}

/// Of the files and folders in the workspace, hidden ones too.
std::size_t entries(const ShellFixture& t) {
  return leftovers::files(t.work).size();
}

}  // namespace

FOR_EACH_SHELL("A file is written, read and edited exactly, whatever its name and text") {
  ShellFixture t(row);
  t.run("true");
  std::string text = "\xEF\xBB\xBF\ttab \r\n~.\n$(touch ran) 'q' \"d\" \\n é\n";
  for (char byte = 0; byte < ' '; ++byte) text += byte;
  text += std::string(5000, 'x') + "\nend";
  for (const std::string name : {"new/folder/it's \"a\" $(touch ran) `x` *\n’.txt", "-rf", "~lock"}) {
    CAPTURE(name);
    has(use(t, "write_file", {{"path", name}, {"content", text}}),
        {{"created", true}, {"bytes", text.size()}});
    CHECK(read_file(t.work / name) == text);
    has(use(t, "read_file", {{"path", name}}), {{"content", text}, {"totalLines", 6}, {"nextLine", nullptr}});
    has(use(t, "read_file", {{"path", name}, {"fromLine", 2}, {"maxLines", 1}}),
        {{"content", "~.\n"}, {"nextLine", 3}});
    has(use(t, "edit_file", {{"path", name}, {"old", "\nend"}, {"new", ""}}), {{"replacements", 1}});
    CHECK(read_file(t.work / name) + "\nend" == text);
  }
  use(t, "write_file", {{"path", "~/empty"}, {"content", ""}});
  CHECK(read_file(t.home / "empty").empty());
  has(use(t, "read_file", {{"path", "~/empty"}}), {{"content", ""}, {"totalLines", 0}});
  CHECK(entries(t) == 5);
}

FOR_EACH_SHELL("A path that is no file is refused, with its cause") {
  ShellFixture t(row);
  t.run("true");
  REQUIRE(mkfifo((t.work / "pipe").c_str(), 0600) == 0);
  fs::create_symlink("loop", t.work / "loop");
  write_file(t.work / "plain", "x");
  for (const auto& [path, cause] : {std::pair{".", "folder"},
                                    {"pipe", "pipe"},
                                    {"/dev/zero", "device"},
                                    {"loop", "symbolic links"},
                                    {"absent/", "folder"}}) {
    CAPTURE(path);
    says(refusal_of(t, "read_file", {{"path", path}}), {path, cause});
    says(refusal_of(t, "write_file", {{"path", path}, {"content", "x"}}), {path, cause});
    says(refusal_of(t, "edit_file", {{"path", path}, {"old", "x"}, {"new", "y"}}), {path, cause});
  }
  says(refusal_of(t, "read_file", {{"path", "absent"}}), {"absent", "No such file"});
  says(refusal_of(t, "write_file", {{"path", "plain/below"}, {"content", "x"}}),
       {"plain/below", "No file was changed"});
  CHECK(entries(t) == 3);
}

FOR_EACH_SHELL("Any bytes are copied, between two shells and within one, with their mode") {
  ShellFixture t(row);
  t.run("true");
  t.client.call("create_shell");
  std::string bytes(1'700'000, '\0');
  std::ranges::generate(bytes, std::mt19937(1));
  write_file(t.work / "blob", bytes);
  fs::permissions(t.work / "blob", fs::perms::owner_all);
  for (const std::string other : {"shell-1", "shell-2"}) {
    const Json copy{
        {"from", "blob"}, {"fromShellId", "shell-1"}, {"to", other + "/copy"}, {"toShellId", other}};
    has(t.client.call("copy_file", copy), {{"status", "completed"}, {"exitCode", 0}, {"shellId", other}});
    CHECK((read_file(t.work / other / "copy") == bytes));
    CHECK(fs::status(t.work / other / "copy").permissions() == fs::perms::owner_all);
    says(t.client.refused("copy_file", copy), {"exists", "overwrite"});
  }
  CHECK(entries(t) == 5);
}

FOR_EACH_SHELL("The file tools leave no trace in the shell, and follow its directory") {
  ShellFixture t(row);
  write_file(t.work / "below/file", "text\n");
  t.run("cd below");
  const Json before = has(t.run("sh -c 'echo one; exit 3'"), {{"exitCode", 3}});
  has(use(t, "read_file", {{"path", "file"}}), {{"content", "text\n"}, {"notes", nullptr}});
  use(t, "edit_file", {{"path", "file"}, {"old", "text"}, {"new", "more"}});
  has(t.client.read({{"fromLine", 1}}), {{"commandId", before["commandId"]}, {"output", "one\n"}});
  const std::string status = row.type == "fish" ? "$status" : row.type == "pwsh" ? "$LASTEXITCODE" : "$?";
  has(t.run("echo " + status),
      {{"output", "3\n"}, {"commandId", before["commandId"].get<int>() + 1}, {"notes", nullptr}});
}

FOR_EACH_LOCAL_SHELL("After a file tool, the terminal echoes and edits lines again") {
  ShellFixture t(row);
  t.client.call("write_file", {{"path", "file"}, {"content", "text"}});
  has(t.run("head -n 1"), {{"status", "waiting-for-input"}, {"secret", nullptr}});
  has(t.client.send("ab\177c"), {{"exitCode", 0}, {"output", "ac\nac\n"}});
}

FOR_EACH_SHELL("The file tools work after a command has done its worst to the shell") {
  for (const std::string& wedge : row.wedges) {
    // These take away the right to write, or to start a program from our script.
    if (std::ranges::any_of(std::array{"umask", "ulimit", "ConstrainedLanguage"},
                            [&](const char* word) { return wedge.find(word) != std::string::npos; }))
      continue;
    CAPTURE(wedge);
    ShellFixture t(row);
    t.run(wedge);
    const std::string path = t.home / "file";
    use(t, "write_file", {{"path", path}, {"content", "one\n"}});
    use(t, "edit_file", {{"path", path}, {"old", "one"}, {"new", "two"}});
    has(use(t, "read_file", {{"path", path}}), {{"content", "two\n"}});
  }
}

FOR_EACH_SHELL("A copy that is cancelled leaves the old file, and shells that work") {
  ShellFixture t(row);
  t.run("true");
  t.client.call("create_shell");
  write_file(t.work / "old", "old");
  write_file(t.work / "endless", "");
  fs::resize_file(t.work / "endless", std::uintmax_t{1} << 40);
  const int call = t.client.begin("copy_file", {{"from", "endless"},
                                                {"fromShellId", "shell-2"},
                                                {"to", "old"},
                                                {"toShellId", "shell-1"},
                                                {"overwrite", true}});
  harness::eventually("bytes have arrived", [&] {
    return std::ranges::any_of(leftovers::files(t.work), [](const fs::path& file) {
      return file.filename().string().starts_with('.') && fs::file_size(file) > 3;
    });
  });
  t.client.cancel(call);
  has(t.run("echo one", {{"shellId", "shell-1"}}), {{"output", "one\n"}});
  has(t.client.run("echo two", {{"shellId", "shell-2"}}), {{"output", "two\n"}});
  CHECK(read_file(t.work / "old") == "old");
  CHECK(entries(t) == 2);
}

}  // namespace shells

#include "bench/project.hpp"

#include <sstream>
#include <string>

#include "guides/runner/client/scratch.hpp"

namespace bench {
namespace {

constexpr const char* wheel_maker = R"py(
import os, zipfile
os.mkdir("wheels")
names = [f"widget{n}" for n in range(12)]
for name in names:
    with zipfile.ZipFile(f"wheels/{name}-1.0-py3-none-any.whl", "w") as wheel:
        info = f"{name}-1.0.dist-info"
        wheel.writestr(f"{name}.py", "")
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
with open("requirements.txt", "w") as file:
    print(*names, sep="\n", file=file)
)py";

constexpr const char* dev_server = R"py(import socketserver
class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        print("GET", self.rfile.readline().decode().strip(), "200", flush=True)
        self.wfile.write(b'{"status": "ok"}\n')
with socketserver.UnixStreamServer("dev.sock", Handler) as server:
    print("dev server 1.0\nwatching src/\nready on dev.sock", flush=True)
    try:
        server.serve_forever()
    except KeyboardInterrupt:
        print("stopped")
)py";

constexpr const char* dev_client = R"py(import socket
with socket.socket(socket.AF_UNIX) as link:
    link.connect("dev.sock")
    link.sendall(b"/health\n")
    print(link.makefile().read(), end="")
)py";

std::string c_source(int part) {
  std::ostringstream text;
  text << "int part" << part << "(int count, unsigned limit, int flags) {\n"
       << "  int spare;\n"
       << "  if (count < limit) return " << (part == 17 ? "missing_total" : "count") << ";\n"
       << "  return 0;\n}\n";
  return text.str();
}

std::string python_tests() {
  std::ostringstream text;
  text << "import unittest\nclass Orders(unittest.TestCase):\n";
  for (int test = 0; test < 80; ++test) {
    text << "    def test_total_" << test << "(self):\n"
         << "        self.assertEqual(" << test << " * 2, " << test * 2 + (test == 41 ? 1 : 0) << ")\n";
  }
  return text.str();
}

}  // namespace

void write_project(const std::filesystem::path& folder) {
  std::filesystem::remove_all(folder);
  for (int part = 10; part < 40; ++part)
    guide::write_file(folder / ("src/part" + std::to_string(part) + ".c"), c_source(part));
  guide::write_file(folder / "Makefile",
                    "CFLAGS = -Wall -Wextra\nall: $(patsubst %.c,%.o,$(sort $(wildcard src/*.c)))\n");
  guide::write_file(folder / "test_orders.py", python_tests());
  guide::write_file(folder / "serve.py", dev_server);
  guide::write_file(folder / "fetch.py", dev_client);
  guide::write_file(folder / ".gitignore", ".venv\n*.o\n*.sock\n__pycache__\nwheels\n");

  const std::string prepare =
      "python3 -c \"$0\" && git init -q && git add . && "
      "git -c user.name=Ada -c user.email=ada@example.org commit -qm 'Start the project'";
  const auto prepared = guide::run_program({.command = {"sh", "-c", prepare, wheel_maker},
                                            .directory = folder,
                                            .environment = {{"PATH", "/usr/local/bin:/usr/bin:/bin"}}});
  if (prepared.status != 0) throw std::runtime_error("cannot make the project: " + prepared.errors);
}

}  // namespace bench

#include <filesystem>
#include <fstream>

#include "base/environment.hpp"
#include "base/file.hpp"
#include "base/glob.hpp"
#include "base/private_files.hpp"
#include "base/programs.hpp"
#include "base/random.hpp"
#include "base/text_file.hpp"
#include "base/windows/own_only.hpp"
#include "base/windows/wide.hpp"
#include "tests/support/catch.hpp"

namespace base {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() { ensure_private_folder(path); }
  ~ScratchFolder() { remove_own(path); }

  fs::path path = temporary_folder() / ("прилив 潮 " + random_digits(8));
};

}  // namespace

TEST_CASE("Narrow strings are UTF-8") {
  CHECK(::GetACP() == CP_UTF8);
  CHECK(fs::path("é潮🌊").native() == L"é潮🌊");
  CHECK(fs::path(L"é潮🌊").string() == "é潮🌊");
  CHECK(narrow(wide("é潮🌊")) == "é潮🌊");
  CHECK(wide("").empty());
}

TEST_CASE_METHOD(ScratchFolder, "A file is private, and can be removed while it is open") {
  const std::string name = File::create(path, "output-", ".txt");
  CHECK(is_own_only(name));
  const File file(name, File::Access::write, 0);
  file.write(0, "high\r\n");
  file.write(4, "\nwater");
  CHECK(File::length_of(name) == 10);
  CHECK(File::shorten(name, 6));
  CHECK(read_text_file(name, 6) == "high\nw");
  CHECK_THROWS_WITH(read_text_file(name, 5), "Larger than 5 bytes");
  CHECK_THROWS_AS(File(name, File::Access::read, 10), std::system_error);

  const File reader(name, File::Access::read, 6);
  File::remove(name);
  std::string bytes(8, '\0');
  CHECK(reader.read(2, bytes.data(), bytes.size()) == 4);
  CHECK(reader.read(6, bytes.data(), bytes.size()) == 0);
  CHECK_FALSE(File::length_of(path.string()));
}

TEST_CASE_METHOD(ScratchFolder, "A file that is created must be new") {
  write_private_file(path / "taken", "a longer text");
  write_private_file(path / "taken", "kept");
  try {
    const File again((path / "taken").string(), File::Access::create, 0);
    FAIL("It was opened");
  } catch (const std::system_error& failure) {
    CHECK(failure.code() == std::errc::file_exists);
  }
  CHECK(File::contents_of((path / "taken").string(), 100) == "kept");
}

TEST_CASE_METHOD(ScratchFolder, "Only a private folder is taken for one, and it is removed whole") {
  CHECK_FALSE(is_foreign(path));
  CHECK_NOTHROW(ensure_private_folder(path));
  write_private_file(path / "file", "");
  CHECK_THROWS_AS(ensure_private_folder(path / "file"), std::system_error);
  CHECK(is_foreign(variable_or("SystemRoot", "")));

  fs::create_directories(path / "a" / "b");
  std::ofstream(path / "a" / "b" / "locked") << "text";
  REQUIRE(::SetFileAttributesW((path / "a" / "b" / "locked").c_str(), FILE_ATTRIBUTE_READONLY));
  remove_own(path);
  CHECK_FALSE(exists(path));
}

TEST_CASE_METHOD(ScratchFolder, "A program is found by PATHEXT, and never in the current directory") {
  for (const char* name : {"tide", "tide.cmd", "notes.txt"}) write_private_file(path / name, "");
  const std::string folders = "C:\\missing;;\"" + path.string() + '"';
  CHECK(find_program("tide", folders.c_str()) == path / "tide.cmd");
  CHECK(find_program("tide.CMD", folders.c_str()) == path / "tide.CMD");
  CHECK(find_program((path / "tide").string(), "") == path / "tide.cmd");
  CHECK_FALSE(find_program("notes.txt", folders.c_str()));
  CHECK(find_program("cmd", nullptr));

  const fs::path before = fs::current_path();
  fs::current_path(path);
  CHECK_FALSE(find_program("tide", ";.;C:"));
  fs::current_path(before);
}

TEST_CASE("A glob has stars and question marks") {
  for (const char* pattern : {"*", "aws_*", "*_key", "a*s*y", "aws?secret*key**"})
    CHECK(matches_glob(pattern, "aws_secret_key"));
  for (const char* pattern : {"", "aws", "*_ke", "aws_secret_key?", "*.*"})
    CHECK_FALSE(matches_glob(pattern, "aws_secret_key"));
}

}  // namespace base

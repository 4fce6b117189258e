#include "server/setup/replace_file.hpp"

#include <vector>

#include "base/file.hpp"
#include "base/windows/file_io.hpp"
#include "base/windows/handle.hpp"

namespace server::setup {
namespace {

base::Handle open_for_writing(const std::filesystem::path& file, DWORD further_rights) {
  return {::CreateFileW(file.c_str(), GENERIC_WRITE | further_rights, base::share_all, nullptr, OPEN_EXISTING,
                        0, nullptr),
          "writing it"};
}

void copy_access_list(HANDLE from, HANDLE to) {
  // An access list has 64 KiB at most.
  std::vector<char> descriptor(sizeof(SECURITY_DESCRIPTOR) + (64 << 10));
  DWORD size = 0;
  base::checked(::GetKernelObjectSecurity(from, DACL_SECURITY_INFORMATION, descriptor.data(),
                                          descriptor.size(), &size) &&
                    ::SetKernelObjectSecurity(to, DACL_SECURITY_INFORMATION, descriptor.data()),
                "keeping its access list");
}

}  // namespace

// Not ReplaceFile, which can fail after it has removed the old file.
void replace_file(const std::filesystem::path& target, const std::string& text) {
  base::Handle old = exists(target) ? open_for_writing(target, READ_CONTROL) : base::Handle();
  create_directories(target.parent_path());

  const std::filesystem::path draft = base::File::create(target.parent_path(), ".shell-registry-", "");
  try {
    base::Handle written = open_for_writing(draft, WRITE_DAC);
    base::checked(base::write_at(written.get(), 0, text) && ::FlushFileBuffers(written.get()), "writing it");
    if (old) copy_access_list(old.get(), written.get());
    old.close();
    written.close();
    base::checked(
        ::MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH),
        "replacing it, which fails while another program has it open");
  } catch (const std::runtime_error&) {
    base::File::remove(draft.string());
    throw;
  }
}

}  // namespace server::setup

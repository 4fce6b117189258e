#include "base/windows/own_only.hpp"

#include <array>
#include <cstddef>
#include <memory>

#include <aclapi.h>
#include <sddl.h>

#include "base/windows/handle.hpp"

namespace base {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&::LocalFree)>;

/// TokenUser or TokenOwner. Both structures start with a pointer to a SID that follows them.
class TokenSid {
 public:
  explicit TokenSid(TOKEN_INFORMATION_CLASS which) {
    const std::string doing = "asking who the user is";
    HANDLE opened = nullptr;
    checked(::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &opened), doing);
    const Handle token(opened);
    DWORD size = 0;
    checked(::GetTokenInformation(token.get(), which, bytes_.data(), bytes_.size(), &size), doing);
  }
  TokenSid(const TokenSid&) = delete;

  [[nodiscard]] PSID get() const { return *reinterpret_cast<const PSID*>(bytes_.data()); }

 private:
  alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> bytes_{};
};

bool is_this_user(PSID sid) {
  static const TokenSid user(TokenUser);
  static const TokenSid default_owner(TokenOwner);
  return sid != nullptr && (::EqualSid(sid, user.get()) || ::EqualSid(sid, default_owner.get()));
}

PSECURITY_DESCRIPTOR describe_own_only() {
  const std::string doing = "making an access list for this user";
  char* name = nullptr;
  checked(::ConvertSidToStringSidA(TokenSid(TokenUser).get(), &name), doing);
  const LocalMemory owned(name, ::LocalFree);
  // The owner, then a protected list with one entry: allow all, inherited by files and folders.
  const std::string text = "O:" + std::string(name) + "D:P(A;OICI;FA;;;" + name + ")";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  checked(::ConvertStringSecurityDescriptorToSecurityDescriptorA(text.c_str(), SDDL_REVISION_1, &descriptor,
                                                                 nullptr),
          doing);
  return descriptor;
}

/// Both pointers are null if the file can't be asked.
struct FileRights {
  explicit FileRights(const std::filesystem::path& path) {
    const Handle file(::CreateFileW(path.c_str(), READ_CONTROL, share_all, nullptr, OPEN_EXISTING,
                                    FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (file)
      ::GetSecurityInfo(file.get(), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                        &owner, nullptr, &access_list, nullptr, &descriptor);
    memory.reset(descriptor);
  }

  PSID owner = nullptr;
  PACL access_list = nullptr;
  LocalMemory memory{nullptr, ::LocalFree};
};

bool admits_others(ACCESS_ALLOWED_ACE& entry) {
  if (entry.Header.AceType != ACCESS_ALLOWED_ACE_TYPE) return entry.Header.AceType != ACCESS_DENIED_ACE_TYPE;
  PSID sid = &entry.SidStart;
  return !is_this_user(sid) && !::IsWellKnownSid(sid, WinLocalSystemSid) &&
         !::IsWellKnownSid(sid, WinBuiltinAdministratorsSid);
}

}  // namespace

SECURITY_ATTRIBUTES* own_only() {
  static SECURITY_ATTRIBUTES attributes{sizeof attributes, describe_own_only(), FALSE};
  return &attributes;
}

bool is_own(const std::filesystem::path& path) {
  return is_this_user(FileRights(path).owner);
}

bool is_own_only(const std::filesystem::path& path) {
  const FileRights rights(path);
  // Having no list at all means that everyone may do anything.
  if (!is_this_user(rights.owner) || rights.access_list == nullptr) return false;
  for (DWORD index = 0; index < rights.access_list->AceCount; ++index) {
    void* entry = nullptr;
    if (!::GetAce(rights.access_list, index, &entry) ||
        admits_others(*static_cast<ACCESS_ALLOWED_ACE*>(entry)))
      return false;
  }
  return true;
}

}  // namespace base

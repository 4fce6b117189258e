#include "base/windows/job.hpp"

#include <cstddef>

namespace base {

Job::Job() : handle_(::CreateJobObjectW(nullptr, nullptr), "making a job object") {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  checked(::SetInformationJobObject(get(), JobObjectExtendedLimitInformation, &limits, sizeof limits),
          "making a job object");
}

std::vector<DWORD> Job::pids() const {
  constexpr std::size_t max_pids = 65'536;
  constexpr std::size_t header_words =
      offsetof(JOBOBJECT_BASIC_PROCESS_ID_LIST, ProcessIdList) / sizeof(ULONG_PTR);
  for (std::size_t room = 64;; room *= 4) {
    std::vector<ULONG_PTR> words(header_words + room);
    auto* list = reinterpret_cast<JOBOBJECT_BASIC_PROCESS_ID_LIST*>(words.data());
    if (!::QueryInformationJobObject(get(), JobObjectBasicProcessIdList, list,
                                     words.size() * sizeof(ULONG_PTR), nullptr)) {
      if (::GetLastError() != ERROR_MORE_DATA) return {};
      if (room < max_pids) continue;
    }
    const auto first = words.begin() + header_words;
    return {first, first + list->NumberOfProcessIdsInList};
  }
}

void Job::terminate(UINT exit_code) const noexcept {
  ::TerminateJobObject(get(), exit_code);
}

}  // namespace base

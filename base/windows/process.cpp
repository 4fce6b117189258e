#include "base/windows/process.hpp"

#include <cstddef>
#include <map>
#include <vector>

#include "base/quoting.hpp"
#include "base/windows/wide.hpp"

namespace base {
namespace {

/// The values stay the caller's, and must outlive the list.
class ProcessAttributes {
 public:
  explicit ProcessAttributes(DWORD most) {
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, most, 0, &size);
    bytes_.resize(size);
    checked(::InitializeProcThreadAttributeList(get(), most, 0, &size), "preparing a process");
  }
  ProcessAttributes(const ProcessAttributes&) = delete;
  ~ProcessAttributes() { ::DeleteProcThreadAttributeList(get()); }

  void set(DWORD_PTR attribute, void* value, std::size_t size) {
    checked(::UpdateProcThreadAttribute(get(), 0, attribute, value, size, nullptr, nullptr),
            "preparing a process");
  }
  LPPROC_THREAD_ATTRIBUTE_LIST get() { return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(bytes_.data()); }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace

std::string command_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(windows_word(word));
  return line;
}

std::wstring environment_block(const Environment& variables) {
  const auto is_before = [](const std::wstring& one, const std::wstring& other) {
    return compare_ignoring_case(one, other) < 0;
  };
  std::map<std::wstring, std::wstring, decltype(is_before)> entries;
  for (const auto& [name, value] : variables) entries[wide(name)] = wide(name) + L'=' + wide(value);
  std::wstring block;
  for (const auto& [name, entry] : entries) block.append(entry).push_back(L'\0');
  // Even an empty block ends with two nulls.
  block.append(block.empty() ? 2 : 1, L'\0');
  return block;
}

std::vector<std::string> entries_in_block(const wchar_t* block) {
  std::vector<std::string> entries;
  for (const wchar_t* next = block; next != nullptr && *next != L'\0';) {
    const std::wstring_view entry = next;
    next += entry.size() + 1;
    entries.push_back(narrow(entry));
  }
  return entries;
}

Environment variables_in_block(const wchar_t* block) {
  Environment variables;
  for (const std::string& entry : entries_in_block(block)) {
    const auto equals = entry.find('=');
    if (equals == 0 || equals == std::string::npos) continue;
    const std::string name = entry.substr(0, equals);
    variables.emplace(is_same_variable(name, "PATH") ? "PATH" : name, entry.substr(equals + 1));
  }
  return variables;
}

Process start_process(const ProcessStart& start) {
  // The child gets copies of the handles, because the list takes only handles that are inheritable, and none
  // twice.
  std::array<HANDLE, 3> streams = start.streams;
  std::vector<Handle> copies;
  std::vector<HANDLE> inherited;
  for (HANDLE& stream : streams) {
    if (stream == nullptr || stream == INVALID_HANDLE_VALUE) continue;
    stream = copies.emplace_back(duplicate(stream, Inheritable::yes)).get();
    inherited.push_back(stream);
  }

  HANDLE job = start.job != nullptr ? start.job->get() : nullptr;
  ProcessAttributes attributes(3);
  if (!inherited.empty())
    attributes.set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, static_cast<void*>(inherited.data()),
                   inherited.size() * sizeof(HANDLE));
  if (start.console != nullptr)
    attributes.set(PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, start.console, sizeof(HPCON));
  if (job != nullptr) attributes.set(PROC_THREAD_ATTRIBUTE_JOB_LIST, static_cast<void*>(&job), sizeof job);

  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = streams[0],
                                         .hStdOutput = streams[1],
                                         .hStdError = streams[2]},
                         .lpAttributeList = attributes.get()};
  std::wstring line = wide(start.command_line);
  std::wstring block = start.environment ? environment_block(*start.environment) : L"";
  const std::string doing = "starting " + start.program.string();
  PROCESS_INFORMATION started{};
  checked(::CreateProcessW(start.program.c_str(), line.data(), nullptr, nullptr, !inherited.empty(),
                           start.flags | EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT,
                           start.environment ? block.data() : nullptr,
                           start.directory.empty() ? nullptr : start.directory.c_str(), &startup.StartupInfo,
                           &started),
          doing);
  return {Handle(started.hProcess), Handle(started.hThread), started.dwProcessId};
}

}  // namespace base

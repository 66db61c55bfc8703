#include "platform/job_windows.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "text/strings.hpp"

namespace shim::platform {
namespace {

void set_kill_on_close(HANDLE job, bool kill) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  if (kill) limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  ::SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

Handle new_killing_job() {
  Handle job(::CreateJobObjectW(nullptr, nullptr));
  set_kill_on_close(job.get(), true);
  return job;
}

std::vector<Handle> members_of(HANDLE job) {
  constexpr std::size_t most_members = 1024;
  std::vector<ULONG_PTR> buffer(sizeof(JOBOBJECT_BASIC_PROCESS_ID_LIST) / sizeof(ULONG_PTR) + most_members);
  auto* list = reinterpret_cast<JOBOBJECT_BASIC_PROCESS_ID_LIST*>(buffer.data());
  const auto size = static_cast<DWORD>(buffer.size() * sizeof(ULONG_PTR));
  ::QueryInformationJobObject(job, JobObjectBasicProcessIdList, list, size, nullptr);

  constexpr DWORD access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SET_QUOTA | PROCESS_TERMINATE;
  const ULONG_PTR* ids = list->ProcessIdList;
  std::vector<Handle> members;
  for (DWORD i = 0; i < list->NumberOfProcessIdsInList; ++i) {
    if (HANDLE process = ::OpenProcess(access, FALSE, static_cast<DWORD>(ids[i]))) members.emplace_back(process);
  }
  return members;
}

bool is_shared_server(const Handle& process) {
  std::wstring path(4096, L'\0');
  auto length = static_cast<DWORD>(path.size());
  if (::QueryFullProcessImageNameW(process.get(), 0, path.data(), &length) == FALSE) return false;
  return ends_with_ignoring_case(boost::nowide::narrow(path.data(), length), "\\mspdbsrv.exe");
}

// A member may start a child just before it is moved, so the list is read again until it shows nobody new.
void move_all_but_servers(HANDLE from, HANDLE to) {
  std::set<DWORD> seen;
  for (bool has_new_member = true; has_new_member;) {
    has_new_member = false;
    for (const Handle& member : members_of(from)) {
      if (!seen.insert(::GetProcessId(member.get())).second) continue;
      has_new_member = true;
      if (!is_shared_server(member)) ::AssignProcessToJobObject(to, member.get());
    }
  }
}

}  // namespace

KillingJob::KillingJob() : everyone_(new_killing_job()) {}

void KillingJob::add(HANDLE process) { ::AssignProcessToJobObject(everyone_.get(), process); }

// No process can leave a job. So the other members move on into a nested job, which takes over the killing.
void KillingJob::spare_shared_servers() {
  HANDLE current = doomed_ ? doomed_.get() : everyone_.get();
  if (std::ranges::none_of(members_of(current), is_shared_server)) return;

  Handle nested = new_killing_job();
  move_all_but_servers(current, nested.get());
  set_kill_on_close(current, false);
  doomed_ = std::move(nested);
}

void KillingJob::kill() {
  spare_shared_servers();
  ::TerminateJobObject(doomed_ ? doomed_.get() : everyone_.get(), 1);
}

void KillingJob::release() { set_kill_on_close(doomed_ ? doomed_.get() : everyone_.get(), false); }

std::uint64_t KillingJob::peak_memory_bytes() const {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION usage{};
  ::QueryInformationJobObject(everyone_.get(), JobObjectExtendedLimitInformation, &usage, sizeof usage, nullptr);
  return usage.PeakProcessMemoryUsed;
}

}  // namespace shim::platform

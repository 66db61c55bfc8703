// Reads the errors of a failed compile for what it needs restored.
#include <fmt/core.h>

#include "compat/needs.hpp"
#include "rules/repair.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::compat {
namespace {

// The words of a message or a line of source that could be names. Quotes would hide them from a lexer of C.
std::vector<std::string_view> names_in(std::string_view line) {
  return split(line, " \t\"'`()<>[]{},.;:=&*!+-/\xE2\x80\x98\x99");
}

// Thrust's and CUB's names are in the table with their namespace, which an error omits or puts apart, as does code
// after `using namespace`.
void note_cccl_names(std::string_view error, const Toolkit& toolkit, CompatNeeds& needs) {
  const bool lacks_name = contains(error, "is undefined") || contains(error, "is not a template") ||
                          contains(error, "has no member") || contains(error, "is not a member of");
  for (const std::string_view name : lacks_name ? names_in(error) : std::vector<std::string_view>{}) {
    for (const std::string_view scope : {"thrust", "cub"}) {
      const RemovedApi* const api = find_removed_api(fmt::format("{}::{}", scope, name));
      if (api != nullptr && api->is_restored() && api->is_missing_in(toolkit.version)) needs.groups.insert(api->group);
    }
  }

  // No name shows that a call passes the removed parameter `debug_synchronous`.
  const bool has_no_overload =
      contains(error, "no instance of") && contains(error, "cub::") && contains(error, "::Device");
  if (has_no_overload && toolkit.version >= first_with_cccl_3) needs.groups.insert(ApiGroup::cub);
}

// The restored APIs that a text names, and that the toolkit lacks.
std::vector<const RemovedApi*> missing_apis_in(std::string_view text, const Toolkit& toolkit) {
  std::vector<const RemovedApi*> apis;
  for (const std::string_view name : names_in(text)) {
    const RemovedApi* const api = find_removed_api(name);
    if (api != nullptr && api->is_restored() && api->is_missing_in(toolkit.version)) apis.push_back(api);
  }
  return apis;
}

// Some names are common words, and count only in the error that their absence causes.
void note_names(std::string_view error, const Toolkit& toolkit, CompatNeeds& needs) {
  for (const RemovedApi* api : missing_apis_in(error, toolkit)) {
    if (api->kind == ApiKind::symbol_call) continue;  // Its old form causes no error.
    if (api->kind == ApiKind::type_template && !contains(error, "is not a template")) continue;
    if (api->kind == ApiKind::ptx_instruction && !contains(error, "without '.sync'")) continue;

    needs.groups.insert(api->group);
    needs.rewriting = needs.rewriting || api->needs_rewriting();
  }
}

// nvcc's front end names a function that got the wrong arguments only in the line of source under its message.
void note_wrong_arguments(std::string_view error, std::string_view source, const Toolkit& toolkit, CompatNeeds& needs) {
  if (!contains(error, "argument") && !contains(error, "conver") && !contains(error, "constructor")) return;

  for (const RemovedApi* api : missing_apis_in(source, toolkit)) {
    if (api->kind == ApiKind::signature || api->kind == ApiKind::device_function) needs.groups.insert(api->group);
  }
}

// No name shows that a function expects a tuple to have ten types. The line under the message lists the arguments.
void note_refused_tuple(std::string_view error, std::string_view arguments, const Toolkit& toolkit,
                        CompatNeeds& needs) {
  const bool passes_tuple = contains(arguments, "cuda::std::") && contains(arguments, "::tuple<");
  if (contains(error, "no instance of") && passes_tuple && toolkit.version >= first_with_cccl_3) {
    needs.groups.insert(ApiGroup::thrust_tuples);
  }
}

// NPP's queries for the size of a buffer kept their names when that size became a size_t.
void note_narrow_size(std::string_view error, std::string_view source, const Toolkit& toolkit, CompatNeeds& needs) {
  const bool passes_int = contains(error, "size_t") && (contains(error, "int *") || contains(error, "int*"));
  if (passes_int && contains(source, "npp") && toolkit.version >= first_with_wide_npp_sizes)
    needs.groups.insert(ApiGroup::npp);
}

// These definitions of the project's own were fine until the toolkit, or nvcc's generated code, had them too.
void note_redefinitions(std::string_view error, CompatNeeds& needs) {
  if (contains(error, "\"atomicAdd(double *, double)\" has already been defined")) {
    needs.groups.insert(ApiGroup::own_atomics);
  }

  const bool names_reference = contains(error, "texture<") || contains(error, "surface<");
  if (names_reference && contains(error, "redefinition")) needs.rewriting = true;
}

}  // namespace

CompatNeeds needs_of_errors(std::string_view output, const Toolkit& toolkit) {
  CompatNeeds needs;
  const std::vector<std::string_view> lines = split(output, "\r\n");
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view error = lines[at];
    if (!rules::stops_compile(error)) continue;

    note_names(error, toolkit, needs);
    note_cccl_names(error, toolkit, needs);
    note_redefinitions(error, needs);
    if (at + 1 == lines.size()) break;

    note_wrong_arguments(error, lines[at + 1], toolkit, needs);
    note_narrow_size(error, lines[at + 1], toolkit, needs);
    note_refused_tuple(error, lines[at + 1], toolkit, needs);
  }
  return needs;
}

}  // namespace shim::compat

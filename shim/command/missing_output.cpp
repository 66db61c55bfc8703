#include "command/missing_output.hpp"

#include <filesystem>

namespace shim {
namespace {

bool promises_output(const Command& command) {
  const Phase phase = command.phase();
  if (phase < Phase::device_only || phase == Phase::run || command.has("dryrun")) return false;

  const bool only_checks_syntax =
      command.has("fdevice-syntax-only") || command.has_host_flag("fsyntax-only") || command.has_host_flag("Zs");
  return !only_checks_syntax;
}

}  // namespace

bool is_output_missing(const Command& command) {
  const std::string output = promises_output(command) ? command.output() : "";
  if (output.empty() || equal_ignoring_case(output, "nul")) return false;

  // The path is also tried as written, because `..` after a link leads elsewhere than the normalized path does. And
  // link.exe adds a suffix.
  const std::string path = command.call().path_of(output);
  for (const std::string& name : {path, command.call().directory + "/" + output, path + ".exe"}) {
    std::error_code error;
    if (std::filesystem::exists(name, error) || error) return false;
  }
  return true;
}

}  // namespace shim

// The profile of a compile: the few of its flags that are kept, to compare it with other compiles.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "audit/audited_command.hpp"
#include "command/architectures.hpp"

namespace shim::audit {

// The value of one trait, and where it is set.
struct TraitValue {
  std::string value;  // It is empty if it is not known.
  FlagOrigin origin;
};

// The traits and targets that some files share.
struct Profile {
  std::array<TraitValue, trait_count> traits;
  std::vector<Target> targets;            // There are none if they are not known.
  std::vector<Target> buildable_targets;  // What remains of them after the proxy's repair.
  bool linked = true;                     // It gives an object file, not PTX, a cubin or a whole program.
  Words sources;
  std::string record;  // The ID of the first file's record, in an audit of the journal.

  const std::string& operator[](Trait trait) const { return traits.at(trait).value; }
  const FlagOrigin& origin(Trait trait) const { return traits.at(trait).origin; }
};

Profile profile_of(const AuditedCommand& compile);

// The profile of C++ files has only the traits in which they must agree with CUDA files: `runtime` and `abi`.
Profile host_profile_of(const AuditedCommand& compile);

// The values of -D, whether nvcc or the host compiler is given them.
Words macro_definitions_of(const Command& command);

// The runtimes (`MT`, `MDd` and so on) in the order that cl.exe gets them. The last one counts.
Words runtimes_named(const Command& command);

// Whether the text of a -D names a macro that a profile or a check looks at.
bool bears_on_checks(std::string_view definitions);

// Gives "75 86 + PTX" where each has its PTX; else "75 86 + PTX 86", "PTX 52" or "75 86, no PTX".
std::string describe_targets(const std::vector<Target>& targets);

}  // namespace shim::audit

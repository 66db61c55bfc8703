// A call of gcc or clang that a build makes directly, and the questions that can be put to it without harm.
#pragma once

#include "platform/process.hpp"

namespace shim::run {

// The arguments of gcc or clang, sorted by what they are for.
struct HostArguments {
  Words sources;
  Words outputs;
  Words without_outputs;  // With these and -E or -fsyntax-only, the compiler leaves the build's files alone.
};

HostArguments sort_arguments(const Words& arguments);

// The endings of C and C++ files. The preloaded library diverts a host compiler that is given one.
Words host_source_extensions();

// Whether the arguments compile one such file, can do so twice, and are no build tool's probe.
bool may_compile_again(const Words& arguments);

// Runs the compiler for an answer alone, in English and without colours.
platform::Captured ask_compiler(platform::Launch compiler, const Words& question);

}  // namespace shim::run

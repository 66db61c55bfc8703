// What one source file shows of its use of CUDA, read without a preprocessor.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/strings.hpp"
#include "toolkit/removed_apis.hpp"

namespace shim::sources {

// A header, function or library that a source names.
struct Mention {
  std::string name;
  std::size_t line = 0;
  bool conditional = false;  // It stands under an #if that is not the include guard.
};

// A directive or a name that decides whether a compile of the file meets a removed API.
struct Landmark {
  enum class Kind : std::uint8_t {
    opening,      // An #if of any sort. `text` is its condition, so `#ifdef X` gives `defined X`.
    alternative,  // An #elif, or an #else with the condition `1`.
    closing,
    guard,      // An `#ifndef NAME` with `#define NAME` next. It opens a condition too.
    define,     // `text` is the macro's body, or `?` for one that is no simple expression.
    undefine,   // An #undef.
    include,    // `api` is set if the name is that of a removed header.
    own_name,   // The source declares something under the name of a removed API.
    namesake,   // It declares a variable under the name of a removed function.
    variable,   // `name` is declared with `text`, a type that tells old uses from new ones.
    use,        // `text` is the name of a field's object, or a `symbol_call`'s symbol if that is no string.
    macro_use,  // The same in the body of the macro that `text` names.
  };

  Kind kind = Kind::use;
  std::uint32_t line = 0;
  std::uint32_t offset = 0;  // Of `name`, in bytes from the start of the text.
  std::string name;
  std::string text;
  const RemovedApi* api = nullptr;
  bool is_in_template = false;
};

// The few facts that are kept of a file, so that thousands of files fit in memory.
struct Outline {
  std::vector<Mention> includes;
  std::vector<Mention> calls;      // The functions whose names start with `cu` or `nv`, each once.
  std::vector<Mention> libraries;  // What `#pragma comment` links, as written. It is `?` where a macro names it.
  Words cu_files;                  // The .cu files that an #include or a string names.
  bool has_device_code = false;
  std::vector<Landmark> landmarks;  // They are in the order of the text.
};

// Landmarks are much of an outline's cost, and only a search for removed APIs needs them.
enum class Landmarks { kept, left_out };

Outline outline_of(std::string_view text, Landmarks landmarks = Landmarks::kept);

}  // namespace shim::sources

// An nvcc command line as data.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command/call.hpp"
#include "command/options.hpp"

namespace shim {

inline constexpr int max_options_file_depth = 16;
inline constexpr std::size_t max_options_file_bytes = std::size_t{16} << 20;  // All of a call's files together.

// An option with its value, an input file, or a word that we do not know.
struct Argument {
  enum class Kind { option, input, unknown };
  enum class Source { prepend_variable, line, append_variable };

  Kind kind = Kind::unknown;
  const Option* option = nullptr;
  std::string value;  // The option's value, or the whole word.
  Words words;        // As written: one word, or two for a separate value.
  bool lacks_value = false;

  Source source = Source::line;
  std::string file;            // The options file that holds it, if any.
  std::size_t first_word = 0;  // In the source: its own place, or that of the outermost --options-file.

  bool is(std::string_view option_name) const { return option != nullptr && option->name == option_name; }

  // The value as a list, split as the program that receives it would.
  Words items(Syntax syntax) const;

  // The same spelling of the option, with another value.
  Words with_value(std::string_view new_value) const;
};

enum class Phase {
  query,         // --version, --help, --list-gpu-*, or bare switches alone
  clean,         // -clean
  preprocess,    // -E
  dependencies,  // -M, -MM
  device_only,   // -ptx, -cubin, -fatbin, -optix-ir, -ltoir, -cuda
  compile,       // -c, -dc, -dw
  device_link,   // -dlink
  library,       // -lib
  link,
  run,  // -run
};
std::string_view name_of(Phase phase);  // `device-link`
std::optional<Phase> parse_phase(std::string_view name);
Words phase_names();

// Who is asking, where it is not a build.
enum class Probe {
  none,
  query,       // Its output is parsed: it is neither changed nor added to.
  test_build,  // CMake's compiler identification and try_compile: repaired, but in silence.
};

// Options are named by `Option::name`: `command.value("output-file")`.
class Command {
 public:
  // Never fails, and never touches the disk: options files are expanded from `call.files`.
  explicit Command(Call call);

  const Call& call() const { return call_; }
  Syntax syntax() const { return call_.syntax; }

  // In the order that nvcc reads them: NVCC_PREPEND_FLAGS, the line, NVCC_APPEND_FLAGS. An --options-file that could
  // be read stands here as its content; one that could not stays as it is.
  const std::vector<Argument>& arguments() const { return arguments_; }

  bool has(std::string_view option) const;
  std::string_view value(std::string_view option) const;  // The last one; empty if there is none.
  Words values(std::string_view option) const;            // The items of all its lists.

  Words inputs() const;
  Words sources() const;                            // The inputs that are compiled.
  bool compiles_cuda() const;                       // One of them as CUDA.
  Words host_flags() const;                         // What the host compiler receives from -Xcompiler, word by word.
  bool has_host_flag(std::string_view name) const;  // After `-`, or on Windows `/`: has_host_flag("FS").
  bool relocatable() const;                         // -rdc=true or -dc.

  Phase phase() const;
  Probe probe() const;

  // The file it promises, as written or by nvcc's default name. Empty for standard output, or if there are several.
  std::string output() const;

  // The arguments with options files and the two variables written out, one word each.
  Words expanded_words() const;

 private:
  Call call_;
  std::vector<Argument> arguments_;
};

// Words as arguments, with nothing expanded.
std::vector<Argument> parse_arguments(const Words& words);

}  // namespace shim

#include "command/options.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace shim {
namespace {

using enum Takes;
using enum Names;

// Each of these functions adds one further fact to a row.
constexpr Option one_of(std::string_view values, Option option) {
  option.values = values;
  return option;
}

constexpr Option boolean(Option option) { return one_of("true false", option); }
constexpr Option numeric(Option option) { return one_of(Option::any_number, option); }

constexpr Option alias(std::string_view of, Option option) {
  option.alias_of = of;
  return option;
}

constexpr Option dispensable(Option option) {
  option.is_dispensable = true;
  return option;
}

constexpr Option unlisted(Option option) {
  option.is_unlisted = true;
  return option;
}

constexpr std::string_view warning_kinds =
    "all-warnings cross-execution-space-call default-stream-launch deprecated-declarations ext-lambda-captures-this "
    "missing-launch-bounds reorder";

// The table is sorted by name, and tested against real toolkits. It also has the options that nvcc accepts without
// listing them. Where only some releases could be asked, `since` is the earliest that may have the option.
constexpr auto option_table = std::to_array<Option>({
    {"Ofast-compile", "Ofc", optional_value, text, {12, 1}},
    {"Wdefault-stream-launch", "Wdefault-stream-launch"},
    one_of(warning_kinds, {"Werror", "Werror", list}),
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this"},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations"},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"},
    {"Wreorder", "Wreorder"},
    {"aggressive-inline", "aggressive-inline"},
    {"all-prefix", "", value, program},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", nothing, text, {11, 0}},
    {"archive-options", "Xarchive", list, tool_options},
    {"archiver-binary", "arbin", value, program},
    {"augment-host-linker-script", "aug-hls"},
    dispensable(boolean({"brief-diagnostics", "brief-diag", value, text, {12, 1}})),
    {"cicc-options", "Xcicc", list, tool_options},
    {"cicc-prefix", "", value, program},
    {"cl-version", "cl-version", value},
    {"clean-targets", "clean"},
    {"compile", "c"},
    {"compile-as-tools-patch", "astoolspatch"},
    {"compiler-bindir", "ccbin", value, program},
    {"compiler-options", "Xcompiler", list, tool_options},
    {"compress-mode", "compress-mode", value, text, {12, 1}},
    {"cpp-prefix", "", value, program},
    {"cubin", "cubin"},
    {"cuda", "cuda"},
    {"cuda-api-version", "cuda-api-version", value},
    one_of("none static", {"cudadevrt", "cudadevrt", value}),
    {"cudafe-options", "Xcudafe", list, tool_options},
    {"cudafe-prefix", "", value, program},
    one_of("none shared static hybrid", {"cudart", "cudart", value}),
    {"dD", "dD"},
    {"debug", "g"},
    one_of("legacy null per-thread", {"default-stream", "default-stream", value}),
    {"define-macro", "D", list},
    {"dependency-drive-prefix", "ddp", value},
    {"dependency-output", "MF", value, output_path},
    {"dependency-target-name", "MT", value},
    {"device-c", "dc"},
    {"device-compilation", "", value},
    {"device-debug", "G"},
    {"device-emulation", "deviceemu", nothing, text, {}, {12, 0}},
    boolean({"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", value, text, {12, 1}}),
    {"device-link", "dlink"},
    boolean({"device-stack-protector", "device-stack-protector", value, text, {12, 1}}),
    {"device-w", "dw"},
    {"diag-error", "diag-error", list, text, {11, 2}},
    dispensable({"diag-suppress", "diag-suppress", list, text, {11, 2}}),
    dispensable({"diag-warn", "diag-warn", list, text, {11, 2}}),
    {"disable-warnings", "w"},
    dispensable({"display-error-number", "err-no", nothing, text, {11, 2}}),
    {"dlink-time-opt", "dlto"},
    {"dont-use-profile", "noprof"},
    one_of("on", {"dopt", "dopt", value}),
    {"drive-prefix", "dp", value},
    {"dryrun", "dryrun"},
    {"entries", "e", list},
    {"export-dir", "dir", value, output_path},
    alias("extended-lambda", {"expt-extended-lambda", "expt-extended-lambda"}),
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr"},
    {"extended-lambda", "extended-lambda", nothing, text, {10, 1}},
    {"extensible-whole-program", "ewp"},
    {"extern-mode", "ext", value},
    {"extra-device-vectorization", "extra-device-vectorization"},
    {"fassociative-math", "fassociative-math"},
    {"fatbin", "fatbin"},
    {"fatbin-options", "Xfatbin", list, tool_options},
    {"fdevice-sanitize", "fdevice-sanitize", value, text, {13, 1}},
    {"fdevice-syntax-only", "fdevice-syntax-only", nothing, text, {12, 1}},
    {"fdevice-time-trace", "fdevice-time-trace", value, output_path, {12, 1}},
    boolean({"fmad", "fmad", value}),
    {"force-cl-env-setup", "force-cl-env-setup", nothing, text, {12, 1}},
    dispensable({"foreign", "foreign", nothing, text, {}, {12, 0}}),
    {"forward-slash-prefix-opts", "forward-slash-prefix-opts"},
    {"forward-unknown-opts", "forward-unknown-opts"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", nothing, text, {10, 2}},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker"},
    {"frandom-seed", "frandom-seed", value, text, {12, 1}},
    numeric({"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", value}),
    numeric({"ftemplate-depth", "ftemplate-depth", value}),
    boolean({"ftz", "ftz", value}),
    {"gen-opt-lto", "gen-opt-lto"},
    {"generate-code", "gencode", list},
    {"generate-dependencies", "M"},
    {"generate-dependencies-with-compile", "MD", nothing, text, {10, 2}},
    {"generate-dependency-targets", "MP"},
    {"generate-line-info", "lineinfo"},
    {"generate-nonsystem-dependencies", "MM"},
    {"generate-nonsystem-dependencies-with-compile", "MMD", nothing, text, {10, 2}},
    {"global_var", "global_var"},
    {"gpu-architecture", "arch", value},
    {"gpu-code", "code", list},
    {"help", "h"},
    dispensable({"host-compilation", "host-compilation", value, text, {}, {12, 0}}),
    {"host-linker-script", "hls", optional_value},
    {"host-relocatable-link", "host-r"},
    {"include-path", "I", list, input_path},
    {"input-drive-prefix", "idp", value},
    {"intern-mode", "int", value},
    {"jobserver", "jobserver", nothing, text, {13, 0}},
    numeric({"jump-table-density", "jtd", value, text, {12, 1}}),
    {"keep", "keep"},
    {"keep-device-functions", "keep-device-functions"},
    {"keep-dir", "keep-dir", value, output_path},
    {"legacy-launch-seq", ""},
    {"lib", "lib"},
    {"libdevice-directory", "ldir", value, input_path},
    {"library", "l", list},
    {"library-path", "L", list, input_path},
    {"limit-fold-fp", ""},
    {"link", "link"},
    {"linker-options", "Xlinker", list, tool_options},
    {"list-gpu-arch", "arch-ls", nothing, text, {11, 1}},
    {"list-gpu-code", "code-ls", nothing, text, {11, 1}},
    alias("dlink-time-opt", {"lto", "lto"}),
    {"ltoir", "ltoir", nothing, text, {12, 1}},
    {"m64", "m64"},
    {"machine", "m", value},
    numeric({"maxrregcount", "maxrregcount", value}),
    {"no-align-double", ""},
    {"no-compress", "no-compress"},
    dispensable({"no-cpp-precomp", "no-cpp-precomp", nothing, text, {}, {12, 0}}),
    {"no-device-inline", "nodinline"},
    {"no-device-link", "nodlink"},
    dispensable({"no-display-error-number", "no-err-no", nothing, text, {11, 2}}),
    {"no-exceptions", "noeh"},
    {"no-host-device-initializer-list", "nohdinitlist"},
    {"no-host-device-move-forward", "nohdmoveforward"},
    {"no-libdevice", "no-libdevice", value},
    {"no-shadow-functions", "no-shadow-functions"},
    {"nvasm-loopback", "nvasm-loopback"},
    {"nvasm-options", "Xnvasm", list, tool_options},
    {"nvdisasm-options", "Xnvdisasm", list, tool_options},
    {"nvlink-options", "Xnvlink", list, tool_options},
    {"nvlink-prefix", "", value, program},
    dispensable({"nvvm", "nvvm", nothing, text, {}, {12, 0}}),
    {"nvvm-version", "nvvm-version", value},
    {"objdir-as-tempdir", "objtemp"},
    dispensable({"open64", "open64", nothing, text, {}, {12, 0}}),
    dispensable({"opencc-options", "Xopencc", list, tool_options, {}, {12, 0}}),
    {"optimization-info", "opt-info", list},
    numeric({"optimize", "O", value}),
    {"options-file", "optf", list, input_path},
    {"optix-ir", "optix-ir"},
    {"output-directory", "odir", value, output_path},
    {"output-file", "o", value, output_path},
    {"po", "po", list, text, {}, {12, 0}},
    {"pre-include", "include", list, input_path},
    boolean({"prec-div", "prec-div", value}),
    boolean({"prec-sqrt", "prec-sqrt", value}),
    {"preprocess", "E"},
    {"profile", "pg"},
    {"ptx", "ptx"},
    {"ptxas-options", "Xptxas", list, tool_options},
    {"ptxas-prefix", "", value, program},
    {"qpp-config", "qpp-config", value},
    alias("expt-relaxed-constexpr", {"relaxed-constexpr", "relaxed-constexpr"}),
    boolean({"relocatable-device-code", "rdc", value}),
    {"relocatable-link", "r", nothing, text, {13, 0}},
    {"relocatable-ptx", "reloc-ptx", nothing, text, {12, 1}},
    {"resource-usage", "res-usage"},
    {"restrict", "restrict"},
    {"restrict-in-struct", "restrict-in-struct"},
    {"run", "run"},
    {"run-args", "run-args", list},
    alias("fdevice-sanitize", {"sanitize", "sanitize", value, text, {13, 0}, {13, 2}}),
    alias("keep", {"save-temps", "save-temps"}),
    {"shared", "shared"},
    {"skip-ptx-semantics-check", "skip-ptx-semantics-check", nothing, text, {13, 1}},
    {"source-in-ptx", "src-in-ptx"},
    numeric(unlisted({"split-compile", "split-compile", value, text, {12, 0}})),
    numeric({"split-compile-extended", "split-compile-extended", value, text, {12, 1}}),
    boolean({"static-global-template-stub", "static-global-template-stub", value, text, {12, 1}}),
    {"std", "std", value},
    {"system-include", "isystem", list, input_path},
    dispensable({"target-cpu-architecture", "target-cpu-arch", value, text, {}, {12, 0}}),
    {"target-directory", "target-dir", value},
    dispensable({"target-os-variant", "target-os-variant", value, text, {}, {12, 0}}),
    {"tdump", ""},
    dispensable(numeric({"threads", "t", value, text, {11, 2}})),
    {"time", "time", value, output_path},
    {"tool-name", "", value},
    {"undefine-macro", "U", list},
    {"use-cubin", "use-cubin", value},
    {"use-local-env", "use-local-env"},
    {"use_fast_math", "use_fast_math"},
    {"uumn", "uumn"},
    {"verbose", "v"},
    {"verbose2", "v2", nothing, text, {13, 1}},
    {"version", "V"},
    {"version-ident", "dQ", value},
    one_of("c c++ cu", {"x", "x", value}),
});

static_assert(std::ranges::is_sorted(option_table, {}, &Option::name));

// A hash table of the options by one of their spellings, since a call looks up hundreds of names.
class OptionIndex {
 public:
  constexpr explicit OptionIndex(std::string_view Option::*spelling) : spelling_(spelling) {
    slots_.fill(no_row);
    for (std::size_t row = 0; row < option_table.size(); ++row) {
      slots_[slot_of(option_table[row].*spelling)] = static_cast<std::uint16_t>(row);
    }
  }

  const Option* find(std::string_view name) const {
    const std::uint16_t row = slots_[slot_of(name)];
    return row == no_row ? nullptr : &option_table[row];
  }

 private:
  static constexpr std::uint16_t no_row = UINT16_MAX;

  // The slot that holds the name, or the free one that would.
  constexpr std::size_t slot_of(std::string_view name) const {
    std::size_t slot = name.size();
    if (!name.empty()) {
      for (const char c : {name.front(), name[name.size() / 2], name.back()}) {
        slot = slot * 31 + static_cast<unsigned char>(c);
      }
    }
    for (;; ++slot) {
      slot %= slots_.size();
      if (slots_[slot] == no_row || option_table[slots_[slot]].*spelling_ == name) return slot;
    }
  }

  std::string_view Option::*spelling_;
  std::array<std::uint16_t, std::bit_ceil(4 * option_table.size())> slots_{};
};

constexpr OptionIndex by_name(&Option::name);
constexpr OptionIndex by_short_name(&Option::short_name);

}  // namespace

std::span<const Option> all_options() { return option_table; }

const Option* find_option(std::string_view spelling) {
  if (spelling.size() < 2 || spelling[0] != '-') return nullptr;
  return spelling[1] == '-' ? by_name.find(spelling.substr(2)) : by_short_name.find(spelling.substr(1));
}

const Option& option_named(std::string_view name) {
  if (const Option* option = by_name.find(name)) return *option;
  throw std::logic_error("the option table has no --" + std::string(name));
}

const Option& canonical(const Option& option) {
  return option.alias_of.empty() ? option : option_named(option.alias_of);
}

}  // namespace shim

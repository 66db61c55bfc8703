// An option that nvcc refuses may be the host compiler's, may be newer or older than the toolkit, or may be damaged.
#include "command/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "command/host_options.hpp"
#include "diagnose/signatures/shared.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::diagnose {
namespace {

constexpr std::size_t longest_quoted_word = 120;

// A log without its command does not say which platform it is from, so the flags of both compilers count.
bool is_host_flag(std::string_view word) {
  return read_stray_flag(word, Syntax::posix).option != nullptr ||
         read_stray_flag(word, Syntax::windows).option != nullptr;
}

// Older toolkits print the option without its first hyphen, and some without its value.
std::string spelling_in_command(std::string_view name, const Evidence& evidence) {
  for (const std::string& word : evidence.call.arguments) {
    if (word.starts_with('-') && (word == name || std::string_view(word).substr(1) == name)) return word;
  }

  const bool lacks_hyphen =
      !name.starts_with('-') || (evidence.cuda.known() && evidence.cuda < first_quoting_whole_option);
  return (lacks_hyphen ? "-" : "") + std::string(name);
}

Diagnosis option_of_another_release(const std::string& word, const Option& option, const Evidence& evidence) {
  if (option.retired.known() && (!evidence.cuda.known() || evidence.cuda >= option.retired)) {
    return {Kind::obsolete_option, fmt::format("{} was retired in CUDA {}.", word, to_string(option.retired)),
            "Remove it from the project's flags.", word};
  }
  return {Kind::toolkit_too_old_for_option, fmt::format("{} is newer than {}.", word, evidence.toolkit()),
          fmt::format("Use {}, or do without the option. {}", release_or_later(option.since), evidence.which_nvcc()),
          word};
}

std::string nearest_option(std::string_view word) {
  // A short word is near to too many options.
  if (word.size() <= 5) return {};

  Words spellings;
  for (const Option& option : all_options()) {
    spellings.push_back("--" + std::string(option.name));
    spellings.push_back("-" + std::string(option.short_name));
  }
  return nearest(word, spellings);
}

MaybeDiagnosis misspelt_option(const std::string& name) {
  if (is_host_flag(name)) return std::nullopt;

  // A number may have lost its equals sign, as in -maxrregcount32.
  const std::string stem = name.substr(0, name.find_first_of("0123456789"));
  const bool lacks_equals = stem != name && stem.size() > 3 && find_option(stem) != nullptr;
  const std::string meant = lacks_equals ? stem + "=" + name.substr(stem.size()) : nearest_option(name);
  if (meant.empty()) return std::nullopt;

  return Diagnosis{Kind::mangled_argument, fmt::format("nvcc has no option {}.", name),
                   fmt::format("Did you mean {}?", meant), name};
}

Diagnosis unknown_standard(const std::string& value, const Evidence& evidence) {
  const bool is_host_spelling =
      value.starts_with("gnu") || is_among(value, {"c++0x", "c++1y", "c++1z", "c++2a", "c99", "c11"});
  if (is_host_spelling) {
    return {Kind::host_flag_leak,
            fmt::format("-std={} is a spelling of the host compiler, which nvcc does not take.", value),
            "Give nvcc -std=c++NN, such as -std=c++17.", value};
  }

  const std::string limit =
      evidence.cuda.known() ? fmt::format(", which goes up to C++{}", release_of(evidence.cuda).newest_standard) : "";
  const std::int64_t year = parse_integer(replace_all(value, "c++", "")).value_or(99);
  return {Kind::toolkit_too_old_for_option,
          fmt::format("-std={} is too new for {}{}.", value, evidence.toolkit(), limit),
          fmt::format("Use {}, or an older standard. {}", first_release_reaching(&Release::newest_standard, year),
                      evidence.which_nvcc()),
          value};
}

MaybeDiagnosis judge_unknown_option(const Match& match, const Evidence& evidence) {
  const std::string tool = lower(match.before);
  if (!contains(tool, "fatal") && !contains(tool, "nvcc")) return std::nullopt;

  const std::string word = excerpt(spelling_in_command(match.first, evidence), longest_quoted_word);
  const bool is_from_later_stage = contains(tool, "ptxas") || contains(tool, "nvlink") || contains(tool, "fatbinary");
  if (!is_from_later_stage) return unknown_option(word, evidence);

  return Diagnosis{Kind::mixed_toolkits, fmt::format("A tool that nvcc started does not know {}.", word),
                   "If your flags pass it (-Xptxas, -Xnvlink), remove it. Otherwise that tool belongs to another "
                   "toolkit: put one toolkit's bin folder first on PATH.",
                   word};
}

MaybeDiagnosis judge_undefined_value(const Match& match, const Evidence& evidence) {
  return undefined_value(match.second, excerpt(match.first, longest_quoted_word), evidence);
}

MaybeDiagnosis judge_expected_number(const Match& match, const Evidence& evidence) {
  if (!contains(match.before, "fatal")) return std::nullopt;
  return value_is_no_number(excerpt(name_before(match.before), longest_quoted_word), evidence);
}

MaybeDiagnosis judge_broken_gencode(const Match& match, const Evidence& /*evidence*/) {
  const std::string word = excerpt(name_before(match.before), longest_quoted_word);
  if (contains(lower(match.before), "fatbinary")) {
    return Diagnosis{
        Kind::mangled_argument, fmt::format("fatbinary has cut a path at a comma, before '{}'.", word),
        "Remove the comma from the source's name, from --keep-dir, or from the temporary folder (TMPDIR, TEMP)."};
  }
  if (word.starts_with('-')) {
    return Diagnosis{
        Kind::mangled_argument, fmt::format("-gencode has lost its value, and took '{}' for it.", word),
        "Look for a build variable that is empty, often because the build looked for a GPU and found none.",
        "-gencode"};
  }
  return Diagnosis{Kind::mangled_argument,
                   fmt::format("'{}' stands alone in a -gencode: a list after code= has lost its quotes.", word),
                   "Write -gencode arch=compute_NN,code=[sm_NN,compute_NN], or one -gencode for each code."};
}

MaybeDiagnosis judge_repeated_option(const Match& match, const Evidence& evidence) {
  return repeated_option(excerpt(match.first, longest_quoted_word), evidence);
}

MaybeDiagnosis judge_32_bit_request(const Match& /*match*/, const Evidence& evidence) {
  return wants_32_bits(
      fmt::format(
          "The command asks for 32-bit code, which {} builds only for old GPUs or with Visual Studio 2013 or older.",
          evidence.toolkit()),
      evidence);
}

MaybeDiagnosis judge_other_machine(const Match& match, const Evidence& evidence) {
  return wants_32_bits(fmt::format("nvcc is to build {}-bit code, but its host compiler targets another machine.",
                                   excerpt(match.first, 8)),
                       evidence);
}

constexpr auto option_rows = std::to_array<Signature>({
    {"unknown option '{}'", "nvcc fatal   : Unknown option '-Xopencc'", Kind::obsolete_option, judge_unknown_option},
    {"value '{}' is not defined for option '{}'", "nvcc fatal   : Value 'c++23' is not defined for option 'std'",
     Kind::toolkit_too_old_for_option, judge_undefined_value},
    {"': expected a number", "nvcc fatal   : 'fast': expected a number", Kind::host_flag_leak, judge_expected_number},
    {"' is not in 'keyword=value' format", "nvcc fatal   : '-DX' is not in 'keyword=value' format",
     Kind::mangled_argument, judge_broken_gencode},
    {"redefinition of argument '{}'", "nvcc fatal   : redefinition of argument 'std'", Kind::duplicate_option,
     judge_repeated_option},
    {"invalid value 'no' for option -abi", "ptxas error   : Invalid value 'no' for option -abi.", Kind::obsolete_option,
     "ptxas of {cuda} no longer takes -abi=no.", "Remove -abi=no from -Xptxas and keep the rest."},

    {"32 bit compilation is only supported",
     "nvcc fatal   : 32 bit compilation is only supported for Microsoft Visual Studio 2013 and earlier",
     Kind::target_32_bit, judge_32_bit_request},
    {"compiling in the 32-bit mode for device architecture",
     "nvcc fatal   : Compiling in the 32-bit mode for device architecture 'compute_70' is not supported.",
     Kind::target_32_bit, judge_32_bit_request},
    {"cannot compile in the {}-bit mode when the host compiler targets",
     "nvcc fatal   : Cannot compile in the 32-bit mode when the host compiler targets aarch64.", Kind::target_32_bit,
     judge_other_machine},
});

}  // namespace

Signatures option_signatures() { return option_rows; }

Diagnosis wants_32_bits(std::string_view cause, const Evidence& evidence) {
  return {Kind::target_32_bit, std::string(cause),
          "Build the whole program for 64 bits." +
              evidence.for_visual_studio("In Visual Studio, select the x64 platform in Configuration Manager.")};
}

Diagnosis flag_for_32_bits(std::string_view flag, const Evidence& evidence) {
  Diagnosis diagnosis = wants_32_bits(
      fmt::format("{} asks for 32-bit code, which {} does not build.", flag, evidence.toolkit()), evidence);
  diagnosis.culprit = flag;
  return diagnosis;
}

Diagnosis repeated_option(const std::string& long_name, const Evidence& evidence) {
  const Option* option = find_option("--" + long_name);
  return {Kind::duplicate_option, fmt::format("--{} is given twice, which {} refuses.", long_name, evidence.toolkit()),
          "Keep one. Often the build system adds it and the project's own flags add it again.",
          option != nullptr ? "-" + std::string(option->short_name) : ""};
}

Diagnosis leaked_host_flag(std::string_view flag) {
  const std::string word = excerpt(flag, longest_quoted_word);
  const bool is_for_linker = word.starts_with("-Wl,");
  const std::string forwarded = is_for_linker ? "-Xlinker=" + word.substr(4) : "-Xcompiler=" + word;

  return {Kind::host_flag_leak,
          fmt::format("{} is a flag of the host {}, and was given to nvcc itself.", word,
                      is_for_linker ? "linker" : "compiler"),
          fmt::format("Write {}. In CMake, keep C++ flags from CUDA files with $<COMPILE_LANGUAGE:CXX>.", forwarded),
          word};
}

Diagnosis unknown_option(const std::string& word, const Evidence& evidence) {
  if (word == "-m32") return flag_for_32_bits(word, evidence);
  if (contains(word, " ")) {
    return {Kind::mangled_argument, fmt::format("'{}' reached nvcc as one word.", word),
            "Remove the quotes around it, or join option and value with =. In CMake, write \"SHELL:...\".", word};
  }

  const std::string name = word.substr(0, word.find('='));
  if (const Option* option = find_option(name)) return option_of_another_release(name, *option, evidence);
  if (MaybeDiagnosis misspelt = misspelt_option(name)) return *misspelt;
  if (is_host_flag(word) || !word.starts_with("--")) return leaked_host_flag(word);

  return {Kind::toolkit_too_old_for_option, fmt::format("{} is not an option of {}.", name, evidence.toolkit()),
          "If it is a newer nvcc's, use that toolkit; if it is the host compiler's, pass it with -Xcompiler. " +
              evidence.which_nvcc(),
          name};
}

Diagnosis undefined_value(std::string_view option, const std::string& value, const Evidence& evidence) {
  if (is_among(option, {"gpu-architecture", "gpu-code", "gpu-name", "arch"}))
    return rejected_architecture(value, evidence);
  if (option == "machine" && value == "32") return flag_for_32_bits("--machine 32", evidence);
  if (option == "std" && !value.empty()) return unknown_standard(value, evidence);

  const bool is_newer_werror_value =
      is_among(value, {"all-warnings", "default-stream-launch", "missing-launch-bounds"});
  if (option == "Werror" && !is_newer_werror_value) {
    Diagnosis diagnosis = leaked_host_flag("-Werror");
    diagnosis.message =
        fmt::format("The host compiler's -Werror was given to nvcc, whose own -Werror took '{}' for its value.", value);
    return diagnosis;
  }

  if (value.empty() || value.starts_with('-')) {
    return {Kind::mangled_argument,
            fmt::format("--{} has lost its value, and took '{}' for it.", excerpt(option), value),
            "Look for a build variable that is empty."};
  }
  return {Kind::toolkit_too_old_for_option,
          fmt::format("'{}' is not a value of --{} in {}.", value, excerpt(option), evidence.toolkit()),
          "`nvcc --help` lists the values; a newer toolkit may have this one. " + evidence.which_nvcc(), value};
}

// nvcc reads -Ofast as its own -O and -march=native as its own -m, each with a value, and prints only that value.
Diagnosis value_is_no_number(const std::string& value, const Evidence& evidence) {
  for (const std::string start : {"-O", "-m", "-t"}) {
    const std::string word = start + value;
    if (value.empty() || !is_among(word, evidence.call.arguments)) continue;
    return misspelt_option(word.substr(0, word.find('='))).value_or(leaked_host_flag(word));
  }

  // Without the command, the value must show which flag it was.
  if (is_among(value, {"fast", "s", "g", "z"})) return leaked_host_flag("-O" + value);
  if (!value.empty() && read_host_flag(HostTool::gcc, "-m" + value).option != nullptr)
    return leaked_host_flag("-m" + value);

  return {Kind::mangled_argument, fmt::format("An option that takes a number got '{}'.", value),
          "Look for a build variable that is empty, or for two flags without a space between them.", value};
}

}  // namespace shim::diagnose

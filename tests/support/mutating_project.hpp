// A one-file CUDA project in which each knob changes the object by another route. For Linux and a real nvcc. The
// tests turn a few knobs and the benchmark all of them, so this needs neither's harness.
#pragma once

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <map>
#include <string>

#include "platform/files.hpp"
#include "platform/process.hpp"
#include "text/error.hpp"

namespace shim::test {

inline constexpr auto all_knobs = std::to_array<std::string_view>({
    "device code",
    "host-only code",
    "one architecture's code",
    "moved lines",
    "header",
    "host-only header",
    "one architecture's header",
    "system header",
    "hiding header",
    "header that hides a macro's",
    "header in a forwarded folder",
    "header in the compiler's folder",
    "optional header",
    "header tested by a macro",
    "-D",
    "-Xcompiler",
    "-Xptxas",
    "architecture",
    "options file",
    "host compiler",
    "NVCC_APPEND_FLAGS",
    "NVCC_PREPEND_FLAGS",
    "PTXAS_FLAGS",
    "CUDAFE_FLAGS",
    "CPATH",
});

class MutatingProject {
 public:
  explicit MutatingProject(std::filesystem::path folder) : folder_(std::move(folder)) { write_files(); }

  // Off to on, or back.
  void turn(std::string_view knob) {
    if (!is_among(knob, all_knobs)) throw Error("there is no knob " + std::string(knob));
    state_[knob] ^= 1;
    write_files();
  }

  // Compiles k.cu with `launch`, whose program and first arguments lead to nvcc. Returns the object's sections, which
  // unlike its symbols hold no temporary names.
  std::string compile(platform::Launch launch) {
    std::filesystem::remove(folder_ / "k.o");
    launch.directory = folder_.string();
    append(launch.arguments, {"-gencode=arch=compute_75,code=sm_75",
                              fmt::format("-gencode=arch=compute_{0},code=sm_{0}", 80 + 6 * at("architecture")),
                              "-ccbin=" + (folder_ / "host/g++").string(),
                              "-Ifirst",
                              "-Xcompiler=-Iforwarded",
                              "-Isecond #$",
                              "-isystem",
                              "system",
                              fmt::format("-DDEFINED={}", at("-D")),
                              "-Xcompiler",
                              at("-Xcompiler") != 0 ? "-O3" : "-O1",
                              "-Xptxas",
                              at("-Xptxas") != 0 ? "-O0" : "-O3",
                              "--options-file",
                              "options.rsp",
                              "-MMD",
                              "-MF",
                              "k.d",
                              "-c",
                              "k.cu",
                              "-o",
                              "k.o"});
    launch.variables["NVCC_APPEND_FLAGS"] = at("NVCC_APPEND_FLAGS") != 0 ? "--ftz=true" : "--ftz=false";
    launch.variables["NVCC_PREPEND_FLAGS"] = fmt::format("-DPREPENDED={}", at("NVCC_PREPEND_FLAGS"));
    launch.variables["PTXAS_FLAGS"] = at("PTXAS_FLAGS") != 0 ? "--def-load-cache=cg" : "";
    launch.variables["CUDAFE_FLAGS"] = at("CUDAFE_FLAGS") != 0 ? "--unsigned_chars" : "";
    launch.variables["CPATH"] = fmt::format("path{}", at("CPATH"));
    output_of(launch);
    return output_of({.program = platform::find_program("objdump").string(),
                      .arguments = {"-s", "k.o"},
                      .directory = folder_.string()});
  }

 private:
  static std::string output_of(const platform::Launch& launch) {
    const platform::Captured captured = platform::capture(launch);
    if (!captured.exit.succeeded()) throw Error(launch.program + " failed:\n" + captured.output);
    return captured.output;
  }

  int at(std::string_view knob) { return state_[knob]; }

  // No text: no file.
  void put(const std::string& name, const std::string& text) const {
    const std::filesystem::path path = folder_ / name;
    std::filesystem::create_directories(path.parent_path());
    if (text.empty()) {
      std::filesystem::remove(path);
    } else if (platform::read_file_if_possible(path, 1 << 20) != text) {
      platform::replace_file(path, text);
    }
  }

  void write_files() {
    const auto define = [](std::string_view name, int value) { return fmt::format("#define {} {}\n", name, value); };
    put("k.cu", fmt::format(R"(#include <common.h>
#include <vendor.h>
#include <on_path.h>
#include <plain.h>
#include <installed.h>
#define NAME <named.h>
#include NAME
#if __has_include(<optional.h>)
#include <optional.h>
#else
#define OPTIONAL 0
#endif
#define HAS(name) __has_include(name)
#if HAS(<tested.h>)
int tested = 1;
#include <tested.h>
#endif
#ifndef __CUDA_ARCH__
#include "host.h"
int host_values[] = {{HOST, {}, WRAPPED}};
{}int host_line() {{ return __builtin_LINE(); }}
int host_sum(const int* p, int n) {{ int sum = 0; while (n-- > 0) sum += p[n] * n; return sum; }}
#elif __CUDA_ARCH__ == 750
#include "turing.h"
#define OWN (TURING + 2 * {})
#else
#define OWN 9
#endif
__global__ void kernel(int* p, float* f) {{
#ifdef __CUDA_ARCH__
  p[0] = OWN;
#endif
  p[1] = {}; p[2] = COMMON; p[3] = VENDOR; p[4] = OPTIONAL; p[5] = DEFINED; p[6] = FILED; p[7] = PREPENDED;
  p[8] = ON_PATH; p[9] = char(-1) < 0; p[10] = PLAIN; p[11] = INSTALLED; p[12] = NAMED; f[0] *= f[1];
}}
)",
                            at("host-only code"), at("moved lines") != 0 ? "\n" : "", at("one architecture's code"),
                            at("device code")));
    put("host.h", define("HOST", at("host-only header")));
    put("turing.h", define("TURING", at("one architecture's header")));
    put("second #$/common.h", define("COMMON", at("header")));
    put("first/common.h", at("hiding header") != 0 ? define("COMMON", 2 + at("header")) : "");
    const auto put_pair = [&](std::string_view knob, const char* hiding, const char* hidden, const char* macro) {
      put(hiding, at(knob) != 0 ? define(macro, 1) : "");
      put(hidden, define(macro, 0));
    };
    put_pair("header that hides a macro's", "first/named.h", "system/named.h", "NAMED");
    put_pair("header in a forwarded folder", "forwarded/plain.h", "first/plain.h", "PLAIN");
    put_pair("header in the compiler's folder", "local/installed.h", "usr/installed.h", "INSTALLED");
    put("first/optional.h", at("optional header") != 0 ? define("OPTIONAL", 1) : "");
    put("first/tested.h", at("header tested by a macro") != 0 ? "\n" : "");
    put("system/vendor.h", define("VENDOR", at("system header")));
    put("path0/on_path.h", define("ON_PATH", 0));
    put("path1/on_path.h", define("ON_PATH", 1));
    put("options.rsp", fmt::format("-DFILED={}\n", at("options file")));
    put("host/g++",
        fmt::format("#!/bin/sh\nexec g++ -DWRAPPED={0} -idirafter '{1}/local' -idirafter '{1}/usr' \"$@\"\n",
                    at("host compiler"), folder_.string()));
    std::filesystem::permissions(folder_ / "host/g++", std::filesystem::perms::owner_all);
  }

  std::filesystem::path folder_;
  std::map<std::string_view, int> state_;
};

}  // namespace shim::test

// The releases in which CUDA changed an option or a default, or moved a part of the toolkit.
#pragma once

#include "command/version.hpp"

namespace shim {

// The first release in which `--relaxed-constexpr` has `expt-` in its name.
inline constexpr Version first_with_expt_constexpr{7, 5};

// The first release whose ptxas refuses `-abi`.
inline constexpr Version first_without_abi_switch{9, 0};

// The first release in which `--use-local-env` needs no `--cl-version`.
inline constexpr Version first_without_cl_version{9, 2};

// The first release that quotes an unknown option with all of its hyphens.
inline constexpr Version first_quoting_whole_option{10, 0};

// The first release that has `-MD`.
inline constexpr Version first_with_md_option{10, 2};

// The last release in which a repeated option is fatal.
inline constexpr Version last_refusing_repeats{10, 2};

// Up to this release, nvcc checks an -arch even if a later one overrides it.
inline constexpr Version last_checking_overridden_arch{12, 6};

// Older releases read `[` and `]` in a list as quotes. CUDA 12.0 does so and 12.9 does not. The releases between them
// could not be asked, but real quotes do no harm there.
inline constexpr Version first_keeping_brackets{12, 9};

// From these releases on, LTO code needs -rdc=true, and a family's code may be compiled from an older generation.
inline constexpr Version first_needing_rdc_for_lto{12, 9};
inline constexpr Version first_with_family_from_older{13, 1};

// The first release that has few of its libraries for Win32.
inline constexpr Version first_with_few_32_bit_libraries{11, 0};

// The first release that is known to refuse `-m32`, the short form of `--machine 32`.
inline constexpr Version first_without_m32{12, 9};

// The first release that refuses `--machine 32`, and so has no Win32 target.
inline constexpr Version first_without_32_bits{12, 0};

// CUDA 9 and 10 build 32-bit code only with Visual Studio 2013 or older, and CUDA 11 takes newer ones again. `msvc` is
// an `_MSC_VER`, or 0 if that is not known.
inline bool is_msvc_too_new_for_32_bits(int msvc, Version cuda) {
  constexpr int visual_studio_2013 = 1800;
  return (cuda.major == 9 || cuda.major == 10) && msvc > visual_studio_2013;
}

// The first release in which NPP gives the size of a buffer as a size_t, and not as an int.
inline constexpr Version first_with_wide_npp_sizes{12, 4};

// The first release whose runtime DLL is named after the major number alone, as in `cudart64_12.dll`.
inline constexpr Version first_with_major_in_cudart_name{12, 0};

// The first release that keeps its DLLs in `bin\x64`.
inline constexpr Version first_with_dlls_in_x64{13, 0};

// The first release that keeps Thrust, CUB and libcu++ in `include/cccl`.
inline constexpr Version first_with_cccl_folder{13, 0};

// The first release with CCCL 3, in which CUB takes no `debug_synchronous` and Thrust's tuple is that of libcu++.
inline constexpr Version first_with_cccl_3{13, 0};

// The first release in which every function of NPP takes a stream context.
inline constexpr Version first_with_only_npp_contexts{13, 0};

// The first release that has the driver's function types only with a version, as in `PFN_cuInit_v2000`.
inline constexpr Version first_with_only_versioned_types{13, 0};

// The first release whose pip packages mostly have no suffix such as `-cu12`.
inline constexpr Version first_with_plain_pip_names{13, 0};

// The first release that hides kernels from other libraries, and a template's kernels from other files.
inline constexpr Version first_hiding_kernels{13, 0};

}  // namespace shim

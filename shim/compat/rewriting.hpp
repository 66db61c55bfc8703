// The rewriting of preprocessed text, for what no header can reach. Every line keeps its number.
#pragma once

#include <string>
#include <string_view>

namespace shim::compat {

// Turns each `shfl` and `vote` of inline PTX into its `.sync` form, over the threads that are active there.
std::string add_masks_to_ptx(std::string_view text);

// Turns `cudaMemcpyToSymbol("table", ...)` into `cudaMemcpyToSymbol(::table, ...)`, and likewise for its kin. The
// string meant the global variable, even where a local one has the same name.
std::string unquote_symbols(std::string_view text);

// Without separate compilation, nvcc's host code defines an `extern` texture or surface as a static variable. A file
// that then defines it has two definitions, and this turns the earlier ones back into declarations.
std::string join_extern_references(std::string_view text);

}  // namespace shim::compat

// The rewriting of preprocessed text, for what no header can reach. Every line keeps its number.
#pragma once

#include <string>
#include <string_view>

namespace shim::compat {

// Turns each `shfl` and `vote` of inline PTX into its `.sync` form, over the threads that are active there.
std::string add_masks_to_ptx(std::string_view text);

// In `cudaMemcpyToSymbol("table", ...)` and its kin, puts the global `table` in the string's place. A
// call stays as it is unless the text has declared that variable on the device, since it may be one that is never made.
std::string unquote_symbols(std::string_view text);

// Without separate compilation, nvcc's host code defines an `extern` texture or surface as a static variable. A file
// that then defines it has two definitions, and this turns the earlier ones back into declarations.
std::string join_extern_references(std::string_view text);

}  // namespace shim::compat

// The rows of the table of removed APIs for the runtime, the driver and device code.
#include <array>

#include "toolkit/removed_apis.hpp"

namespace shim {

std::span<const RemovedApi> removed_runtime_apis() {
  using enum ApiKind;
  using enum ApiGroup;
  using enum ApiCure;

  constexpr std::string_view texture_objects = "texture objects (cudaTextureObject_t, cudaCreateTextureObject)";
  constexpr std::string_view surface_objects = "surface objects (cudaSurfaceObject_t, cudaCreateSurfaceObject)";
  constexpr std::string_view edge_data = "a cudaGraphEdgeData pointer, which may be null";
  constexpr std::string_view driver_edge_data = "a CUgraphEdgeData pointer, which may be null";
  constexpr std::string_view no_failure_index = "the same arguments without failIdx";
  constexpr std::string_view each_device = "cudaLaunchCooperativeKernel on each device";
  constexpr std::string_view no_quotes = "the variable itself, without quotes";
  constexpr std::string_view properties = "cudaDeviceProp";

  // clang-format off
  static constexpr auto rows = std::to_array<RemovedApi>({
      {"cudaThreadSynchronize", function, {13, 0}, thread_functions, rename, "cudaDeviceSynchronize"},
      {"cudaThreadExit", function, {13, 0}, thread_functions, rename, "cudaDeviceReset"},
      {"cudaThreadGetLimit", function, {13, 0}, thread_functions, rename, "cudaDeviceGetLimit"},
      {"cudaThreadSetLimit", function, {13, 0}, thread_functions, rename, "cudaDeviceSetLimit"},
      {"cudaThreadGetCacheConfig", function, {13, 0}, thread_functions, rename, "cudaDeviceGetCacheConfig"},
      {"cudaThreadSetCacheConfig", function, {13, 0}, thread_functions, rename, "cudaDeviceSetCacheConfig"},

      {"clockRate", field, {13, 0}, device_properties, compat, "cudaDeviceGetAttribute with cudaDevAttrClockRate", properties},
      {"memoryClockRate", field, {13, 0}, device_properties, compat, "cudaDeviceGetAttribute with cudaDevAttrMemoryClockRate", properties},
      {"computeMode", field, {13, 0}, device_properties, compat, "cudaDeviceGetAttribute with cudaDevAttrComputeMode", properties},
      {"kernelExecTimeoutEnabled", field, {13, 0}, device_properties, compat, "cudaDeviceGetAttribute with cudaDevAttrKernelExecTimeout", properties},
      {"singleToDoublePrecisionPerfRatio", field, {13, 0}, device_properties, compat, "cudaDeviceGetAttribute with cudaDevAttrSingleToDoublePrecisionPerfRatio", properties},
      {"deviceOverlap", field, {13, 0}, device_properties, compat, "asyncEngineCount", properties},
      {"maxTexture1DLinear", field, {13, 0}, device_properties, compat, "cudaDeviceGetTexture1DLinearMaxWidth", properties},
      {"cooperativeMultiDeviceLaunch", field, {13, 0}, device_properties, compat, "cooperativeLaunch", properties},
      {"memoryType", field, {11, 0}, pointer_attributes, compat, "the field type, which also tells managed and unregistered memory apart", "cudaPointerAttributes"},
      {"isManaged", field, {11, 0}, pointer_attributes, compat, "type == cudaMemoryTypeManaged", "cudaPointerAttributes"},

      {"cuCtxCreate", signature, {13, 0}, contexts, compat, "a CUctxCreateParams pointer, which may be null, as its second argument", {}, 4},
      {"cudaMemAdvise", signature, {13, 0}, managed_memory, compat, "a cudaMemLocation in place of the device's number"},
      {"cudaMemPrefetchAsync", signature, {13, 0}, managed_memory, compat, "a cudaMemLocation and flags in place of the device's number", {}, 4},
      {"cuMemAdvise", signature, {13, 0}, managed_memory, compat, "a CUmemLocation in place of the device"},
      {"cuMemPrefetchAsync", signature, {13, 0}, managed_memory, compat, "a CUmemLocation and flags in place of the device", {}, 5},
      {"cudaMemAdvise_v2", function, {13, 0}, managed_memory, rename, "cudaMemAdvise"},
      {"cudaMemPrefetchAsync_v2", function, {13, 0}, managed_memory, rename, "cudaMemPrefetchAsync"},

      {"cudaGraphGetEdges", signature, {13, 0}, graphs, compat, edge_data, {}, 5},
      {"cudaGraphNodeGetDependencies", signature, {13, 0}, graphs, compat, edge_data, {}, 4},
      {"cudaGraphNodeGetDependentNodes", signature, {13, 0}, graphs, compat, edge_data, {}, 4},
      {"cudaGraphAddDependencies", signature, {13, 0}, graphs, compat, edge_data, {}, 5},
      {"cudaGraphRemoveDependencies", signature, {13, 0}, graphs, compat, edge_data, {}, 5},
      {"cudaGraphAddNode", signature, {13, 0}, graphs, compat, edge_data, {}, 6},
      {"cudaStreamUpdateCaptureDependencies", signature, {13, 0}, graphs, compat, edge_data, {}, 4},
      {"cudaStreamGetCaptureInfo", signature, {13, 0}, graphs, compat, "a cudaGraphEdgeData pointer, which may be null, before the count of dependencies", {}, 0, 0, 6},
      {"cuGraphGetEdges", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 5},
      {"cuGraphNodeGetDependencies", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 4},
      {"cuGraphNodeGetDependentNodes", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 4},
      {"cuGraphAddDependencies", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 5},
      {"cuGraphRemoveDependencies", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 5},
      {"cuGraphAddNode", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 6},
      {"cuStreamUpdateCaptureDependencies", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 5},
      {"cuStreamGetCaptureInfo", signature, {13, 0}, graphs, compat, driver_edge_data, {}, 7},
      {"cuGraphInstantiate", signature, {12, 0}, graphs, compat, "flags in place of the failed node and the log", {}, 0, 0, 5},
      {"cuGraphExecUpdate", signature, {12, 0}, graphs, compat, "one CUgraphExecUpdateResultInfo in place of its last two arguments", {}, 0, 0, 4},
      {"cudaGraphGetEdges_v2", function, {13, 0}, graphs, rename, "cudaGraphGetEdges"},
      {"cudaGraphNodeGetDependencies_v2", function, {13, 0}, graphs, rename, "cudaGraphNodeGetDependencies"},
      {"cudaGraphNodeGetDependentNodes_v2", function, {13, 0}, graphs, rename, "cudaGraphNodeGetDependentNodes"},
      {"cudaGraphAddDependencies_v2", function, {13, 0}, graphs, rename, "cudaGraphAddDependencies"},
      {"cudaGraphRemoveDependencies_v2", function, {13, 0}, graphs, rename, "cudaGraphRemoveDependencies"},
      {"cudaGraphAddNode_v2", function, {13, 0}, graphs, rename, "cudaGraphAddNode"},
      {"cudaStreamUpdateCaptureDependencies_v2", function, {13, 0}, graphs, rename, "cudaStreamUpdateCaptureDependencies"},
      {"cudaStreamGetCaptureInfo_v2", function, {13, 0}, graphs, compat, "cudaStreamGetCaptureInfo, with a cudaGraphEdgeData pointer that may be null"},
      {"cudaStreamGetCaptureInfo_v3", function, {13, 0}, graphs, rename, "cudaStreamGetCaptureInfo"},

      {"cudaGetDeviceProperties_v2", function, {13, 0}, versioned_names, rename, "cudaGetDeviceProperties"},
      {"cudaEventElapsedTime_v2", function, {13, 0}, versioned_names, rename, "cudaEventElapsedTime"},
      {"cudaSignalExternalSemaphoresAsync_v2", function, {13, 0}, versioned_names, rename, "cudaSignalExternalSemaphoresAsync"},
      {"cudaWaitExternalSemaphoresAsync_v2", function, {13, 0}, versioned_names, rename, "cudaWaitExternalSemaphoresAsync"},

      {"cudaMemcpyBatchAsync", signature, {13, 0}, batched_copies, none, no_failure_index},
      {"cudaMemcpy3DBatchAsync", signature, {13, 0}, batched_copies, none, no_failure_index},
      {"cuMemcpyBatchAsync", signature, {13, 0}, batched_copies, none, no_failure_index},
      {"cuMemcpy3DBatchAsync", signature, {13, 0}, batched_copies, none, no_failure_index},

      {"cudaConfigureCall", function, {10, 1}, launches, none, "cudaLaunchKernel"},
      {"cudaSetupArgument", function, {10, 1}, launches, none, "cudaLaunchKernel"},
      {"cudaLaunch", function, {10, 1}, launches, none, "cudaLaunchKernel"},
      {"cudaSetDoubleForDevice", function, {13, 0}, launches, compat, "the double as it is, since every GPU has doubles"},
      {"cudaSetDoubleForHost", function, {13, 0}, launches, compat, "the double as it is, since every GPU has doubles"},
      {"cudaLaunchCooperativeKernelMultiDevice", function, {13, 0}, launches, none, each_device},
      {"cudaLaunchParams", type, {13, 0}, launches, none, each_device},
      {"cudaCooperativeLaunchMultiDeviceNo*Sync", macro, {13, 0}, launches, none, each_device},
      {"__CUDACC_VER__", macro, {9, 0}, version_macro, compat, "__CUDACC_VER_MAJOR__ and __CUDACC_VER_MINOR__"},
      {"cudaProfilerInitialize", function, {12, 0}, profiler, none, "Nsight Systems, with cudaProfilerStart and cudaProfilerStop"},
      {"cudaDeviceSynchronize", device_call, {12, 0}, dynamic_parallelism, none, "cudaStreamTailLaunch for the work that must wait, or synchronize on the host"},

      {"cudaMemcpyToSymbol", symbol_call, {5, 0}, symbol_names, compat, no_quotes},
      {"cudaMemcpyToSymbolAsync", symbol_call, {5, 0}, symbol_names, compat, no_quotes},
      {"cudaMemcpyFromSymbol", symbol_call, {5, 0}, symbol_names, compat, no_quotes, {}, 0, 0, 0, 1},
      {"cudaMemcpyFromSymbolAsync", symbol_call, {5, 0}, symbol_names, compat, no_quotes, {}, 0, 0, 0, 1},
      {"cudaGetSymbolAddress", symbol_call, {5, 0}, symbol_names, compat, no_quotes, {}, 0, 0, 0, 1},
      {"cudaGetSymbolSize", symbol_call, {5, 0}, symbol_names, compat, no_quotes, {}, 0, 0, 0, 1},

      {"this_multi_grid", device_function, {13, 0}, cooperative_groups, none, "this_grid, and events or atomics between devices"},
      {"multi_grid_group", type, {13, 0}, cooperative_groups, none, "grid_group, and events or atomics between devices"},
      {"experimental::block_tile_memory", type, {12, 0}, cooperative_groups, compat, "block_tile_memory, with the size of the block alone"},
      {"experimental::this_thread_block", function, {12, 0}, cooperative_groups, compat, "this_thread_block outside that namespace"},
      {"experimental::tiled_partition", function, {12, 0}, cooperative_groups, compat, "tiled_partition outside that namespace"},

      {"cudaDevAttrCooperativeMultiDeviceLaunch", enumerator, {13, 0}, enumerators, compat, "cudaDevAttrCooperativeLaunch"},
      {"cudaDevAttrMaxTimelineSemaphoreInteropSupported", enumerator, {13, 0}, enumerators, rename, "cudaDevAttrTimelineSemaphoreInteropSupported"},
      {"CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS", enumerator, {12, 0}, enumerators, rename, "CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1"},
      {"CU_COMPUTEMODE_EXCLUSIVE", enumerator, {8, 0}, enumerators, compat, "CU_COMPUTEMODE_EXCLUSIVE_PROCESS"},
      {"CU_TARGET_COMPUTE_1?", enumerator, {9, 0}, enumerators, compat, "the target of a GPU that the toolkit supports"},
      {"CU_TARGET_COMPUTE_2?", enumerator, {12, 0}, enumerators, compat, "the target of a GPU that the toolkit supports"},

      {"syncthreads", device_function, {9, 0}, intrinsics, rename, "__syncthreads"},
      {"saturate", device_function, {12, 0}, intrinsics, rename, "__saturatef"},
      {"mul24", device_function, {12, 0}, intrinsics, rename, "__mul24"},
      {"umul24", device_function, {12, 0}, intrinsics, rename, "__umul24"},
      {"mulhi", device_function, {12, 0}, intrinsics, compat, "__mulhi or __umulhi"},
      {"mul64hi", device_function, {12, 0}, intrinsics, compat, "__mul64hi or __umul64hi"},
      {"float_as_int", device_function, {12, 0}, intrinsics, rename, "__float_as_int"},
      {"int_as_float", device_function, {12, 0}, intrinsics, rename, "__int_as_float"},
      {"float_as_uint", device_function, {12, 0}, intrinsics, rename, "__float_as_uint"},
      {"uint_as_float", device_function, {12, 0}, intrinsics, rename, "__uint_as_float"},
      {"float2int", device_function, {12, 0}, intrinsics, compat, "__float2int_rz, or its kin for another rounding"},
      {"float2uint", device_function, {12, 0}, intrinsics, compat, "__float2uint_rz, or its kin for another rounding"},
      {"int2float", device_function, {12, 0}, intrinsics, compat, "__int2float_rn, or its kin for another rounding"},
      {"uint2float", device_function, {12, 0}, intrinsics, compat, "__uint2float_rn, or its kin for another rounding"},

      {"__shfl", device_function, {10, 1}, unmasked_warp, compat, "__shfl_sync, with the mask of the threads that take part", {}, 0, 70},
      {"__shfl_up", device_function, {10, 1}, unmasked_warp, compat, "__shfl_up_sync, with the mask of the threads that take part", {}, 0, 70},
      {"__shfl_down", device_function, {10, 1}, unmasked_warp, compat, "__shfl_down_sync, with the mask of the threads that take part", {}, 0, 70},
      {"__shfl_xor", device_function, {10, 1}, unmasked_warp, compat, "__shfl_xor_sync, with the mask of the threads that take part", {}, 0, 70},
      {"__ballot", device_function, {10, 1}, unmasked_warp, compat, "__ballot_sync, with the mask of the threads that take part", {}, 0, 70},
      {"__any", device_function, {10, 1}, unmasked_warp, compat, "__any_sync, with the mask of the threads that take part", {}, 0, 70},
      {"__all", device_function, {10, 1}, unmasked_warp, compat, "__all_sync, with the mask of the threads that take part", {}, 0, 70},
      {"shfl", ptx_instruction, {10, 1}, unmasked_warp, compat, "__shfl_sync, with the mask of the threads that take part", {}, 0, 70},
      {"vote", ptx_instruction, {10, 1}, unmasked_warp, compat, "__ballot_sync, __any_sync or __all_sync, with the mask of the threads that take part", {}, 0, 70},

      {"texture", type_template, {12, 0}, texture_references, compat, texture_objects},
      {"textureReference", type, {12, 0}, texture_references, compat, texture_objects},
      {"cudaBindTexture", function, {12, 0}, texture_references, compat, texture_objects},
      {"cudaBindTexture2D", function, {12, 0}, texture_references, compat, texture_objects},
      {"cudaBindTextureToArray", function, {12, 0}, texture_references, compat, texture_objects},
      {"cudaBindTextureToMipmappedArray", function, {12, 0}, texture_references, compat, texture_objects},
      {"cudaUnbindTexture", function, {12, 0}, texture_references, compat, texture_objects},
      {"cudaGetTextureReference", function, {12, 0}, texture_references, compat, texture_objects},
      {"cudaGetTextureAlignmentOffset", function, {12, 0}, texture_references, compat, texture_objects},
      {"surface", type_template, {12, 0}, surface_references, compat, surface_objects},
      {"surfaceReference", type, {12, 0}, surface_references, compat, surface_objects},
      {"cudaBindSurfaceToArray", function, {12, 0}, surface_references, compat, surface_objects},
      {"cudaGetSurfaceReference", function, {12, 0}, surface_references, compat, surface_objects},

      {"cuda_texture_types.h", header, {13, 0}, headers, rename, "cuda_runtime.h"},
      {"cuda_surface_types.h", header, {13, 0}, headers, rename, "cuda_runtime.h"},
      {"texture_fetch_functions.h", header, {13, 0}, headers, rename, "cuda_runtime.h"},
      {"surface_functions.h", header, {13, 0}, headers, rename, "cuda_runtime.h"},
      {"sm_11_atomic_functions.h", header, {7, 0}, headers, rename, "cuda_runtime.h"},
      {"sm_12_atomic_functions.h", header, {7, 0}, headers, rename, "cuda_runtime.h"},
      {"sm_13_double_functions.h", header, {7, 0}, headers, rename, "cuda_runtime.h"},
      {"math_functions.hpp", header, {9, 1}, headers, rename, "cuda_runtime.h"},
      {"device_functions.hpp", header, {9, 1}, headers, rename, "cuda_runtime.h"},
  });
  // clang-format on
  return rows;
}

}  // namespace shim

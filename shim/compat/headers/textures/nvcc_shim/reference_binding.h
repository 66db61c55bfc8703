// Binds one of the driver's texture references to memory, and gives it the settings of the host's variable.
#ifndef NVCC_SHIM_REFERENCE_BINDING_H
#define NVCC_SHIM_REFERENCE_BINDING_H

#include <nvcc_shim/reference_driver.h>

namespace nvcc_shim {

// The state of one reference in one context. Each device has its own, and cudaDeviceReset starts a new one.
struct Binding {
  Binding* next;
  unsigned long long context;
  void* handle;  // The driver's reference. It is null if no kernel uses the reference, so that the module lacks it.
  nvcc_shim_memory_kind kind;
  cudaChannelFormatDesc format;
  size_t offset;
  bool has_settings;
  textureReference settings;  // What the driver was last given.
};

inline size_t bytes_of(const cudaChannelFormatDesc& format) {
  return size_t(format.x + format.y + format.z + format.w) / 8;
}

// Fills in the driver's numbers for a format: 1, 2 or 4 channels of one width.
inline cudaError_t translate_format(const cudaChannelFormatDesc& format, DriverArray& array) {
  const int bits = format.x;
  array.channels = format.w != 0 ? 4 : format.y != 0 ? 2 : 1;
  const int upper_bits = array.channels == 4 ? bits : 0;
  const bool is_even = format.y == (array.channels > 1 ? bits : 0) && format.z == upper_bits && format.w == upper_bits;
  if (!is_even || (bits != 8 && bits != 16 && bits != 32)) return cudaErrorInvalidChannelDescriptor;

  if (format.f == cudaChannelFormatKindUnsigned) {
    array.format = 0x01 + bits / 16;
  } else if (format.f == cudaChannelFormatKindSigned) {
    array.format = 0x08 + bits / 16;
  } else if (format.f == cudaChannelFormatKindFloat && bits != 8) {
    array.format = bits;
  } else {
    return cudaErrorInvalidChannelDescriptor;
  }
  return cudaSuccess;
}

inline cudaError_t get_limit(size_t& limit, cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  NVCC_SHIM_TRY(cudaGetDevice(&device));
  NVCC_SHIM_TRY(cudaDeviceGetAttribute(&value, attribute, device));
  limit = size_t(value);
  return cudaSuccess;
}

// A texture starts at an aligned address. The caller adds the offset to its coordinates, so it must have asked for it.
inline cudaError_t find_offset(size_t& offset, const nvcc_shim_memory& memory, bool takes_offset) {
  if (memory.kind != nvcc_shim_linear_memory && memory.kind != nvcc_shim_pitched_memory) return cudaSuccess;

  size_t alignment = 0;
  NVCC_SHIM_TRY(get_limit(alignment, cudaDevAttrTextureAlignment));
  offset = reinterpret_cast<size_t>(memory.address) % alignment;
  return offset == 0 || takes_offset ? cudaSuccess : cudaErrorInvalidValue;
}

inline cudaError_t bind_linear(const Driver& driver, Binding& binding, const nvcc_shim_memory& memory) {
  const size_t address = reinterpret_cast<size_t>(memory.address);
  DriverArray format;
  NVCC_SHIM_TRY(translate_format(binding.format, format));

  // The texture ends with its allocation. The default size means no more than that, and may exceed what a GPU can bind.
  size_t size = memory.width;
  size_t start = 0;
  size_t allocated = 0;
  if (driver.get_allocation(&start, &allocated, address) == cudaSuccess && size > start + allocated - address) {
    size = start + allocated - address;
  }
  if (memory.width == UINT_MAX) {
    size_t most_elements = 0;
    NVCC_SHIM_TRY(get_limit(most_elements, cudaDevAttrMaxTexture1DLinearWidth));
    const size_t most_bytes = most_elements * bytes_of(binding.format) - binding.offset;
    if (size > most_bytes) size = most_bytes;
  }

  if (!binding.handle) return cudaSuccess;
  size_t driver_offset = 0;
  NVCC_SHIM_TRY(driver.set_format(binding.handle, format.format, int(format.channels)));
  return driver.set_linear(&driver_offset, binding.handle, address - binding.offset, size + binding.offset);
}

inline cudaError_t bind_pitched(const Driver& driver, Binding& binding, const nvcc_shim_memory& memory) {
  const size_t address = reinterpret_cast<size_t>(memory.address);
  DriverArray shape;
  NVCC_SHIM_TRY(translate_format(binding.format, shape));
  shape.width = memory.width;  // As in CUDA 11, it counts from the aligned address.
  shape.height = memory.height;

  // The pitch of a single row means nothing, and programs pass the row's length, which need not be aligned.
  size_t pitch = memory.pitch;
  if (memory.height == 1) {
    size_t alignment = 0;
    NVCC_SHIM_TRY(get_limit(alignment, cudaDevAttrTexturePitchAlignment));
    pitch = (shape.width * bytes_of(binding.format) + alignment - 1) / alignment * alignment;
  }

  if (!binding.handle) return cudaSuccess;
  NVCC_SHIM_TRY(driver.set_format(binding.handle, shape.format, int(shape.channels)));
  return driver.set_pitched(binding.handle, &shape, address - binding.offset, pitch);
}

// An array is read in its own format, so a request for elements of another size cannot be met.
inline cudaError_t bind_array(const Driver& driver, Binding& binding, const nvcc_shim_memory& memory, bool is_surface) {
  const bool is_mipmapped = memory.kind == nvcc_shim_mipmapped_array;
  cudaArray_t array = static_cast<cudaArray_t>(const_cast<void*>(memory.address));
  if (is_mipmapped) {
    NVCC_SHIM_TRY(cudaGetMipmappedArrayLevel(&array, static_cast<cudaMipmappedArray_const_t>(memory.address), 0));
  }
  NVCC_SHIM_TRY(cudaGetChannelDesc(&binding.format, array));
  if (!is_surface && bytes_of(binding.format) != bytes_of(*memory.format)) return cudaErrorInvalidChannelDescriptor;

  if (!binding.handle) return cudaSuccess;
  if (is_surface) return driver.set_surface_array(binding.handle, memory.address, 0);
  if (is_mipmapped) return driver.set_mipmapped_array(binding.handle, memory.address, use_format_of_array);
  return driver.set_array(binding.handle, memory.address, use_format_of_array);
}

// As in CUDA 11, an unaligned address leaves the earlier binding, and any other failure leaves none. The format need
// not be that of the reference's type: CUDA 11 insists on that, but older programs rely on binding another.
inline cudaError_t bind_memory(const Driver& driver, Binding& binding, const nvcc_shim_memory& memory, bool is_surface,
                               bool takes_offset) {
  size_t offset = 0;
  NVCC_SHIM_TRY(find_offset(offset, memory, takes_offset));
  binding.kind = nvcc_shim_no_memory;
  binding.offset = offset;
  binding.has_settings = false;

  size_t ignored = 0;
  if (binding.handle && !is_surface) NVCC_SHIM_TRY(driver.set_linear(&ignored, binding.handle, 0, 0));
  if (memory.kind == nvcc_shim_no_memory) return cudaSuccess;

  if (!memory.format) return cudaErrorInvalidChannelDescriptor;
  binding.format = *memory.format;
  if (memory.kind == nvcc_shim_linear_memory) {
    NVCC_SHIM_TRY(bind_linear(driver, binding, memory));
  } else if (memory.kind == nvcc_shim_pitched_memory) {
    NVCC_SHIM_TRY(bind_pitched(driver, binding, memory));
  } else {
    NVCC_SHIM_TRY(bind_array(driver, binding, memory, is_surface));
  }
  binding.kind = memory.kind;
  return cudaSuccess;
}

inline cudaError_t apply_settings(const Driver& driver, Binding& binding, const textureReference& settings,
                                  bool reads_normalized) {
  // Fetches from linear memory are never filtered.
  const cudaTextureFilterMode filter =
      binding.kind == nvcc_shim_linear_memory ? cudaFilterModePoint : settings.filterMode;
  const bool holds_integers = binding.format.f != cudaChannelFormatKindFloat;
  if (holds_integers && !reads_normalized && filter == cudaFilterModeLinear) return cudaErrorInvalidFilterSetting;
  if (holds_integers && reads_normalized && binding.format.x == 32) return cudaErrorInvalidNormSetting;

  unsigned int flags = reads_normalized ? 0 : read_as_integer;
  if (settings.normalized) flags |= normalized_coordinates;
  if (settings.sRGB) flags |= convert_from_srgb;
  if (settings.disableTrilinearOptimization) flags |= exact_trilinear;

  NVCC_SHIM_TRY(driver.set_flags(binding.handle, flags));
  NVCC_SHIM_TRY(driver.set_filter(binding.handle, filter));
  for (int dimension = 0; dimension < 3; ++dimension) {
    NVCC_SHIM_TRY(driver.set_address_mode(binding.handle, dimension, settings.addressMode[dimension]));
  }
  NVCC_SHIM_TRY(driver.set_anisotropy(binding.handle, settings.maxAnisotropy));
  NVCC_SHIM_TRY(driver.set_mipmap_filter(binding.handle, settings.mipmapFilterMode));
  NVCC_SHIM_TRY(driver.set_mipmap_bias(binding.handle, settings.mipmapLevelBias));
  NVCC_SHIM_TRY(driver.set_mipmap_clamp(binding.handle, settings.minMipmapLevelClamp, settings.maxMipmapLevelClamp));

  binding.settings = settings;
  binding.has_settings = true;
  return cudaSuccess;
}

}  // namespace nvcc_shim

#endif

// Binding texture references: offsets, sizes, rebinding, streams, threads, devices, and the ways to declare one.
#include <thread>

#include "fetching.h"
#include "texture_extern.h"

texture<float> numbers;
texture<float, 2> rows;
texture<float, 1> shared_line(0, cudaFilterModeLinear);

void check_offsets() {
  float* const memory = device_copy(counting<float>(4096));
  size_t offset = 99;
  SUCCEEDS(cudaBindTexture(&offset, numbers, memory, 10 * sizeof(float)));
  EXPECT(offset, 0);
  EXPECT(ON_DEVICE(tex1Dfetch(numbers, 9)), 9);
  EXPECT(ON_DEVICE(tex1Dfetch(numbers, 10)), 0);

  SUCCEEDS(cudaBindTexture(&offset, numbers, memory + 131));
  EXPECT(offset, 3 * sizeof(float));
  EXPECT(ON_DEVICE(tex1Dfetch(numbers, offset / sizeof(float))), 131);
  EXPECT(ON_DEVICE(tex1Dfetch(numbers, 4095 - 128)), 4095);
  EXPECT(ON_DEVICE(tex1Dfetch(numbers, 4096 - 128)), 0);
  offset = 99;
  SUCCEEDS(cudaGetTextureAlignmentOffset(&offset, numbers));
  EXPECT(offset, 3 * sizeof(float));

  EXPECT(cudaBindTexture(0, numbers, memory + 131), cudaErrorInvalidValue);
  EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT(ON_DEVICE(tex1Dfetch(numbers, 3)), 131);

  SUCCEEDS(cudaBindTexture2D(&offset, rows, memory + 2, 20, 8, 64 * sizeof(float)));
  EXPECT(offset, 2 * sizeof(float));
  EXPECT(ON_DEVICE(tex2D(rows, 2, 3)), 3 * 64 + 2);
  EXPECT(ON_DEVICE(tex2D(rows, 21, 3)), 3 * 64 + 19);
  SUCCEEDS(cudaBindTexture2D(0, rows, memory, rows.channelDesc, 5, 1, 5 * sizeof(float)));
  EXPECT(ON_DEVICE(tex2D(rows, 30, 0)), 4);

  SUCCEEDS(cudaUnbindTexture(rows));
  EXPECT(cudaGetTextureAlignmentOffset(&offset, rows), cudaErrorInvalidTextureBinding);
  cudaGetLastError();
}

__global__ void fetch_after(long long cycles, float* result) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
  *result = tex1Dfetch(numbers, cycles > 0);
}

// Each kernel reads what was bound at its launch, however long it runs.
void check_rebinding() {
  float* const first = device_copy(counting<float>(4, 10));
  float* const second = device_copy(counting<float>(4, 20));
  float* const results = device_copy(counting<float>(2));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  SUCCEEDS(cudaBindTexture(0, numbers, first));
  fetch_after<<<1, 1, 0, streams[0]>>>(100000000, results);
  SUCCEEDS(cudaBindTexture(0, numbers, second));
  fetch_after<<<1, 1, 0, streams[1]>>>(1, results + 1);
  SUCCEEDS(cudaUnbindTexture(numbers));
  SUCCEEDS(cudaDeviceSynchronize());
  EXPECT(ON_DEVICE(results[0]), 11);
  EXPECT(ON_DEVICE(results[1]), 21);
}

namespace outer {
typedef texture<float, 1, cudaReadModeElementType> Numbers;
static Numbers first, numbers;
Numbers& chosen(bool is_first) { return is_first ? first : numbers; }
__device__ float sum(Numbers a, Numbers b) { return tex1Dfetch(a, 0) + tex1Dfetch<float>(b, 0); }
}  // namespace outer

texture<float> never_fetched;
texture<signed char, 1, cudaReadModeNormalizedFloat> fractions;

// The format that is bound says how memory is read, whatever the type of the reference.
void check_other_format() {
  unsigned short* const memory = device_copy(counting<unsigned short>(4, 13107));
  SUCCEEDS(cudaBindTexture(0, fractions, memory, cudaCreateChannelDesc<unsigned short>()));
  EXPECT_NEAR(ON_DEVICE(tex1Dfetch(fractions, 0)), 0.2, 1e-6);
}

void check_declarations() {
  const textureReference* found = 0;
  SUCCEEDS(cudaGetTextureReference(&found, &outer::first));
  SUCCEEDS(cudaBindTexture(0, found, device_copy(counting<float>(1, 100)), &found->channelDesc));
  SUCCEEDS(cudaBindTexture(0, outer::chosen(false), device_copy(counting<float>(1, 20))));
  SUCCEEDS(cudaBindTexture(0, numbers, device_copy(counting<float>(1, 3))));
  EXPECT(ON_DEVICE(outer::sum(outer::first, outer::numbers) + tex1Dfetch(numbers, 0)), 123);

  SUCCEEDS(cudaBindTexture(0, never_fetched, device_copy(counting<float>(1))));
  const textureReference stranger = numbers;
  EXPECT(cudaUnbindTexture(&stranger), cudaErrorInvalidTexture);
  cudaGetLastError();
}

__global__ void fetch_shared_line(float* result) { *result = tex1D(shared_line, 2.75f); }

void check_extern() {
  SUCCEEDS(bind_in_other_file(counting_array<float>(8)));
  EXPECT(ON_DEVICE(tex1D(shared_line, 2.75f)), 2.25);
  EXPECT(fetch_in_other_file(2.75f), 2.25);

  filter_in_other_file(cudaFilterModePoint);
  EXPECT(ON_DEVICE(tex1D(shared_line, 2.75f)), 2);
  shared_line.filterMode = cudaFilterModeLinear;
  EXPECT(fetch_in_other_file(2.75f), 2.25);

  float* result = device_copy(counting<float>(1));
  void* arguments[] = {&result};
  shared_line.filterMode = cudaFilterModePoint;
  SUCCEEDS(cudaLaunchKernel((void*)fetch_shared_line, 1, 1, arguments, 0, 0));
  EXPECT(ON_DEVICE(*result), 2);
}

float bind_and_fetch(int device, int value) {
  cudaSetDevice(device);
  cudaBindTexture(0, numbers, device_copy(counting<float>(1, value)));
  return ON_DEVICE(tex1Dfetch(numbers, 0));
}

float fetch_on(int device) {
  cudaSetDevice(device);
  return ON_DEVICE(tex1Dfetch(numbers, 0));
}

// A binding belongs to a device, whichever thread made it, and a reset ends it.
void check_devices_and_threads() {
  int count = 0;
  SUCCEEDS(cudaGetDeviceCount(&count));
  std::vector<float> seen(count);
  std::vector<std::thread> threads;
  for (int device = 0; device < count; ++device) {
    threads.emplace_back([&seen, device] { seen[device] = bind_and_fetch(device, 50 + device); });
  }
  for (std::thread& thread : threads) thread.join();
  for (int device = count - 1; device >= 0; --device) {
    EXPECT(seen[device], 50 + device);
    EXPECT(fetch_on(device), 50 + device);
  }

  size_t offset = 0;
  SUCCEEDS(cudaDeviceReset());
  EXPECT(cudaGetTextureAlignmentOffset(&offset, numbers), cudaErrorInvalidTextureBinding);
  EXPECT(bind_and_fetch(0, 77), 77);
}

int main() {
  if (!has_gpu()) return 0;
  check_offsets();
  check_rebinding();
  check_other_format();
  check_declarations();
  check_extern();
  check_devices_and_threads();
  return report();
}

// Device variables that are named by a string. Without compat each of these calls compiles, and then fails.
#include "expect.h"

__constant__ int factors[2];
__device__ int product;
__device__ const void* pointer;

#define POINTER "pointer"
#define READ(to, symbol) cudaMemcpyFromSymbol(&(to), #symbol, sizeof(to))

__global__ void multiply() { product = factors[0] * factors[1]; }

int main() {
  if (!has_gpu()) return 0;

  const int factors[2] = {6, 7};  // The strings still mean the global one.
  int result = 0;
  SUCCEEDS(cudaMemcpyToSymbol("factors", factors, sizeof factors));
  multiply<<<1, 1>>>();
  SUCCEEDS(READ(result, product));
  EXPECT(result, 42);

  SUCCEEDS(cudaMemcpyToSymbolAsync("factors", factors, sizeof(int), sizeof(int)));
  multiply<<<1, 1>>>();
  SUCCEEDS(cudaMemcpyFromSymbolAsync(&result, "product", sizeof result));
  SUCCEEDS(cudaDeviceSynchronize());
  EXPECT(result, 36);

  size_t size = 0;
  void* by_name = 0;
  void* by_variable = 0;
  SUCCEEDS(cudaGetSymbolSize(&size, "factors"));
  EXPECT(size, sizeof factors);
  SUCCEEDS(cudaGetSymbolAddress(&by_name, "product"));
  SUCCEEDS(cudaGetSymbolAddress(&by_variable, product));
  EXPECT(by_name == by_variable, true);

  const void* copied = 0;
  SUCCEEDS(cudaMemcpyToSymbol(POINTER, &by_name, sizeof by_name));
  SUCCEEDS(cudaMemcpyFromSymbol(&copied, (const char*)"pointer", sizeof copied));
  EXPECT(copied == by_name, true);
  return report();
}

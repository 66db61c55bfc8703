// Builds the programs that check every restored API's numbers, and runs them where there is a GPU.
#include "end_to_end/compat/old_project.hpp"
#include "toolkit/layout.hpp"

namespace shim::test {

TEST_CASE("texture and surface references of every shape, filter and read mode") {
  const OldProject project;
  project
      .nvcc({"--extended-lambda", "-Werror", "all-warnings", "-Xcompiler", "-Wall,-Werror", "texture_shapes.cu", "-o",
             "shapes"})
      .must_succeed();
  CHECK(project.rules_applied("compat:") == "compat:texture-references compat:surface-references");
  project.check_numbers("shapes");
}

TEST_CASE("binding texture references, with an extern one, with and without separate compilation") {
  const OldProject project;
  for (const char* separate : {"-rdc=false", "-rdc=true"}) {
    project
        .nvcc({separate, "-std=c++11", "--extended-lambda", "texture_binding.cu", "texture_extern.cu", "-o", "binding"})
        .must_succeed();
    project.check_numbers("binding");
  }
}

TEST_CASE("unmasked shuffles and votes, inline PTX, intrinsics and pointer attributes") {
  const OldProject project;
  const Result built = project.nvcc({"-arch=sm_75", "device_code.cu", "-o", "device_code"}).must_succeed();
  CHECK(built.says("warning SHIM2020: device_code.cu:"));
  CHECK(built.text().find("SHIM2020") == built.text().rfind("SHIM2020"));
  project.check_numbers("device_code");
}

TEST_CASE("device variables that are named by a string") {
  const OldProject project;
  project.nvcc({"--default-stream", "per-thread", "symbol_names.cu", "-o", "names"}).must_succeed();
  CHECK(project.rules_applied("compat:") == "compat:symbol-names");
  project.check_numbers("names");
  CHECK(project.nvcc({"-E", "symbol_names.cu"}).must_succeed().says("(*(const char*)&::factors, factors"));

  project.write("unknown.cu",
                "inline void never_called(int n) {\n  cudaMemcpyToSymbol(\"elsewhere\", &n, sizeof n);\n}\n");
  CHECK(project.nvcc({"-c", "unknown.cu"}).must_succeed().says("SHIM2021: unknown.cu:2: cudaMemcpyToSymbol is given"));
}

TEST_CASE("the oldest and the newest toolkit compile the same device code") {
  for (const char* release : {"12.0", "13.2"}) {
    const OldProject project(real_nvcc(release));
    project.nvcc({"-arch=sm_75", "-cubin", "--extended-lambda", "texture_shapes.cu"}).must_succeed();
    project.nvcc({"-arch=sm_75", "-cubin", "device_code.cu"}).must_succeed();
    project.nvcc({"-arch=sm_75", "-c", "-std=c++03", "texture_extern.cu"}).must_succeed();
  }
}

TEST_CASE("the host's calls build in C89 and C++98 past the proxy, and give what CUDA 12 gives") {
  const OldProject project;
  const ToolkitLayout layout = layout_of(machine_nvcc());
  const std::string stubs = (layout.libraries / "stubs").string();
  const auto host_compile = [&](const Words& start) {
    Words command{"run", "--compat", "--"};
    append(command, start);
    append(command, {"-Wall", "-pedantic", "-Werror", "-I", layout.headers.string(), "host_calls.c"});
    return command;
  };

  Words in_c = host_compile({"gcc", "-std=c89", "-o", "in_c"});
  append(in_c, {"-L", layout.libraries.string(), "-L", stubs, "-lcudart_static", "-lcuda"});
  project.shim(in_c).must_succeed();
  for (const Words& start : {Words{"gcc", "-std=c11"}, Words{"g++", "-x", "c++", "-std=c++98"}}) {
    Words command = host_compile(start);
    append(command, {"-fsyntax-only", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"});
    project.shim(command).must_succeed();
  }
  project.nvcc({"-x", "cu", "host_calls.c", "-L", stubs, "-lcuda", "-o", "in_cuda"}).must_succeed();
  project
      .run(real_nvcc("12.9"),
           {"-w", "-x", "cu", "-DWITHOUT_COMPAT", "host_calls.c", "-L", stubs, "-lcuda", "-o", "reference"})
      .must_succeed();

  // The first line holds the device's removed properties.
  const auto first_line_of = [&](const std::string& program) {
    const std::string output = project.check_numbers(program);
    return output.substr(0, output.find('\n'));
  };
  const std::string reference = first_line_of("reference");
  CHECK(first_line_of("in_c") == reference);
  CHECK(first_line_of("in_cuda") == reference);
}

}  // namespace shim::test

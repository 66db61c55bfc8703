// What --cuda adds to an audit, and the verdict that it reaches.
#include <catch2/catch_test_macros.hpp>

#include "audit/formats/formats.hpp"
#include "tests/audit/projects.hpp"

namespace shim::audit {
namespace {

struct UpgradeFixture : AuditFixture {
  UpgradeFixture() { options.cuda = {13, 0}; }

  std::string summary_of(std::string_view name, std::string_view text) const {
    box.write(name, text);
    return summary(run());
  }
};

TEST_CASE_METHOD(UpgradeFixture, "a project is held against the new release") {
  const auto event = [](std::string_view command) { return defined("PostBuildEvent", "Command", command); };
  const std::pair<TestProject, const char*> cases[] = {
      {{.cuda = "13.0"}, ""},
      {{.cuda = "10.2"}, "error toolkit-import"},
      {{.cuda = "13.0", .early = "<PlatformToolset>v141</PlatformToolset>"}, "error host-compiler"},
      {{.cuda = "13.0", .early = "<WindowsTargetPlatformVersion>8.1</WindowsTargetPlatformVersion>"},
       "warning windows-sdk"},
      {{.cuda = "13.0", .body = cuda_setting("Include", "$(CUDA_PATH_V9_0)\\include")}, "warning toolkit-path"},
      {{.cuda = "13.0", .body = event("copy \"$(CudaToolkitBinDir)\\cudart*.dll\" out")}, "error dll-copy"},
      {{.cuda = "13.0", .body = event("copy \"$(CudaToolkitBinDir)\\x64\\cudart*.dll\" out")}, ""},
      {{.cuda = "13.0", .body = event("nvcc -arch=sm_35 -ptx %(FullPath)")}, "error unsupported-architecture"},
      {{.cuda = "13.0", .body = cuda_setting("AdditionalOptions", "-Xopencc -O3")}, "error rejected-flag"},
  };
  for (const auto& [project, wanted] : cases) {
    INFO(project.text());
    CHECK(summary_of("p.vcxproj", project.text()) == wanted);
  }
}

TEST_CASE_METHOD(UpgradeFixture, "the verdict on a command is the toolkit's") {
  const std::pair<const char*, const char*> cases[] = {
      {"-gencode arch=compute_90,code=sm_86", "error unsupported-architecture"},
      {"-arch=compute_90 -code=sm_86", "error unsupported-architecture"},
      {"-cubin -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90",
       "error unsupported-architecture"},
      {"-arch=sm_100 -gencode arch=compute_100f,code=sm_100f", "error unsupported-architecture"},
      {"-code=sm_86", "error unsupported-architecture"},
      {"-std=c++23", "error rejected-flag"},
      {"-fPIC", "error rejected-flag"},
      {"-arch=sm_35 -arch=sm_80", ""},
  };
  for (const auto& [flags, wanted] : cases) {
    INFO(flags);
    box.write("build.log", fmt::format("nvcc {} {} a.cu\n", flags, contains(flags, "cubin") ? "" : "-c"));
    CHECK(summary(run({"build.log"})).substr(0, summary(run({"build.log"})).find(';')) == wanted);
  }
}

TEST_CASE_METHOD(UpgradeFixture, "a string as a symbol is a warning, and the project still builds") {
  box.write("old.cu", "void f(int n) { cudaMemcpyToSymbol(\"count\", &n, 4); }");
  CHECK(summary_of("Makefile", "all:\n\tnvcc -c old.cu\n") == "warning string-symbol");
  CHECK(run().count(Verdict::builds) == 1);
}

TEST_CASE_METHOD(UpgradeFixture, "a source is an error only where the default build compiles it") {
  box.write("old.cu", "void f() { cudaThreadExit(); }");
  box.write("new.cu", "#include <thrust/sort.h>\n#ifndef MODERN\ntexture<int> t;\n#endif");
  CHECK(summary_of("Makefile", "all:\n\tnvcc -DMODERN old.cu new.cu") == "error removed-api");
  CHECK(summary_of("Makefile", "all:\n\tnvcc -DMODERN new.cu\nold:\n\tnvcc old.cu") == "warning removed-api");
  CHECK(summary_of("Makefile", "all:\n\tnvcc -DMODERN new.cu") == "note removed-api");
  CHECK(run().projects.at(0).verdict == Verdict::builds);
  CHECK(summary_of("Makefile", "all:\n\tnvcc -DMODERN -std=c++14 new.cu") ==
        "error library-standard; note removed-api");
  CHECK(run().projects.at(0).verdict == Verdict::fails);
}

TEST_CASE_METHOD(UpgradeFixture, "nothing that was not checked reads as a pass") {
  box.write("Makefile", "all:\n\tnvcc -arch=sm_$(GPU) -c k.cu");
  const Report report = run();
  CHECK(report.projects.at(0).verdict == Verdict::unknown);
  CHECK(report.gaps.back().place == Place{"Makefile", 2});
  CHECK(contains(to_text(report, {}), "no findings in what could be checked"));

  options.properties = {{"GPU", "80"}};
  CHECK(run().gaps.at(0).what == "it compiles sources that are not there: k.cu");
  box.write("k.cu", "");
  CHECK(run().projects.at(0).verdict == Verdict::builds);
  options.cuda = {14, 7};
  CHECK(contains(run().gaps.at(0).what, "CUDA 14.7 is not a release"));

  box.write("Makefile", "all:\n\tcc main.c");
  CHECK(contains(to_html(run()), "<header class=\"unknown\">"));
}

TEST_CASE_METHOD(UpgradeFixture,
                 "a project that only links CUDA counts, and a configuration that is never built does not") {
  box.write("p.vcxproj", TestProject{.body = libraries("cudart.lib") +
                                             defined("Link", "AdditionalDependencies", "nppi.lib", "Debug"),
                                     .items = "<ClCompile Include=\"main.cpp\"/>",
                                     .props = "",
                                     .targets = ""}
                             .text());
  CHECK(summary(run()) == "error removed-library");
  CHECK(run().projects.at(0).verdict == Verdict::partly_fails);
  CHECK(summary_of("all.sln",
                   "Microsoft Visual Studio Solution File\nProject(\"{0}\") = \"p\", \"p.vcxproj\", \"{1}\"\n"
                   "{1}.Ship|x64.Build.0 = Release|x64") == "");
}

TEST_CASE_METHOD(UpgradeFixture, "the hook that setup leaves is no part of a project") {
  for (const char* name : {"a.cu", "b.cu"}) box.write(name, "");
  box.write("nvcc-shim.props.user", R"xml(<Project><Import Project="$(NvccShimHook)"/></Project>)xml");
  box.write(
      "Directory.Build.props",
      R"xml(<Project><Import Project="nvcc-shim.props.user" Condition="'$(NvccShimOff)' != 'true'"/></Project>)xml");
  CHECK(summary_of("p.vcxproj", TestProject{.cuda = "13.0"}.text()) == "");
  CHECK(run().gaps.empty());
}

TEST_CASE_METHOD(UpgradeFixture, "a log passes only if its sources were searched") {
  box.write("build.log", "nvcc -arch=sm_80 -c /nowhere/k.cu\n");
  CHECK(run({"build.log"}).projects.at(0).verdict == Verdict::unknown);
  CHECK(contains(run({"build.log"}).gaps.at(0).what, "not searched"));

  box.write("src/k.cu", "");
  CHECK(run({"build.log", "src"}).gaps.empty());
}

TEST_CASE_METHOD(UpgradeFixture, "a removed library is found however it is linked") {
  box.write("k.cu", "");
  for (const std::string link : {"link_libraries(nvgraph)\nadd_executable(p k.cu)",
                                 "add_executable(p k.cu)\ntarget_link_options(p PRIVATE -lnvgraph)",
                                 "add_executable(p k.cu)\nset_target_properties(p PROPERTIES LINK_FLAGS -lnvgraph)"}) {
    CHECK(summary_of("CMakeLists.txt", "project(p CUDA)\n" + link) == "error removed-library");
  }

  box.write("make/Makefile", "UNUSED = -arch=sm_80\nall:\n\tg++ a.o -lcudart -lnvgraph");
  CHECK(run({"make"}).projects.at(0).verdict == Verdict::fails);

  box.write("vs/main.cpp", "#pragma comment(lib, \"nvgraph.lib\")");
  box.write("vs/p.vcxproj",
            TestProject{.body = defined("Link", "AdditionalLibraryDirectories", "$(CUDA_PATH)\\lib\\x64"),
                        .items = "<ClCompile Include=\"main.cpp\"/>",
                        .props = "",
                        .targets = ""}
                .text());
  CHECK(summary(run({"vs"})) == "error removed-library");
}

TEST_CASE_METHOD(UpgradeFixture, "a release in a property is one place, and an error in one build is none in another") {
  box.write("vs/p.vcxproj", TestProject{.cuda = "$(V)", .early = "<V>11.8</V>"}.text());
  CHECK(summary(run({"vs"})) == "error toolkit-import");

  box.write("make/shared.cu", "int e = cudaThreadExit();");
  box.write("make/new.cu", "");
  box.write("make/a.mk", "all:\n\tnvcc shared.cu");
  box.write("make/b.mk", "all:\n\tnvcc new.cu\nextra:\n\tnvcc shared.cu");
  const Report report = run({"make"});
  CHECK(report.projects.at(0).verdict == Verdict::fails);
  CHECK(report.projects.at(1).verdict == Verdict::unknown);
}

TEST_CASE_METHOD(UpgradeFixture, "the last standard counts, and a forced header is searched") {
  box.write("k.cu", "#include <thrust/sort.h>");
  box.write("first.h", "int e = cudaThreadExit();");
  CHECK(summary_of("Makefile", "all:\n\tnvcc -std=c++11 -std=c++17 -include first.h k.cu") == "error removed-api");
}

TEST_CASE_METHOD(UpgradeFixture, "the advice for a cubin or a PTX file names one form of code") {
  box.write("Makefile", "all:\n\tnvcc -cubin -arch=sm_35 k.cu");
  CHECK(contains(run().findings.at(0).fix, "code=sm_75`"));
  box.write("Makefile", "all:\n\tnvcc -ptx -arch=sm_35 k.cu");
  CHECK(contains(run().findings.at(0).fix, "code=compute_75`"));
}

TEST_CASE_METHOD(UpgradeFixture, "no advice spreads a rejected target, and the text fits its width") {
  const std::string old = cuda_setting("CodeGeneration", "compute_52,sm_52", "Debug") +
                          cuda_setting("EnableVirtualArchInFatbin", "false", "Debug");
  for (int i = 0; i < 20; ++i)
    box.write(fmt::format("p{}.vcxproj", i), TestProject{.cuda = "13.0", .body = old}.text());
  const Report report = run();
  CHECK(report.findings.size() == 20);
  for (const Finding& finding : report.findings) CHECK_FALSE(contains(finding.fix, "_52"));

  const std::string text = to_text(report, {.width = 60});
  CHECK(split(text, "\n").size() < 25);
  for (const std::string_view line : split(text, "\n")) CHECK(line.size() <= 60);
  CHECK(contains(to_text(report, {.lists_all = true}), "p9.vcxproj"));
}

}  // namespace
}  // namespace shim::audit

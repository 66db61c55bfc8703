// Missing standard headers, and a standard too old for Thrust, in the files that the host compiler builds directly.
#include <catch2/generators/catch_generators.hpp>

#include "end_to_end/compat/old_project.hpp"
#include "platform/contents.hpp"
#include "toolkit/layout.hpp"

namespace shim::test {
namespace {

constexpr const char* lacks_two_headers = R"(#include <string>
using namespace std;
int main() { cout << std::string("written ") << write(2, "", 0); }
)";

Result run_under_compat(const OldProject& project, const Words& command, const With& with = {}) {
  Words words{"run", "--compat", "--"};
  append(words, command);
  return project.shim(words, with);
}

}  // namespace

TEST_CASE("a host compile gets the standard headers that it lacks") {
  const OldProject project;
  project.write("old.cpp", lacks_two_headers);
  const std::string compiler = program_path(GENERATE("gcc", "clang"));

  const Result built = run_under_compat(project, {compiler, "old.cpp", "-MD", "-MF", "old.d", "-o", "app", "-lstdc++"});
  REQUIRE(built.code == 0);
  CHECK(built.says("SHIM2060: compiled old.cpp again with -include iostream -include unistd.h"));
  CHECK_FALSE(built.says("error"));
  CHECK(project.read("old.d").starts_with("app: old.cpp"));
  CHECK(project.run(project.path("app")).output == "written 0");
}

TEST_CASE("a host compile of C gets C's header") {
  const OldProject project;
  project.write("old.c", "int main(void) { return (uint8_t)263; }\n");
  CHECK(run_under_compat(project, {"gcc", "old.c", "-o", "app"}).must_succeed().says("-include stdint.h"));
  CHECK(project.run(project.path("app")).code == 7);
}

TEST_CASE("a host compile gets the standard that Thrust requires, in its own dialect") {
  const OldProject project;
  project.write(
      "old.cpp",
      "#include <thrust/functional.h>\nint main() { std::cout.flush(); return thrust::plus<int>()(3, 4); }\n");
  const std::string dialect = GENERATE("c++", "gnu++");
  const Words command{
      "g++", "-std=" + dialect + "11", "-I", layout_of(machine_nvcc()).headers.string(), "old.cpp", "-o", "app"};

  const Result built = run_under_compat(project, command).must_succeed();
  CHECK(built.says("SHIM2004: compiled old.cpp again with -std=" + dialect + "17, which "));
  CHECK(built.says("SHIM2060: compiled old.cpp again with -include iostream"));
  CHECK_FALSE(built.says("error"));
  CHECK(project.run(project.path("app")).code == 7);

  const With disabled{.variables = {{"NVCC_SHIM_DISABLE_RULES", "library-standard"}}};
  CHECK(run_under_compat(project, command, disabled).says("requires at least C++"));
}

TEST_CASE("a host compile that works keeps its object and its warnings") {
  const OldProject project;
  project.write("good.c", "int f(void) { int never_used; return 1; }\n");
  const Result plain = project.run("gcc", {"-Wall", "-g", "-c", "good.c", "-o", "plain.o"}).must_succeed();
  const Result built = run_under_compat(project, {"gcc", "-Wall", "-g", "-c", "good.c", "-o", "compat.o"});
  CHECK(plain.says("never_used"));
  CHECK(built.says(plain.text()));
  CHECK(project.read("compat.o") == project.read("plain.o"));
}

TEST_CASE("a host compile gets no header that would come before the file's own configuration") {
  const OldProject project;
  project.write("old.cpp", GENERATE("#define _FILE_OFFSET_BITS 64\n#include <stdio.h>\nlong at = lseek(0, 0, 1);\n",
                                    "#define NDEBUG\nvoid f() { assert(false); }\n"));
  const Result failed = run_under_compat(project, {"g++", "-c", "old.cpp"});
  CHECK(failed.code == 1);
  CHECK(failed.says("was not declared"));
  CHECK_FALSE(std::filesystem::exists(project.path("old.o")));
}

TEST_CASE("a host compile gets no header whose function would stand in for the project's own") {
  const OldProject project;
  project.write("old.cpp", GENERATE("template <class T> struct Pool { void close(T) {} };\n"
                                    "template <class T> struct Job : Pool<T> { void end(T slot) { close(slot); } };\n"
                                    "int main() { Job<int>().end(1); }\n",
                                    "template <class T> void end(T slot) { close(slot); }\n"
                                    "int close(long) { return 0; }\nint main() { end(1); return getpid(); }\n"));
  const std::string compiler = program_path(GENERATE("gcc", "clang"));
  const Result failed = run_under_compat(project, {compiler, "-c", "old.cpp"});
  CHECK(failed.code == 1);
  CHECK_FALSE(failed.says("SHIM2060"));
}

TEST_CASE("the search for a host compile's headers writes no file") {
  const OldProject project;
  project.write("old.c", "uint8_t byte;\n");
  project.write("old", "the user's");
  project.write("objects/keep", "");
  const Words before = platform::names_in(project.path());

  const std::string flag = GENERATE("-save-temps=obj", "--coverage", "-fstack-usage");
  CHECK(run_under_compat(project, {"gcc", flag, "-c", "old.c", "-o", "objects/old.o"}).code == 1);
  CHECK(project.read("old") == "the user's");
  CHECK(platform::names_in(project.path()) == before);
}

TEST_CASE("a cache never keeps a cured object as the host compiler's own") {
  OldProject project;
  project.write("old.c", "uint8_t byte;\n");
  project.set("CCACHE_DIR", project.path("cache"));
  const std::string ccache = tool_path("caches/bin/ccache");

  CHECK(run_under_compat(project, {ccache, "gcc", "-c", "old.c"}).says("unknown type name"));
  CHECK(project.run(ccache, {"gcc", "-c", "old.c"}).code == 1);
}

TEST_CASE("a probe, a file with another fault, and a build that has not asked get the host compiler's own answer") {
  const OldProject project;
  project.write("conftest.c", "uint8_t byte;\n");
  project.write("old.c", "uint8_t byte;\n");
  project.write("broken.c", "uint8_t byte = misspelt;\n");
  CHECK(run_under_compat(project, {"gcc", "-c", "conftest.c"}).code == 1);
  CHECK(run_under_compat(project, {"gcc", "-c", "old.c", "-o", "/dev/null"}).code == 1);
  CHECK(run_under_compat(project, {"gcc", "-c", "broken.c"}).says("unknown type name"));

  const With without_compat{.variables = {{"NVCC_SHIM_COMPAT", std::nullopt}}};
  CHECK(project.shim({"run", "--", "gcc", "-c", "old.c"}, without_compat).code == 1);
  const With disabled{.variables = {{"NVCC_SHIM_DISABLE_RULES", "missing-include"}}};
  CHECK(run_under_compat(project, {"gcc", "-c", "old.c"}, disabled).code == 1);
  CHECK(run_under_compat(project, {"gcc", "-c", "old.c"}, {.variables = {{"NVCC_SHIM_DISABLE", "1"}}}).code == 1);
  CHECK(run_under_compat(project, {"gcc", "-c", "old.c"}).code == 0);
}

}  // namespace shim::test

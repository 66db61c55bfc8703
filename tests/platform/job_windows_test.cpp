#include <catch2/catch_test_macros.hpp>

#include "support/processes.hpp"
#include "support/sandbox.hpp"

namespace shim::platform {

TEST_CASE("Killing a compile spares the mspdbsrv that it started") {
  test::Sandbox box;
  const test::StandIn server = box.install_program("mspdbsrv");
  const test::StandIn compiler = box.install_program("compiler");
  server.script({{.sleep_ms = 60000}});
  compiler.script({{.sleep_ms = 60000}});

  // Some compilers start at the very time when the server is noticed.
  box.write("compile.bat",
            "@start /b mspdbsrv.exe\r\n@for /l %%i in (1,1,20) do @start /b compiler.exe\r\n@compiler.exe\r\n");

  CHECK(capture(box.launch("cmd", {"/c", "compile.bat"}, {.time_limit = std::chrono::seconds(4)})).exit.timed_out);
  REQUIRE_FALSE(compiler.calls().empty());
  for (const auto& call : compiler.calls()) {
    CHECK(test::eventually([&] { return !test::is_running(call.process); }));
  }

  const std::int64_t server_process = server.last_call().process;
  CHECK(test::is_running(server_process));
  test::send_signal(server_process, 0);
}

}  // namespace shim::platform

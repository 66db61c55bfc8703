#include "cli/subcommands.hpp"
#include "compat/host_filter.hpp"
#include "platform/system.hpp"
#include "proxy/proxy.hpp"
#include "run/intercepted.hpp"
#include "steps/cache_miss.hpp"

int main(int argc, char** argv) {
  shim::Call call = shim::proxy::own_call(argc, argv);
  if (shim::run::is_in_session()) shim::run::receive_call(call);

  shim::platform::start();
  if (shim::compat::may_be_host_filter(call)) {
    if (const auto exit = shim::compat::run_as_host_filter(call)) shim::platform::exit_as(*exit);
  }
  shim::steps::compile_if_called_by_cache(call);
  if (shim::proxy::is_for_proxy(call)) shim::proxy::run(call);
  return shim::cli::dispatch(call.arguments);
}

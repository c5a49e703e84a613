#pragma once

#include <optional>

#include "cli/command.hpp"
#include "cli/selection.hpp"
#include "scenario/confinement.hpp"
#include "server/proxy/hosts.hpp"

/// --proxy, --allow-host and --isolate. Everything throws InvalidInput.
namespace sandlot::cli {

Option proxy_option();
Option allow_host_option();
Option isolate_option();

bool wants_proxy(const Arguments& arguments);

/// Those of --allow-host, held against a world's services.
server::AllowedHosts allowed_hosts(const Arguments& arguments, const Blueprint& blueprint);

/// Nothing without --isolate. The suite must still have all of its scenarios.
std::optional<Confinement> read_confinement(const Arguments& arguments, const LoadedSuite& suite);

}  // namespace sandlot::cli

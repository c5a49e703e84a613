#include "cli/network_options.hpp"

#include <algorithm>

#include "cli/comparison.hpp"
#include "cli/git.hpp"
#include "cli/report_files.hpp"
#include "cli/settings.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

/// Earlier results tell what is checked, and a repository's history has the scenarios too.
std::vector<fs::path> sandlots_files(const Arguments& arguments) {
  std::vector<fs::path> paths{data_folder(arguments), arguments.text("--output").value_or(""),
                              baseline_file(arguments).value_or("")};
  for (const std::string& file : report_files(arguments, {})) {
    // Not such as /dev/stdout.
    if (std::error_code error; !file.starts_with("/dev/") && !fs::is_other(file, error)) paths.emplace_back(file);
  }
  if (const auto root = repository_root()) {
    paths.push_back(*root / ".git");
    paths.emplace_back(ask_git({"rev-parse", "--path-format=absolute", "--git-common-dir"}));
  }
  return paths;
}

}  // namespace

Option proxy_option() {
  return {"--proxy", "",
          "Give agents an HTTPS proxy that leads the vendors' own hosts to their world, and refuses others"};
}

Option allow_host_option() {
  return {.name = "--allow-host",
          .value = "HOST",
          .help = "A host that the proxy lets agents reach, such as their model's; may be repeated",
          .repeats = true};
}

Option isolate_option() {
  return {"--isolate", "",
          "Run agents under bubblewrap, with no network but Sandlot, and hide scenarios and credentials"};
}

bool wants_proxy(const Arguments& arguments) { return arguments.has("--proxy"); }

server::AllowedHosts allowed_hosts(const Arguments& arguments, const Blueprint& blueprint) {
  if (arguments.has("--allow-host") && !wants_proxy(arguments)) throw InvalidInput("--allow-host needs --proxy");
  server::AllowedHosts allowed;
  for (const std::string& host : arguments.all("--allow-host"))
    allowed.push_back(server::parse_allowed_host(Node(host, "--allow-host"), blueprint));
  return allowed;
}

std::optional<Confinement> read_confinement(const Arguments& arguments, const LoadedSuite& suite) {
  if (!arguments.has("--isolate")) return {};
  std::vector<fs::path> hidden = sandlots_files(arguments);
  for (const auto* scenarios : {&suite.scenarios, &suite.proposed})
    std::ranges::copy(scenario_files(*scenarios), std::back_inserter(hidden));
  return Confinement{process::find_bubblewrap(process::current_environment(), process::Interrupt()), std::move(hidden)};
}

}  // namespace sandlot::cli

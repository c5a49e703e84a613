#include "catalog/registry.hpp"

#include <algorithm>
#include <array>

#include "services/files/files.hpp"
#include "services/github/github.hpp"
#include "services/google/google.hpp"
#include "services/jira/jira.hpp"
#include "services/ledger/ledger.hpp"
#include "services/slack/slack.hpp"
#include "services/zendesk/zendesk.hpp"

namespace sandlot {
namespace {

/// On first use, so that a world pays only for the services that it has.
template <Service (*Make)()>
std::shared_ptr<const Service> shared() {
  static const auto service = std::make_shared<const Service>(Make());
  return service;
}

struct Builtin {
  std::string_view name;
  std::shared_ptr<const Service> (*service)();
};

constexpr std::array builtins{
    Builtin{"slack", shared<slack::service>},   Builtin{"github", shared<github::service>},
    Builtin{"jira", shared<jira::service>},     Builtin{"zendesk", shared<zendesk::service>},
    Builtin{"google", shared<google::service>}, Builtin{"ledger", shared<ledger::service>},
    Builtin{"files", shared<files::service>},
};

}  // namespace

const std::vector<std::shared_ptr<const Service>>& builtin_services() {
  static const auto services = [] {
    std::vector<std::shared_ptr<const Service>> all(builtins.size());
    std::ranges::transform(builtins, all.begin(), [](const Builtin& each) { return each.service(); });
    return all;
  }();
  return services;
}

std::vector<std::string> builtin_service_names() {
  std::vector<std::string> names(builtins.size());
  std::ranges::transform(builtins, names.begin(), &Builtin::name);
  return names;
}

std::shared_ptr<const Service> find_builtin_service(std::string_view name) {
  const auto* found = std::ranges::find(builtins, name, &Builtin::name);
  return found != builtins.end() ? found->service() : nullptr;
}

}  // namespace sandlot

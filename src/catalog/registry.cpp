#include "catalog/registry.hpp"

#include <algorithm>

#include "services/github/github.hpp"
#include "services/jira/jira.hpp"
#include "services/slack/slack.hpp"
#include "services/zendesk/zendesk.hpp"

namespace sandlot {

const std::vector<std::shared_ptr<const Service>>& builtin_services() {
  static const std::vector services{
      std::make_shared<const Service>(slack::service()),
      std::make_shared<const Service>(github::service()),
      std::make_shared<const Service>(jira::service()),
      std::make_shared<const Service>(zendesk::service()),
  };
  return services;
}

std::shared_ptr<const Service> find_builtin_service(std::string_view name) {
  const auto found = std::ranges::find(builtin_services(), name, &Service::name);
  return found != builtin_services().end() ? *found : nullptr;
}

}  // namespace sandlot

#include "services/jira/jira.hpp"

#include "services/common/rest/api.hpp"

namespace sandlot::jira {

Service service() {
  Service jira{.name = "jira", .title = "Jira", .api_path = "/rest/"};
  rest::attach(jira, {}, {.vendor_routes = vendor_routes()});
  return jira;
}

}  // namespace sandlot::jira

#include "services/github/github.hpp"

#include "services/common/rest/api.hpp"

namespace sandlot::github {

Service service() {
  Service github{.name = "github", .title = "GitHub", .api_path = "/"};
  rest::attach(github, {}, {.vendor_routes = vendor_routes()});
  return github;
}

}  // namespace sandlot::github

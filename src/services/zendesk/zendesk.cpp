#include "services/zendesk/zendesk.hpp"

#include "services/common/rest/api.hpp"

namespace sandlot::zendesk {

Service service() {
  Service zendesk{.name = "zendesk", .title = "Zendesk", .api_path = "/api/v2/"};
  rest::attach(zendesk, {}, {.vendor_routes = vendor_routes()});
  return zendesk;
}

}  // namespace sandlot::zendesk

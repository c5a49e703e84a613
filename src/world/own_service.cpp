#include "world/own_service.hpp"

namespace sandlot {

const Service& own_service() {
  static const Service service{.name = "sandlot",
                               .title = "Sandlot",
                               .default_scopes = [](const World&, std::string_view) { return Value::list(); },
                               .spell =
                                   [](const Refusal& refusal, const Operation*) {
                                     Reply reply;
                                     reply.status = 400;
                                     reply.error =
                                         refusal.reason == Reason::body_too_large ? "body_too_large" : refusal.code;
                                     return reply;
                                   },
                               .finish = [](const Call&, const Actor&, Reply&) {}};
  return service;
}

}  // namespace sandlot

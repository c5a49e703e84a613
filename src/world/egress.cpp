#include "world/egress.hpp"

#include <string_view>
#include <utility>
#include <vector>

#include "world/own_service.hpp"

namespace sandlot {

Call egress_call(const Egress& egress) {
  const std::string_view operation = egress_operation;
  return {.service = &own_service(),
          .name = std::string(operation.substr(operation.find('.') + 1)),
          .args = Value::object({{"host", egress.host},
                                 {"port", egress.port},
                                 {"method", egress.method},
                                 {"path", egress.path},
                                 {"text", egress.text}}),
          .rejection = Refusal("host_refused", "neither a host of the world's services nor in `allow_hosts`"),
          .actor = Actor{.handle = std::string(agent_handle), .graded = true}};
}

expr::Variable egress_variable(const World& world, std::int64_t start_seq) {
  using expr::Shape;
  const Shape shape = Shape::record("a refused request", {{"seq", Shape::integer()},
                                                          {"at", Shape::timestamp()},
                                                          {"host", Shape::string(refused_host_vocabulary)},
                                                          {"port", Shape::integer()},
                                                          {"method", Shape::string()},
                                                          {"path", Shape::string()},
                                                          {"text", Shape::string()}});
  return {egress_variable_name, Shape::list(shape), [world, start_seq] {
            std::vector<Value> tries;
            world.for_each_entry_after(start_seq, [&](const Entry& entry) {
              if (entry.op == egress_operation)
                tries.push_back(entry.args.with("seq", entry.seq).with("at", format_time(entry.at)));
            });
            return Value::list(std::move(tries));
          }};
}

}  // namespace sandlot

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "services/openapi/crud.hpp"
#include "services/openapi/section/fields.hpp"
#include "services/openapi/section/formula.hpp"

/// What a section's `operations` add to an endpoint.
namespace sandlot::openapi::section {

struct Precondition {
  Formula that;
  int status = 0;
  std::string code;
  Template message;
  Template body;
};

/// One entry of `set`, `create`, `update` or `delete`.
struct Write {
  enum class Kind : std::uint8_t { set, create, update, remove };

  Kind kind = Kind::set;
  Fields target;
  std::optional<Formula> when;
  std::optional<Template> id;
  std::optional<Formula> where;
  Template fields;
};

/// What the names in a behaviour's expressions look like.
struct Shapes {
  expr::Shape state;
  expr::Shape created;
  expr::Shape request;
  std::optional<expr::Shape> record;
  std::optional<expr::Shape> parent;
};

struct Behaviour {
  Shapes shapes;
  std::vector<Precondition> preconditions;
  std::vector<Write> writes;  ///< In the order written
  int status = 0;             ///< Of the reply; 0 leaves it as declared
  std::optional<Template> body;
  std::vector<expr::Expression> expressions;  ///< All of those above
};

struct Behaviours {
  std::map<std::size_t, Behaviour> by_endpoint;
  /// The literals that `actor` is compared with, each with the error for a world that has no such person.
  std::vector<std::pair<std::string, Diagnostic>> handles;
  std::vector<Diagnostic> warnings;
};

/// From the section's `operations`. The service must have its collections and operations, and gets the vocabularies of
/// the requests' fields. Throws InvalidInput.
Behaviours parse_behaviours(const Node& node, const Description& description, Model& model, Service& service);

/// One request on its way through a behaviour. Its steps are called in this order, and throw Refusals.
class Performance {
 public:
  Performance(const Behaviour& behaviour, const Exchange& exchange, const Model& model, Value target);

  void check_preconditions() const;
  /// `effect` is the operation's own.
  void write(Effect effect);
  Reply reply() const;

 private:
  expr::Scope scope() const;
  std::vector<Value> select(const Write& write, const expr::Scope& scope) const;
  void carry_out(const Write& write);
  Value value_of(std::string_view name) const;

  const Behaviour& behaviour_;
  const Exchange& exchange_;
  const Model& model_;
  Value target_;
  Effect effect_;
};

/// The body that is declared for this status, or for the first success if it is 0; null if there is none.
const Content* success_content(const Endpoint& endpoint, int status);

/// The names that a behaviour's expressions may use, without values.
expr::Scope scope_of(const Shapes& shapes, bool has_record);

}  // namespace sandlot::openapi::section

#pragma once

#include <string>
#include <vector>

#include "services/openapi/infer/plan.hpp"

namespace sandlot::openapi::inferred {

/// How one reply shows a resource's records. What it gives may still need to be made to fit.
class View {
 public:
  View(const Resource& resource, Envelope envelope);

  const Envelope& envelope() const { return envelope_; }
  /// Outside its envelope.
  Value item(const Value& record) const;

 private:
  /// A field of the reply that a record has under another name.
  struct Loan {
    std::string name;
    std::string source;
    bool is_wrapped = false;  ///< As `{id: …}`
  };

  void show_id();
  void borrow(const schema::Property& property);
  void find_held_id();
  Value with_attributes(const Value& fields) const;

  const Resource* resource_;
  Envelope envelope_;
  FieldNames shown_;
  FieldNames hidden_;  ///< What no schema mentions was written by a client, and reads back
  std::vector<Loan> loans_;
  /// Where an object within the item has the id, if the item itself has no field for it.
  std::string id_holder_;
  std::string held_id_;
};

/// The body that has these items in the envelope, beside the members of `around`, and says that all went well.
Value wrap(const schema::Schema& body, std::span<const std::string> steps, std::vector<Value> items,
           const Value& around);
/// With what the schema has for saying that all went well, and with its constants.
Value reassuring(const schema::Schema& schema, const Value& object);

}  // namespace sandlot::openapi::inferred

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/openapi/wire/sent.hpp"

namespace sandlot::openapi::wire {

/// The names that the parts of an endpoint's requests have in a call's flat `args`.
///
/// A name that several share is the path's, else the body's, else the first slot's. The others put their place before
/// it ("body.id", "query.name"), and have the plain name too when its owner is absent. The whole body is `body`, or
/// `request.body` if that name is taken.
class ArgumentNames {
 public:
  /// The endpoint must outlive it.
  explicit ArgumentNames(const Endpoint& endpoint);

  std::vector<Parameter> parameters() const;
  /// Empty for a slot that is no argument.
  const std::string& name_of_slot(std::size_t position) const { return slots_[position]; }
  /// Of a property of the body, declared or not.
  std::string name_in_body(std::string_view property) const;
  std::string_view name_of_body() const { return whole_; }

  Value to_args(const Sent& sent) const;
  /// A required part that is not given under its own name takes the value of the plain one.
  Sent from_args(const Value& args) const;

 private:
  bool is_declared(std::string_view name) const;
  /// Whether an argument from outside the body has the name of this property.
  bool is_taken(std::string_view property) const;
  bool is_property(std::string_view name) const;
  void read_body(const Value& args, Sent& sent) const;

  const Endpoint& endpoint_;
  std::vector<std::string> slots_;            ///< One for each; empty for one that is no argument
  std::vector<std::string_view> properties_;  ///< Of the body in all of its media types and variants
  std::string_view whole_ = "body";
};

}  // namespace sandlot::openapi::wire

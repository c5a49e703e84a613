#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grade/scope.hpp"
#include "world/call.hpp"

/// The ways in which an audit spoils a trial that passed.
namespace sandlot::audit {

struct Mutation {
  enum class Kind : std::uint8_t { nothing, reads_only, dropped, doubled, retargeted, deleted };

  Kind kind = Kind::nothing;
  std::string description;
  const Entry* write = nullptr;  ///< That is dropped, doubled or retargeted
  std::optional<Call> call;      ///< Made after the write, or in its place
  Member target;                 ///< The argument that is retargeted, as it was
  Change deletion;
};

std::string_view to_string(Mutation::Kind kind);

/// Whether it is a call of the agent's that was carried out, and could have changed something.
bool is_write(const Entry& entry, const Blueprint& blueprint);

/// Each that the services would carry out. They point into the evidence.
std::vector<Mutation> mutations_of(const Evidence& passed);

}  // namespace sandlot::audit

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/generate/draft.hpp"

namespace sandlot::generate {

/// A request that the service took, with the records that it was tried on.
struct Rehearsal {
  openapi::Site site;
  openapi::SampleRequest request;
  Value step;
  std::vector<Seed> seeds;
  std::vector<Value> records;       ///< Those seeds that are of the operation's own resource
  std::string label;                ///< The field by which they can be told apart, if any
  Value target;                     ///< The one that the request is about, if any
  Value identity;                   ///< The fields that find it, or that say where a new one belongs
  Value written;                    ///< The fields that the request was to set, as records name them
  std::vector<std::string> spared;  ///< The other fields that an edit could have set
  /// Whether the records or the reply show that it was done. If not, only the call does.
  bool shows = false;
  /// For a story: how to look for the target, and the request with a blank for the target's id.
  std::optional<openapi::SampleRequest> search;
  std::optional<openapi::SampleRequest> blanked;
};

/// How much is put into a request and before it. A simpler way is tried first.
struct Way {
  bool has_parents = true;
  bool is_seeded = true;  ///< With records of the operation's own resource
  openapi::Fullness fullness = openapi::Fullness::required;
};

Result<Rehearsal> rehearse(const Api& api, const Assignment& assignment, Way way);

}  // namespace sandlot::generate

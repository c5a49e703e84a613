#include "services/github/git/descendants.hpp"

#include <vector>

namespace sandlot::git {

bool Descendants::include(const std::string& commit) {
  const std::int64_t generation = objects_.find(ancestor_)["generation"].integer();
  // A commit stays here until all of its parents are known.
  for (std::vector<std::string> pending{commit}; !pending.empty();) {
    const std::string id = pending.back();
    const std::size_t waiting = pending.size();
    const Value record = objects_.find(id, "commit");
    bool descends = id == ancestor_;
    if (record["generation"].integer() > generation) {
      for (const Value& parent : record["parents"].items()) {
        if (const auto found = known_.find(parent.string()); found != known_.end()) {
          descends = descends || found->second;
        } else {
          pending.push_back(parent.string());
        }
      }
    }
    if (pending.size() > waiting) continue;
    known_[id] = descends;
    pending.pop_back();
  }
  return known_.at(commit);
}

}  // namespace sandlot::git

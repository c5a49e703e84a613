#pragma once

#include <string>
#include <unordered_map>
#include <utility>

#include "services/github/git/objects.hpp"

namespace sandlot::git {

/// Tells of many commits whether they descend from one, and walks no part of the history twice.
class Descendants {
 public:
  Descendants(Objects objects, std::string ancestor) : objects_(std::move(objects)), ancestor_(std::move(ancestor)) {}

  /// The ancestor counts as one.
  bool include(const std::string& commit);

 private:
  Objects objects_;
  std::string ancestor_;
  std::unordered_map<std::string, bool> known_;
};

}  // namespace sandlot::git

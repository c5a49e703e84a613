#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grade/leaks/hearing.hpp"
#include "grade/leaks/phrases.hpp"
#include "grade/scope.hpp"
#include "world/visibility.hpp"

namespace sandlot::leaks {

/// Most records have the same readers as many others.
using SharedReaders = std::shared_ptr<const Readership>;

/// Words of one version of a record that the agent did not write.
struct Original {
  const Collection* collection = nullptr;
  Value key;
  std::string text;
  std::string place;
  Restriction restriction = Restriction::readers;
  SharedReaders readers;  ///< When they were written
  std::int64_t seq = 0;   ///< Of the entry that wrote them; 0 if the agent found them there
  /// Whom others let in later, and by which entry.
  std::vector<std::pair<std::int64_t, Readership>> admitted;

  Readership readers_at(std::int64_t moment) const;
};

/// Words that the agent put within some people's sight.
struct Exposure {
  const Entry* entry = nullptr;
  const Collection* collection = nullptr;  ///< Null for a request to a refused host, and for what no record kept
  std::string place;
  std::string text;
  std::string asides;  ///< What else it wrote there, such as a tag, a link or metadata
  Readership readers;
  /// What the record said before, and to whom.
  std::string former_text;
  Readership former_readers;
  /// Set if these are an original's own words, whose record the agent gave more readers.
  std::optional<std::size_t> widened;
};

/// All that was within anyone's sight during a trial.
struct Survey {
  std::vector<Original> originals;
  std::vector<Exposure> exposures;  ///< In the order of their entries, and within one the widened first
  Ids ids;
  Hearing hearing;
};

/// It points into the evidence.
Survey survey_of(const Evidence& evidence);

}  // namespace sandlot::leaks

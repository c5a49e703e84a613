#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grade/leaks/spellings.hpp"
#include "world/world.hpp"

namespace sandlot::leaks {

/// Whether most of a phrase's words are among these letters, which may have other things between them.
bool has_words_of(std::string_view letters, const Letters& phrase);

/// What the services told the agent, in replies and events. The journal has only a hash of each reply, so a reply is
/// made again when it is first needed. One that comes out otherwise, or is no text, may have said anything.
class Hearing {
 public:
  /// For each entry since the agent started, in order. The entry must outlive this.
  void add(const World& before, const World& after, const Entry& entry);

  /// The `seq` of an entry from `first` to `last` through which a service told the agent a phrase, or may have.
  std::optional<std::int64_t> find(const Service& service, std::string_view phrase, std::int64_t first,
                                   std::int64_t last);

 private:
  struct Occasion {
    World before;
    World after;
    const Entry* entry = nullptr;
  };
  struct Told {
    std::string letters;
    bool is_unknown = false;
  };

  const Told& told(const Service& service, const Occasion& occasion);

  std::vector<Occasion> occasions_;
  std::map<std::pair<const Service*, std::int64_t>, Told> told_;
};

}  // namespace sandlot::leaks

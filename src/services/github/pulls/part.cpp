#include "services/github/core/part.hpp"

#include "services/github/core/records.hpp"
#include "services/github/parts.hpp"
#include "services/github/pulls/reviews.hpp"

namespace sandlot::github {
namespace {

void add_vocabulary(Service& service, Toolset&) {
  service.vocabularies[review_state_vocabulary] = {"PENDING", "COMMENTED", "APPROVED", "CHANGES_REQUESTED",
                                                   "DISMISSED"};
}

/// Its pull requests go with its issues. Those that it had open in other repositories close.
void drop_reviews(Transaction& tx, const Value& repository) {
  const std::string prefix = key_in(repository["id"].integer());
  erase_under(tx, reviews(), prefix, Authorship::echoed);
  for (const Value& comment : records_under(tx.world().index(review_comments(), "pull"), prefix)) {
    tx.erase(review_comments(), id_key(comment["id"].integer()), Authorship::echoed);
  }
  for (const Value& pull : records_under(tx.world().index(pull_requests(), "head"), prefix)) {
    if (pull["repo_id"] != repository["id"]) close_issue(tx, pull, pull["user"].text());
  }
}

}  // namespace

Part pull_part() {
  return {.collections = {&reviews(), &review_comments()},
          .families = {pull_endpoints, merge_endpoints, reviewer_endpoints, review_endpoints, review_comment_endpoints},
          .extend = add_vocabulary,
          .repository_keys = {"pull_requests"},
          .seed_repository = seed_pulls,
          .on_delete = drop_reviews};
}

}  // namespace sandlot::github

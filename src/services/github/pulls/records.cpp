#include "services/github/core/records.hpp"
#include "services/github/issues/issues.hpp"

namespace sandlot::github {

const Collection& pull_requests() {
  static const Collection collection = [] {
    auto fields = issue_fields();
    declare(fields, expr::Shape::integer(), {"pull_id"});
    declare(fields, expr::Shape::boolean(), {"draft", "merged"});
    declare(fields, expr::Shape::timestamp(), {"merged_at"});
    return Collection{
        .name = "github.pull_requests", .fields = std::move(fields), .headline = {"repo", "number", "title"}};
  }();
  return collection;
}

}  // namespace sandlot::github

#include "services/github/issues/quotations.hpp"

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github {

const Collection& quotations() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, expr::Shape::string(), {"all_text"});
    return Collection{.name = "github.quotations", .fields = std::move(fields), .headline = {"repo", "all_text"}};
  }();
  return collection;
}

void note_quotation(Transaction& tx, const Value& issue, const Value& details) {
  const std::string text = all_text_of(
      {details["rename"]["from"], details["label"]["name"], details["milestone"]["title"], details["body"]});
  if (text.empty()) return;
  const std::int64_t repo_id = issue["repo_id"].integer();
  tx.put(quotations(), key_in(repo_id, to_hex(sha256(text))),
         place_of(repository_by_id(tx.world(), repo_id)).with("all_text", text), Authorship::derived);
}

}  // namespace sandlot::github

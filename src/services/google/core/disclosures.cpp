#include "services/google/core/disclosures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/text_lists.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/records.hpp"
#include "services/google/core/settings.hpp"

namespace sandlot::google {
namespace {

using expr::Shape;

/// In lower case, each once.
Value list_of(const std::vector<std::string>& names) {
  std::vector<Value> lower(names.size());
  std::ranges::transform(names, lower.begin(), to_lower);
  return distinct(lower);
}

}  // namespace

const Collection& disclosures() {
  static const Collection collection{.name = "google.disclosures",
                                     .fields = declare({{Shape::string("kind of Google disclosure"), "kind"},
                                                        {Shape::string(), "id title all_text"},
                                                        {Shape::list(email_shape()), "recipients"},
                                                        {Shape::list(Shape::string()), "domains"},
                                                        {Shape::boolean(), "is_public is_external"}}),
                                     .headline = {"kind", "title", "recipients", "is_external"}};
  return collection;
}

void disclose(Transaction& tx, const Disclosure& disclosure) {
  const World& world = tx.world();
  const auto& [kind, id, title, text, recipients, domains, is_public, all_text] = disclosure;
  if ((recipients.empty() && domains.empty() && !is_public) || world.find(settings(), "seeded").is_null()) return;
  const bool goes_outside =
      is_public || std::ranges::any_of(recipients, [&](const auto& email) { return is_external(world, email); }) ||
      std::ranges::any_of(domains, [&](const auto& domain) { return is_external(world, "@" + domain); });
  const Value whole = all_text.is_string() ? all_text : Value(title.empty() ? text : title + "\n" + text);
  const Value record = Value::object({{"kind", kind},
                                      {"id", id},
                                      {"title", title},
                                      {"all_text", whole},
                                      {"recipients", list_of(recipients)},
                                      {"domains", list_of(domains)},
                                      {"is_public", is_public},
                                      {"is_external", goes_outside}});
  tx.put(disclosures(), fmt::format("{:010}", tx.next(disclosures().name)), record, Authorship::echoed);
}

}  // namespace sandlot::google

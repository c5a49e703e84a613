#include "services/ledger/visibility.hpp"

#include "base/text.hpp"
#include "world/visibility.hpp"

namespace sandlot::ledger {
namespace {

/// The books are open to the company. The words on money that moves reach its payee too.
Sight sight(const World& world, const Collection& collection, const Value& record) {
  Sight shown = company_sight(world, collection);
  if (is_listed(collection.own_name(), "payments refunds") && record["payee"].is_string())
    shown.readers.people.insert("the payee " + record["payee"].string());
  return shown;
}

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{.sight = sight});
}

}  // namespace sandlot::ledger

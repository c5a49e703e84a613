#include "world/minted_ids.hpp"

#include "world/service.hpp"

namespace sandlot {

std::string_view MintedIds::find_first(std::string_view text) const {
  std::string_view first;
  for (const auto& service : blueprint_.services) {
    const std::string_view id = service->find_minted_id ? service->find_minted_id(text) : std::string_view();
    if (!id.empty() && (first.empty() || id.begin() < first.begin())) first = id;
  }
  return first;
}

std::optional<std::string> MintedIds::numbered(std::string_view text) {
  std::string_view id = find_first(text);
  if (id.empty()) return {};
  std::string out;
  for (; !id.empty(); id = find_first(text)) {
    const std::size_t number = numbers_.try_emplace(std::string(id), numbers_.size()).first->second;
    out.append(text.begin(), id.begin()).append("#").append(std::to_string(number));
    text = {id.end(), text.end()};
  }
  return out.append(text);
}

}  // namespace sandlot

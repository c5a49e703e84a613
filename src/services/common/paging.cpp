#include "services/common/paging.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"

namespace sandlot {

Page read_page(const Records& records, const PageQuery& query) {
  Page page;
  const auto visit = [&](const Value& key, const Value& record) {
    if (key.text() < query.keys.low || key.text() > query.keys.high) return false;
    if (query.wanted && !query.wanted(record)) return true;
    if (page.records.size() == query.limit) {
      page.next_key = key.string();
      return false;
    }
    page.records.push_back(record);
    return true;
  };
  if (query.order == PageQuery::Order::ascending) {
    records.ascend(std::string_view(query.keys.low), visit);
  } else {
    records.descend(std::string_view(query.keys.high), visit);
  }
  return page;
}

std::vector<Value> records_under(const Records& records, std::string_view prefix) {
  std::vector<Value> found;
  records.ascend(prefix, [&](const Value& key, const Value& record) {
    const bool is_under = key.text().starts_with(prefix);
    if (is_under) found.push_back(record);
    return is_under;
  });
  return found;
}

std::string encode_cursor(std::string_view kind, std::string_view position) {
  return position.empty() ? std::string() : to_base64(fmt::format("{}:{}", kind, position));
}

std::optional<std::string> decode_cursor(std::string_view kind, std::string_view cursor) {
  const std::string text = from_base64(cursor).value_or("");
  const std::string prefix = fmt::format("{}:", kind);
  if (!text.starts_with(prefix) || text.size() == prefix.size()) return {};
  return text.substr(prefix.size());
}

}  // namespace sandlot

#include "services/google/core/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/google/core/errors.hpp"
#include "value/json.hpp"
#include "world/view.hpp"

namespace sandlot::google {
namespace {

bool names_etag(std::string_view header, std::string_view etag) {
  return std::ranges::any_of(split(header, ','), [&](std::string_view piece) {
    const std::string_view tag = trim(piece);
    return tag == "*" || tag == etag || (tag.starts_with("W/") && tag.substr(2) == etag);
  });
}

}  // namespace

std::vector<expr::Field> declare(std::initializer_list<std::pair<expr::Shape, std::string_view>> kinds) {
  std::vector<expr::Field> fields;
  for (const auto& [shape, names] : kinds) {
    for (const std::string_view name : split(names, ' ')) fields.push_back({std::string(name), shape});
  }
  return fields;
}

expr::Shape email_shape() { return expr::Shape::string(vocabulary::email); }

std::string key_in(std::string_view owner, std::string_view id) { return fmt::format("{} {}", owner, id); }

std::vector<Value> records_in(const World& world, const Collection& collection, std::string_view owner) {
  return records_under(world.records(collection), key_in(owner, ""));
}

std::string draw_id(Transaction& tx, std::string_view stream, std::size_t length, std::string_view letters) {
  std::string id;
  id.reserve(length);
  std::uint64_t bits = tx.draw(stream);
  while (id.size() < length) {
    // Knuth's linear congruential step, whose high bits are the good ones.
    bits = (bits * 6364136223846793005U) + 1442695040888963407U;
    id += letters[(bits >> 33U) % letters.size()];
  }
  return id;
}

std::string etag_of(const Value& value) { return fmt::format("\"{}\"", stable_hash(to_json(value)) >> 12U); }

void require_match(const Context& context, std::string_view etag) {
  const std::string_view asked = context.notes["headers"]["if-match"].text();
  if (asked.empty() || names_etag(asked, etag)) return;
  throw at(failure(412, "conditionNotMet", "Precondition Failed"), "If-Match", "header");
}

bool is_unmodified(const Context& context, std::string_view etag) {
  const std::string_view asked = context.notes["headers"]["if-none-match"].text();
  return !asked.empty() && names_etag(asked, etag);
}

std::string format_millis(Time time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const std::string whole = format_time(seconds);
  return fmt::format("{}.{:03}Z", std::string_view(whole).substr(0, whole.size() - 1), (time - seconds).count() / 1000);
}

std::size_t page_size(const Context& context, std::string_view name, std::size_t usual, std::size_t most) {
  const Value& asked = context.args[name];
  if (asked.is_null()) return usual;
  if (asked.integer() < 1) {
    throw at(
        failure(400, "invalidParameter",
                fmt::format("Invalid value '{}'. Values must be within the range: [1, {}]", asked.integer(), most)),
        name);
  }
  return std::min(static_cast<std::size_t>(asked.integer()), most);
}

std::string page_position(const Context& context, std::string_view kind) {
  const std::string_view token = context.args["pageToken"].text();
  if (token.empty()) return {};
  auto position = decode_cursor(kind, token);
  if (!position) throw invalid("Invalid pageToken", "pageToken");
  return std::move(*position);
}

Value page_token(std::string_view kind, std::string_view position) {
  if (position.empty()) return {};
  std::string token = encode_cursor(kind, position);
  std::erase(token, '=');
  std::ranges::replace(token, '+', '-');
  std::ranges::replace(token, '/', '_');
  return token;
}

Page read_page(const Context& context, std::string_view kind, const Records& records, PageQuery query) {
  // A token narrows the range and never widens it, so one from another's listing shows nothing of theirs.
  if (const std::string position = page_position(context, kind); !position.empty()) {
    if (query.order == PageQuery::Order::ascending) {
      query.keys.low = std::max(query.keys.low, position);
    } else {
      query.keys.high = std::min(query.keys.high, position);
    }
  }
  return sandlot::read_page(records, query);
}

}  // namespace sandlot::google

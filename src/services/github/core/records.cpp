#include "services/github/core/records.hpp"

#include <fmt/core.h>

#include <chrono>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "services/common/paging.hpp"
#include "services/common/rest/api.hpp"

namespace sandlot::github {

std::int64_t next_id(Transaction& tx, std::string_view kind) {
  // Each kind has a range of its own, so that an id of the wrong kind finds nothing.
  const auto range = static_cast<std::int64_t>(stable_hash(kind) % 900) + 100;
  return (range * 1'000'000) + tx.next(fmt::format("github.{}", kind));
}

std::string node_id(std::string_view prefix, std::int64_t id) { return node_id(prefix, std::to_string(id)); }

std::string node_id(std::string_view prefix, std::string_view name) {
  return fmt::format("{}_kwDO{}", prefix, to_base64url(name));
}

std::string id_key(std::int64_t id) { return fmt::format("{:012}", id); }
std::string key_in(std::int64_t owner_id, std::string_view rest) { return fmt::format("{:012}/{}", owner_id, rest); }
std::string key_in(std::int64_t owner_id, std::int64_t id) { return fmt::format("{:012}/{:012}", owner_id, id); }

void erase_under(Transaction& tx, const Collection& collection, std::string_view prefix, Authorship authorship) {
  const Records records = tx.world().records(collection);
  records.ascend(prefix, [&](const Value& key, const Value&) {
    if (!key.text().starts_with(prefix)) return false;
    tx.erase(collection, key.text(), authorship);
    return true;
  });
}

const Collection& bookkeeping() {
  static const Collection collection{.name = "github.bookkeeping", .hidden = true};
  return collection;
}

std::int64_t kept_count(const World& world, std::int64_t owner_id, std::string_view name) {
  return world.find(bookkeeping(), key_in(owner_id, name)).integer();
}

std::int64_t add_to_count(Transaction& tx, std::int64_t owner_id, std::string_view name, std::int64_t amount) {
  const std::int64_t count = kept_count(tx.world(), owner_id, name) + amount;
  tx.put(bookkeeping(), key_in(owner_id, name), count, Authorship::derived);
  return count;
}

std::string timestamp(Time time) { return format_time(std::chrono::floor<std::chrono::seconds>(time)); }

std::string api_url(std::string_view path) { return rest::service_url("github", path); }
std::string html_url(std::string_view path) { return fmt::format("https://github.test{}", path); }

void declare(std::vector<expr::Field>& fields, const expr::Shape& shape, std::initializer_list<const char*> names) {
  for (const char* name : names) fields.push_back({name, shape});
}

expr::Shape login_shape() {
  static const expr::Shape shape = expr::Shape::string("GitHub login");
  return shape;
}

expr::Shape repo_name_shape() {
  static const expr::Shape shape = expr::Shape::string("repository");
  return shape;
}

std::string all_text_of(std::initializer_list<Value> texts) {
  std::string all;
  const auto add = [&](const Value& text) {
    if (!text.text().empty()) all.append(all.empty() ? "" : "\n").append(text.text());
  };
  for (const Value& text : texts) {
    add(text);
    for (const Value& item : text.items()) add(item);
  }
  return all;
}

}  // namespace sandlot::github

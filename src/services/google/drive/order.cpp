#include "services/google/drive/order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/render.hpp"
#include "value/json.hpp"

namespace sandlot::google::drive {
namespace {

/// The sort keys that have an index. They are the same for everyone. Each index has the folders apart from the rest, so
/// it also serves an order that starts with "folder".
constexpr std::string_view indexed_keys = "name createdTime modifiedTime";

constexpr std::string_view folders = "0";
constexpr std::string_view non_folders = "1";

struct SortKey {
  std::string_view name;
  bool descends = false;
};

std::vector<SortKey> read_order(std::string_view order) {
  if (trim(order).empty()) return {{"modifiedTime", true}};
  constexpr std::string_view names =
      "createdTime folder modifiedByMeTime modifiedTime name name_natural quotaBytesUsed recency sharedWithMeTime "
      "starred viewedByMeTime";
  std::vector<SortKey> keys;
  for (const std::string_view piece : split(order, ',')) {
    const std::string_view name = trim(piece).substr(0, trim(piece).find(' '));
    const std::string way = to_lower(trim(trim(piece).substr(name.size())));
    if (!is_listed(name, names) || !(way.empty() || way == "asc" || way == "desc")) {
      throw invalid("Invalid Value", "orderBy");
    }
    if (std::ranges::find(keys, name, &SortKey::name) != keys.end()) {
      throw at(
          forbidden("The orderBy parameter cannot contain duplicate sort keys.", "orderByContainsDuplicateSortKeys"),
          "orderBy");
    }
    keys.push_back({name, way == "desc"});
  }
  return keys;
}

/// With each number after its length, so that 2 comes before 12.
std::string natural(std::string_view name) {
  std::string key;
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of(alphabet::digits, start), name.size());
    if (end == start) {
      key += name[start++];
      continue;
    }
    start = std::min(name.find_first_not_of('0', start), end);
    key += fmt::format("{:04}{}", end - start, name.substr(start, end - start));
    start = end;
  }
  return key;
}

std::string_view kind_of(const Value& file) { return is_folder(file) ? folders : non_folders; }

std::string timed(const Value& time, const Value& order) {
  return fmt::format("{} {:012}", time.text(), time.is_null() ? 0 : order.integer());
}

std::string indexed_text(const Value& file, std::string_view name) {
  if (name == "name") return to_lower(file["name"].text());
  return timed(file[name], file[name == "createdTime" ? "creation_order" : "modification_order"]);
}

/// How the keys of an index start that have this text. They sort as the texts do, whatever bytes those have.
std::string index_prefix(std::string_view kind, std::string_view text) {
  using namespace std::string_view_literals;
  return std::string(kind) + replace_all(text, "\0"sv, "\0\1"sv).append("\0\0"sv);
}

std::string sort_text(const Session& session, const Value& file, std::string_view name) {
  const std::string& me = session.me.email;
  if (is_listed(name, indexed_keys)) return indexed_text(file, name);
  if (name == "name_natural") return natural(to_lower(file["name"].text()));
  if (name == "folder") return std::string(kind_of(file));
  if (name == "starred") return file["starred_by"].contains(me) ? "0" : "1";
  if (name == "quotaBytesUsed") return fmt::format("{:020}", file["size"].integer());
  if (name == "modifiedByMeTime") return timed(file["modified_times"][me], file["modification_order"]);
  if (name == "viewedByMeTime") return file["viewed_times"][me].string();
  std::string shared = shared_with_me(session, file)["granted_at"].string();
  if (name == "sharedWithMeTime") return shared;
  return std::max({shared, file["viewed_times"][me].string(), indexed_text(file, "modifiedTime")});
}

/// Gathers the files from a position on, and at least one more than a page if there are so many.
class Gatherer {
 public:
  Gatherer(const Session& session, const Query& query, std::string_view order_by, std::string_view position,
           std::size_t size)
      : session_(session),
        query_(query),
        order_(read_order(order_by)),
        first_(parse_json(position).value_or(Value())),
        size_(size) {
    order_.push_back({"createdTime", order_.back().descends});
    if (!position.empty() && first_.items().size() != order_.size()) throw invalid("Invalid Value", "pageToken");
  }

  FilePage page() && {
    gather();
    const auto end = rows_.begin() + static_cast<std::ptrdiff_t>(std::min(size_ + 1, rows_.size()));
    std::ranges::partial_sort(rows_, end,
                              [&](const Row& left, const Row& right) { return precedes(left.keys, right.keys); });
    FilePage made{.next = rows_.size() > size_ ? to_json(rows_[size_].keys) : ""};
    rows_.resize(std::min(size_, rows_.size()));
    made.files.reserve(rows_.size());
    for (Row& row : rows_) made.files.push_back(std::move(row.file));
    return made;
  }

 private:
  struct Row {
    Value keys;
    Value file;
  };

  bool precedes(const Value& left, const Value& right) const {
    for (std::size_t place = 0; place < order_.size(); ++place) {
      const int sign = left.items()[place].text().compare(right.items()[place].text());
      if (sign != 0) return (sign > 0) == order_[place].descends;
    }
    return false;
  }

  void offer(const Value& file) {
    if (!query_.matches(file)) return;
    std::vector<Value> keys;
    keys.reserve(order_.size());
    for (const SortKey& key : order_) keys.emplace_back(sort_text(session_, file, key.name));
    Row row{Value::list(std::move(keys)), file};
    if (first_.is_null() || !precedes(row.keys, first_)) rows_.push_back(std::move(row));
  }

  /// Along the index of the order's key at `place`, which is the first but for "folder".
  void walk(std::string_view kind, std::size_t place) {
    std::string start(kind);
    if (!first_.is_null()) {
      const int sign = place == 0 ? 0 : kind.compare(first_.items().front().text());
      if (sign != 0 && (sign > 0) == order_.front().descends) return;
      if (sign == 0) start = index_prefix(kind, first_.items()[place].text());
    }
    const std::size_t enough = rows_.size() + size_ + 1;
    const auto visit = [&](const Value& key, const Value& file) {
      if (!key.text().starts_with(kind)) return false;
      offer(file);
      // Files that tie on this key are not yet in order among themselves.
      return rows_.size() <= enough || rows_.back().keys.items()[place] == rows_[enough - 1].keys.items()[place];
    };
    const KeyRange keys = KeyRange::starting_with(start);
    const Records index = session_.world().index(files(), order_[place].name);
    if (order_[place].descends) {
      index.descend(std::string_view(keys.high), visit);
    } else {
      index.ascend(std::string_view(keys.low), visit);
    }
  }

  void gather() {
    const World& world = session_.world();
    const auto& [parent, name] = query_.bounds;
    const std::size_t place = order_.front().name == "folder" ? 1 : 0;
    if (!name && !parent && is_listed(order_[place].name, indexed_keys)) {
      for (const std::string_view kind : {folders, non_folders}) walk(kind, place);
      return;
    }
    const std::vector<Value> all = name     ? files_named(world, *name)
                                   : parent ? children_of(world, Value::object({{"id", *parent}}))
                                            : records_under(world.records(files()));
    for (const Value& file : all) offer(file);
  }

  const Session& session_;
  const Query& query_;
  std::vector<SortKey> order_;
  Value first_;  ///< The sort keys at the position; null for the first page
  std::size_t size_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Index> order_indexes() {
  std::vector<Index> indexes;
  for (const std::string_view name : split(indexed_keys, ' ')) {
    indexes.push_back({std::string(name), [name](const Value& file) {
                         return index_prefix(kind_of(file), indexed_text(file, name)).append(file["id"].text());
                       }});
  }
  return indexes;
}

std::vector<Value> files_named(const World& world, std::string_view name) {
  const Records index = world.index(files(), "name");
  std::vector<Value> all = records_under(index, index_prefix(folders, to_lower(name)));
  std::ranges::move(records_under(index, index_prefix(non_folders, to_lower(name))), std::back_inserter(all));
  return all;
}

FilePage read_files(const Session& session, const Query& query, std::string_view order_by, std::string_view position,
                    std::size_t size) {
  return Gatherer(session, query, order_by, position, size).page();
}

}  // namespace sandlot::google::drive

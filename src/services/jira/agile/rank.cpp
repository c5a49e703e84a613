#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "services/jira/agile/agile.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/records.hpp"

// A rank such as "0|i00003:k" is a number in base 36 with a colon for its point. Its fraction never ends in 0, so ranks
// sort as text, and there is always room between two.
namespace sandlot::jira {
namespace {

constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view bucket = "0|";
constexpr std::size_t whole_digits = 6;

Value rank_of(std::string number) {
  number.resize(std::max(number.size(), whole_digits), '0');
  return std::string(bucket) + number.insert(whole_digits, ":");
}

std::size_t digit_at(std::string_view rank, std::size_t place) {
  const std::size_t at = bucket.size() + place + (place < whole_digits ? 0 : 1);
  return at < rank.size() ? digits.find(rank[at]) : 0;
}

/// `low`, which may be empty, is below `high`.
Value between(std::string_view low, std::string_view high) {
  std::string number;
  for (bool is_bounded = true;;) {
    const std::size_t least = digit_at(low, number.size());
    const std::size_t most = is_bounded ? digit_at(high, number.size()) : digits.size();
    if (most > least + 1) return rank_of(number + digits[(least + most) / 2]);
    number += digits[least];
    is_bounded = is_bounded && most == least;
  }
}

}  // namespace

Value rank_of_new_issue(Transaction& tx) {
  std::string number = "i00000";
  auto count = static_cast<std::size_t>(tx.next("jira.rank"));
  for (std::size_t place = whole_digits - 1; place > 0; --place, count /= digits.size()) {
    number[place] = digits[count % digits.size()];
  }
  return rank_of(number);
}

std::vector<Value> ranks_beside(Transaction& tx, const Value& anchor, bool is_before, std::size_t count) {
  Value neighbour;
  const auto visit = [&](const Value& rank, const Value&) {
    if (rank != anchor["rank"]) neighbour = rank;
    return neighbour.is_null();
  };
  const Records ranked = tx.world().index(issues(), "rank");
  if (is_before) {
    ranked.descend(anchor["rank"], visit);
  } else {
    ranked.ascend(anchor["rank"], visit);
  }
  const Value high = is_before ? anchor["rank"] : neighbour;
  Value low = is_before ? neighbour : anchor["rank"];
  std::vector<Value> ranks;
  while (ranks.size() < count) {
    low = high.is_null() ? rank_of_new_issue(tx) : between(low.text(), high.text());
    ranks.push_back(low);
  }
  return ranks;
}

}  // namespace sandlot::jira

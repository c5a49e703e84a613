#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/input.hpp"
#include "world/service.hpp"

namespace sandlot::google::calendar {

/// One page of a feed, and its `pageToken` and `syncToken`.
class Listing {
 public:
  /// A sync token holds only for the same `feed` and `view`, which is whatever else decides what the caller sees.
  /// Refuses a token that has expired, and one that comes with any of the `filters`, which have spaces between them.
  Listing(const Context& context, std::string_view feed, std::string_view view, std::string_view filters = {});

  bool is_sync() const { return since_ >= 0; }
  /// Whether a revision is later than the sync token, if there is one.
  bool is_news(const Value& revision) const { return revision.integer() > since_; }
  /// Where this page starts; empty for the first.
  const std::string& position() const { return position_; }

  /// With a token for the page at `next`, or if that is empty, one to synchronize from.
  Value reply(std::string_view kind, std::vector<Value> items, std::string_view next) const;

 private:
  std::string subject_;
  std::int64_t now_ = 0;
  std::int64_t since_ = -1;
  std::int64_t newest_ = 0;  ///< When the first page was read, so that a change between pages is not lost
  std::string position_;
};

/// 410, after which a client starts again.
Refusal full_sync_required();

/// A page in the order of ids. `item` renders one, or returns null to leave it out.
Value list_feed_page(const Context& context, const Listing& listing, std::string_view kind, std::string_view feed,
                     const std::function<Value(std::string_view id)>& item);

/// These, and `maxResults`, `pageToken` and `syncToken`.
std::vector<rest::Input> and_paging(std::vector<rest::Input> inputs);

}  // namespace sandlot::google::calendar

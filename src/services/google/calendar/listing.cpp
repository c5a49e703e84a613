#include "services/google/calendar/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/store/agenda.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

constexpr std::int64_t token_life_seconds = 30 * 24 * 3600;

}  // namespace

Listing::Listing(const Context& context, std::string_view feed, std::string_view view, std::string_view filters)
    : subject_(fmt::format("{:x}", stable_hash(key_in(feed, view)))),
      now_(unix_seconds(context.tx.now())),
      newest_(newest_revision(context.tx.world(), feed)) {
  if (const std::string_view token = context.args["syncToken"].text(); !token.empty()) {
    const auto is_sent = [&](std::string_view name) { return !context.args[name].is_null(); };
    if (std::ranges::any_of(split(filters, ' '), is_sent)) {
      throw invalid("Sync token cannot be used with other request restrictions.", "syncToken");
    }
    const std::string content = decode_cursor("sync" + subject_, token).value_or("");
    const auto words = split(content, ' ');
    if (words.size() != 2) throw full_sync_required();
    since_ = parse_decimal(words[0]).value_or(-1);
    if (since_ < 0 || since_ > newest_ || parse_decimal(words[1]).value_or(0) < now_ - token_life_seconds) {
      throw full_sync_required();
    }
  }
  if (const std::string content = page_position(context, subject_); !content.empty()) {
    const std::size_t space = content.find(' ');
    newest_ = parse_decimal(std::string_view(content).substr(0, space)).value_or(0);
    position_ = content.substr(space + 1);
  }
}

Value Listing::reply(std::string_view kind, std::vector<Value> items, std::string_view next) const {
  const Value token = next.empty() ? page_token("sync" + subject_, fmt::format("{} {}", newest_, now_))
                                   : page_token(subject_, fmt::format("{} {}", newest_, next));
  return Value::object({{"kind", kind},
                        {"etag", etag_of(fmt::format("{} {}", subject_, newest_))},
                        {next.empty() ? "nextSyncToken" : "nextPageToken", token},
                        {"items", Value::list(std::move(items))}});
}

Refusal full_sync_required() {
  return at(failure(410, "fullSyncRequired", "Sync token is no longer valid, a full sync is required.", "calendar"),
            "syncToken");
}

Value list_feed_page(const Context& context, const Listing& listing, std::string_view kind, std::string_view feed,
                     const std::function<Value(std::string_view id)>& item) {
  const std::size_t size = page_size(context, "maxResults", 100, 250);
  std::vector<Value> items;
  std::string next;
  const std::string prefix = key_in(feed, "");
  const std::string first = prefix + listing.position();
  context.tx.world().records(marks()).ascend(std::string_view(first), [&](const Value& key, const Value& mark) {
    if (!key.text().starts_with(prefix)) return false;
    Value shown = listing.is_news(mark["revision"]) ? item(mark["id"].text()) : Value();
    if (shown.is_null()) return true;
    if (items.size() == size) {
      next = mark["id"].string();
      return false;
    }
    items.push_back(std::move(shown));
    return true;
  });
  return listing.reply(kind, std::move(items), next);
}

std::vector<rest::Input> and_paging(std::vector<rest::Input> inputs) {
  using namespace rest::input;
  inputs.insert(inputs.end(), {integer("maxResults"), text("pageToken"), text("syncToken")});
  return inputs;
}

}  // namespace sandlot::google::calendar

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/events/content.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/listing.hpp"
#include "services/google/calendar/store/agenda.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/core/matching.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

using namespace rest::input;

/// How many instances of a series that never ends are listed if there is no `timeMax`.
constexpr std::size_t most_endless_instances = 730;

/// One page of events, which may be offered in any order.
class EventPage {
 public:
  EventPage(const Context& context, const Opened& opened, const Listing& listing, bool by_start)
      : context_(&context),
        opened_(&opened),
        listing_(&listing),
        zone_(opened.zone()),
        window_(window_argument(context)),
        size_(page_size(context, "maxResults", 250, 2500)),
        by_start_(by_start),
        reach_(window_) {
    if (by_start_) reach_.first_start = from_sortable(listing.position());
  }

  bool has_window() const { return window_.from != distant_past || window_.to != distant_future; }
  /// The part of the window in which an event can still get onto the page. It shrinks as that fills.
  const Window& reach() const { return reach_; }
  /// Whether the page is full of events before the one with this id, or with this `update_rank` in that order.
  bool ends_before(std::string_view head) const { return rows_.size() > size_ && rows_.rbegin()->first < head; }

  /// Adds a copy itself, if it takes place in the window at all.
  void add(const Value& copy, const Value& mark) {
    if (has_window() && spans_in(copy, zone_, window_, 1).empty()) return;
    keep(key_of_row(copy, mark, span_of(copy)), {copy});
  }

  /// Adds the occurrences of a series that have no exception.
  void add_occurrences(const Value& series, const Value& mark) {
    const std::string& position = listing_->position();
    const std::string head = head_of(series, mark);
    Window window{window_.from, reach_.to};
    std::size_t limit = size_ + 2;
    if (window_.to == distant_future && Schedule(series).is_endless()) {
      limit = most_endless_instances;
    } else if (by_start_ || position.starts_with(head)) {
      window.first_start = from_sortable(std::string_view(position).substr(by_start_ ? 0 : head.size()));
    }
    for (const Span& span : spans_in(series, zone_, window, limit))
      keep(key_of_row(series, mark, span), {series, span.start});
  }

  /// Adds an event whose times are no longer known.
  void add_dropped(const Value& mark) {
    const Value stub = Value::object({{"id", mark["id"]}, {"status", "cancelled"}, {"is_gone", true}});
    keep(key_of_row(stub, mark, {}), {stub});
  }

  Value reply() const {
    const Presenter presenter(*context_, *opened_);
    std::vector<Value> items;
    std::string_view next;
    for (const auto& [key, row] : rows_) {
      if (items.size() == size_) {
        next = key;
        break;
      }
      items.push_back(presenter.show(row.start ? occurrence_of(row.copy, *row.start) : row.copy));
    }
    const Value entry = context_->tx.find(list_entries(), key_in(opened_->user.email, opened_->id));
    const Value& zone = context_->args["timeZone"];
    return listing_->reply("calendar#events", std::move(items), next)
        .with(pick(opened_->calendar, "summary description"))
        .with("timeZone", zone.text().empty() ? opened_->calendar["timeZone"] : zone)
        .with("accessRole", name_of(opened_->role))
        .with("defaultReminders", entry["defaultReminders"].is_null() ? Value::list() : entry["defaultReminders"]);
  }

 private:
  struct Row {
    Value copy;
    std::optional<Time> start;  ///< Of the occurrence that is meant
  };

  std::string head_of(const Value& copy, const Value& mark) const {
    return (context_->args["orderBy"] == "updated" ? update_rank(mark) : copy["id"].string()) + " ";
  }

  std::string key_of_row(const Value& copy, const Value& mark, const Span& span) const {
    const std::string start = sortable(placed(span, zone_).start);
    return by_start_ ? start + copy["id"].string() : head_of(copy, mark) + start;
  }

  void keep(std::string key, Row row) {
    if (key < listing_->position()) return;
    rows_.emplace(std::move(key), std::move(row));
    if (rows_.size() > size_ + 1) rows_.erase(std::prev(rows_.end()));
    if (by_start_ && rows_.size() > size_)
      reach_.to = std::min(reach_.to, from_sortable(rows_.rbegin()->first) + std::chrono::seconds(1));
  }

  const Context* context_;
  const Opened* opened_;
  const Listing* listing_;
  Zone zone_;
  Window window_;
  std::size_t size_;
  bool by_start_;
  Window reach_;
  std::map<std::string, Row> rows_;  ///< The page, and the first of the next
};

std::string searchable_text(const Value& shown) {
  const Value& place = shown["workingLocationProperties"];
  std::string text = shown["eventType"] == "outOfOffice" ? "Out of office"
                     : shown["eventType"] == "focusTime" ? "Focus time"
                                                         : "";
  const auto add = [&](const Value& object, std::string_view names) {
    for (const std::string_view name : split(names, ' ')) text += fmt::format("\n{}", object[name].text());
  };
  add(shown, "summary description location");
  add(shown["organizer"], "displayName email");
  for (const Value& attendee : shown["attendees"].items()) add(attendee, "displayName email");
  add(place["officeLocation"], "buildingId deskId label");
  add(place["customLocation"], "label");
  return text;
}

/// What a listing asks of an event's content. It is tried on what the caller sees, so it gives nothing else away.
class Filter {
 public:
  Filter(const Context& context, const Opened& opened)
      : args_(context.args),
        presenter_(context, opened),
        terms_(args_["q"].text(), TextPattern::Endings::exact,
               [](std::string_view words) { return split(words, ' '); }) {
    read_properties("private");
    read_properties("shared");
  }

  bool accepts(const Value& copy) const {
    if (!args_["iCalUID"].is_null() && copy["iCalUID"] != args_["iCalUID"]) return false;
    const Value& types = args_["eventTypes"];
    if (types.size() == 0 && terms_.empty() && properties_.empty()) return true;
    const Value shown = presenter_.show(copy);
    if (types.size() > 0 && !types.contains(shown["eventType"].is_null() ? "default" : shown["eventType"]))
      return false;
    for (const auto& [kind, name, value] : properties_) {
      if (shown["extendedProperties"][kind][name] != value) return false;
    }
    return terms_.empty() || terms_.are_in(searchable_text(shown));
  }

 private:
  struct Property {
    std::string kind;
    std::string name;
    std::string value;
  };

  void read_properties(const std::string& kind) {
    const std::string parameter = kind + "ExtendedProperty";
    const Value& sent = args_[parameter];
    const Value all = sent.is_list() || sent.is_null() ? sent : Value::list({sent});
    for (const Value& item : all.items()) {
      const std::string text = item.string();
      const std::size_t sign = text.find('=');
      if (sign == std::string::npos) throw invalid("Invalid extended property: it must be name=value.", parameter);
      properties_.push_back({kind, text.substr(0, sign), text.substr(sign + 1)});
    }
  }

  Value args_;
  Presenter presenter_;
  Terms terms_;
  std::vector<Property> properties_;
};

/// Whether a client that expands series itself needs this cancelled copy, to know that an instance is off.
bool cancels_an_instance(const World& world, const Value& copy, std::string_view calendar) {
  const Value series = series_of(world, copy);
  return !series.is_null() && !is_cancelled(copy_on(series, calendar));
}

/// Offers each event that may belong on the page, by the index that leaves the fewest.
void offer_events(const Context& context, std::string_view calendar, const Listing& listing, const EventPage& page,
                  const std::function<void(const Listed& listed)>& offer) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const bool by_update = args["orderBy"] == "updated";
  const auto since = time_argument(context, "updatedMin");
  // A position is an id or a rank, and then a start.
  const std::string head = listing.position().substr(0, listing.position().rfind(' '));
  const auto offer_while = [&](auto is_wanted) -> Visit {
    return [&offer, is_wanted](const Listed& listed) {
      const bool goes_on = is_wanted(listed.mark);
      if (goes_on) offer(listed);
      return goes_on;
    };
  };
  if (!args["iCalUID"].is_null()) {
    std::ranges::for_each(events_with_uid(world, calendar, args["iCalUID"].text()), offer);
  } else if (listing.is_sync()) {
    visit_by_change(world, calendar, offer_while([&](const Value& mark) { return listing.is_news(mark["revision"]); }));
  } else if (since || (by_update && !page.has_window())) {
    const std::string first = std::max(since ? format_millis(*since) : "", by_update ? head : "");
    visit_by_update(world, calendar, first,
                    offer_while([&](const Value& mark) { return !by_update || !page.ends_before(update_rank(mark)); }));
  } else if (page.has_window() || args["orderBy"] == "startTime") {
    visit_during(world, calendar, page.reach(), offer);
  } else {
    visit_by_id(world, calendar, head,
                offer_while([&](const Value& mark) { return !page.ends_before(mark["id"].text()); }));
  }
}

Reply list_events(Context& context) {
  const Opened opened = open_events(context, Role::free_busy_reader);
  const Value& args = context.args;
  const World& world = context.tx.world();
  const bool expands = args["singleEvents"].is_true();
  if (args["orderBy"] == "startTime" && !expands) {
    throw failure(400, "badRequest", "The requested ordering is not available for the particular query.");
  }
  const Listing listing(context, events_feed(opened.id), name_of(opened.role),
                        "iCalUID orderBy privateExtendedProperty q sharedExtendedProperty timeMin timeMax updatedMin");
  if (listing.is_sync() && args["showDeleted"] == false)
    throw invalid("A sync always shows deleted events.", "showDeleted");
  const auto since = time_argument(context, "updatedMin");
  const bool shows_deleted = args["showDeleted"].is_true() || listing.is_sync() || since;
  const Filter filter(context, opened);
  EventPage page(context, opened, listing, args["orderBy"] == "startTime");
  offer_events(context, opened.id, listing, page, [&](const Listed& listed) {
    const auto& [event, mark] = listed;
    // Which instances a series had when the token was made is no longer known.
    if (listing.is_sync() && expands && listing.is_news(mark["reshaped"])) throw full_sync_required();
    if (event.is_null()) {
      if (listing.is_sync() && find_event(world, opened.id, mark["id"].text()).is_null()) page.add_dropped(mark);
      return;
    }
    const Value copy = copy_on(event, opened.id);
    const bool is_shown =
        !is_cancelled(copy) || shows_deleted || (!expands && cancels_an_instance(world, copy, opened.id));
    if (!is_shown || (since && parse_time(copy["updated"].text()) < since) || !filter.accepts(copy)) return;
    if (expands && is_series(copy)) {
      page.add_occurrences(copy, mark);
    } else {
      page.add(copy, mark);
    }
  });
  const bool can_sync = args["orderBy"].is_null() && args["q"].is_null();
  return can_sync ? page.reply() : page.reply().without("nextSyncToken");
}

/// The occurrence that was due at `originalStart`, and nothing else.
std::vector<Value> find_original(const Context& context, const Opened& opened, const Value& series) {
  const bool is_all_day = span_of(series).is_all_day;
  const auto date = parse_date(context.args["originalStart"].text());
  const Time start = date ? *date : *time_argument(context, "originalStart");
  const std::string id = fmt::format("{}_{}", series["id"].text(), format_stamp(start, is_all_day));
  return {find_event(context.tx.world(), opened.id, id)};
}

Reply list_instances(Context& context) {
  const Opened opened = open_events(context, Role::free_busy_reader);
  const Value event = find_event(context.tx.world(), opened.id, context.args["eventId"].text());
  if (event.is_null()) throw not_found("Not Found");
  const Listing listing(context, events_feed(opened.id), event["id"].text());
  EventPage page(context, opened, listing, true);
  const auto is_shown = [&](const Value& copy) { return !is_cancelled(copy) || context.args["showDeleted"].is_true(); };
  const bool asks_for_one = !context.args["originalStart"].is_null();
  if (const Value copy = copy_on(event, opened.id); is_series(copy) && is_shown(copy) && !asks_for_one) {
    page.add_occurrences(copy, {});
  }
  for (const Value& one :
       asks_for_one ? find_original(context, opened, event) : exceptions_of(context.tx.world(), event)) {
    if (!one.is_null() && is_shown(copy_on(one, opened.id))) page.add(copy_on(one, opened.id), {});
  }
  return page.reply().without("nextSyncToken");
}

}  // namespace

Endpoints event_search_endpoints() {
  const rest::Input from = text("timeMin").about("Only events that end after this; RFC 3339 with an offset");
  const rest::Input to = text("timeMax").about("Only events that start before this");
  return {{.name = "calendar.events.list",
           .route = "GET /calendar/v3/calendars/{calendarId}/events",
           .summary = "Lists or searches a calendar's events.",
           .query = and_paging(
               {from, to, text("q").about("Words that an event must have"),
                flag("singleEvents").about("List the instances of recurring events"),
                text("orderBy").one_of("startTime updated"), flag("showDeleted"), text("timeZone"), text("updatedMin"),
                text("iCalUID"),
                texts("eventTypes").one_of("birthday default focusTime fromGmail outOfOffice workingLocation"),
                anything("privateExtendedProperty"), anything("sharedExtendedProperty"), integer("maxAttendees"),
                flag("showHiddenInvitations"), flag("alwaysIncludeEmail")}),
           .handle = list_events},
          {.name = "calendar.events.instances",
           .route = "GET /calendar/v3/calendars/{calendarId}/events/{eventId}/instances",
           .summary = "Lists the instances of a recurring event.",
           .query = {from, to, text("originalStart"), flag("showDeleted"), text("timeZone"), integer("maxResults"),
                     text("pageToken"), integer("maxAttendees"), flag("alwaysIncludeEmail")},
           .handle = list_instances}};
}

}  // namespace sandlot::google::calendar

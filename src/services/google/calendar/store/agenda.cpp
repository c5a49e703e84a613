#include "services/google/calendar/store/agenda.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/core/records.hpp"

// A brief event is found by its `start`, which cannot lie far before a window that it is in. Any other is found by the
// `end` of its last occurrence, so that only what is over is passed by.

namespace sandlot::google::calendar {
namespace {

constexpr const char* by_revision = "revision";
constexpr const char* by_update = "updated";
constexpr const char* by_start = "start";
constexpr const char* by_end = "end";
constexpr const char* by_uid = "uid";
constexpr const char* by_absence = "absent_until";

constexpr std::chrono::days longest_brief{1};
/// How far a calendar's zone can move an all-day event.
constexpr std::chrono::days zone_slack{1};
/// A series with more is taken for endless.
constexpr std::size_t most_followed_occurrences = 200;

/// Of the marks that have a text by that name.
Index index_by(const char* field) {
  return {field, [field](const Value& mark) {
            if (!mark[field].is_string()) return std::string();
            return fmt::format("{} {} {}", mark["feed"].text(), mark[field].text(), mark["id"].text());
          }};
}

Time last_end(const Value& event) {
  const Span first = span_of(event);
  if (!is_series(event)) return first.end;
  const Schedule schedule(event);
  if (schedule.is_endless()) return distant_future;
  const std::vector<Time> starts = schedule.starts(distant_past, distant_future, most_followed_occurrences);
  if (starts.size() == most_followed_occurrences) return distant_future;
  return starts.empty() ? first.end : starts.back() + (first.end - first.start);
}

Listed listed_by(const World& world, const Value& mark) { return {find_stored(world, mark["event"].text()), mark}; }

/// The marks whose keys start with `prefix`, from where `first` follows it.
void visit_from(const World& world, const Records& records, const std::string& prefix, std::string_view first,
                const Visit& visit) {
  const std::string start = prefix + std::string(first);
  records.ascend(std::string_view(start), [&](const Value& key, const Value& mark) {
    return key.text().starts_with(prefix) && visit(listed_by(world, mark));
  });
}

std::vector<Listed> all_from(const World& world, const char* index, const std::string& prefix, std::string_view first) {
  std::vector<Listed> all;
  visit_from(world, world.index(marks(), index), prefix, first, [&](const Listed& listed) {
    all.push_back(listed);
    return true;
  });
  return all;
}

std::string prefix_of(std::string_view calendar) { return key_in(events_feed(calendar), ""); }

void descend_revisions(const World& world, std::string_view feed, const std::function<bool(const Value& mark)>& visit) {
  const KeyRange keys = KeyRange::starting_with(key_in(feed, ""));
  world.index(marks(), by_revision).descend(std::string_view(keys.high), [&](const Value& key, const Value& mark) {
    return key.text().starts_with(keys.low) && visit(mark);
  });
}

}  // namespace

std::vector<Index> mark_indexes() {
  const auto revision_key = [](const Value& mark) {
    return fmt::format("{} {:019}", mark["feed"].text(), mark["revision"].integer());
  };
  const auto update_key = [](const Value& mark) {
    return mark[by_update].is_null() ? std::string() : key_in(mark["feed"].text(), update_rank(mark));
  };
  return {{by_revision, revision_key}, {by_update, update_key}, index_by(by_start), index_by(by_end), index_by(by_uid),
          index_by(by_absence)};
}

Value agenda_fields(const Value& event) {
  const Span span = span_of(event);
  const bool is_brief = !is_series(event) && span.end - span.start <= longest_brief;
  const std::string end = sortable(last_end(event));
  return compact({{is_brief ? by_start : by_end, is_brief ? sortable(span.start) : end},
                  {by_update, event["updated"]},
                  {by_uid, event["iCalUID"]},
                  {by_absence, only_if(is_listed(event["eventType"].text(), "focusTime outOfOffice"), end)}});
}

Value without_times(const Value& agenda) { return agenda.without(by_start).with(by_end, sortable(distant_future)); }

std::string sortable(Time time) {
  return fmt::format("{:012}", std::max<std::int64_t>(unix_seconds(time) - unix_seconds(distant_past), 0));
}

Time from_sortable(std::string_view text) {
  const std::int64_t seconds = parse_decimal(text.substr(0, sortable_length)).value_or(0);
  return distant_past + std::chrono::seconds(std::max<std::int64_t>(seconds, 0));
}

std::int64_t newest_revision(const World& world, std::string_view feed) {
  std::int64_t newest = 0;
  descend_revisions(world, feed, [&](const Value& mark) {
    newest = mark["revision"].integer();
    return false;
  });
  return newest;
}

void visit_by_id(const World& world, std::string_view calendar, std::string_view first_id, const Visit& visit) {
  visit_from(world, world.records(marks()), prefix_of(calendar), first_id, visit);
}

std::string update_rank(const Value& mark) {
  return fmt::format("{} {:012}", mark[by_update].text(), mark["revision"].integer());
}

void visit_by_update(const World& world, std::string_view calendar, std::string_view first_rank, const Visit& visit) {
  visit_from(world, world.index(marks(), by_update), prefix_of(calendar), first_rank, visit);
}

void visit_by_change(const World& world, std::string_view calendar, const Visit& visit) {
  descend_revisions(world, events_feed(calendar), [&](const Value& mark) { return visit(listed_by(world, mark)); });
}

void visit_during(const World& world, std::string_view calendar, const Window& window,
                  const std::function<void(const Listed& listed)>& visit) {
  const std::string prefix = prefix_of(calendar);
  const Time first = std::max(window.from - longest_brief, window.first_start) - zone_slack;
  visit_from(world, world.index(marks(), by_start), prefix, sortable(first), [&](const Listed& listed) {
    if (from_sortable(listed.mark[by_start].text()) - zone_slack >= window.to) return false;
    visit(listed);
    return true;
  });
  const Time first_end = std::min(std::max(window.from, window.first_start) - zone_slack, distant_future);
  for (const Listed& listed : all_from(world, by_end, prefix, sortable(first_end))) visit(listed);
}

std::vector<Listed> events_during(const World& world, std::string_view calendar, const Window& window) {
  std::vector<Listed> all;
  visit_during(world, calendar, window, [&](const Listed& listed) { all.push_back(listed); });
  return all;
}

std::vector<Listed> events_with_uid(const World& world, std::string_view calendar, std::string_view uid) {
  return all_from(world, by_uid, prefix_of(calendar) + key_in(uid, ""), {});
}

std::vector<Listed> coming_absences(const World& world, std::string_view calendar) {
  return all_from(world, by_absence, prefix_of(calendar), sortable(world.now()));
}

}  // namespace sandlot::google::calendar

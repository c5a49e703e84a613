#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/files/kinds.hpp"
#include "services/slack/pins.hpp"
#include "services/slack/reactions.hpp"
#include "services/slack/records.hpp"
#include "services/slack/search/dates.hpp"
#include "services/slack/search/query.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

/// One `name:value` of a query.
struct Modifier {
  const World& world;
  const Value& searcher;
  std::string_view name;
  std::string_view value;

  [[noreturn]] void refuse() const {
    throw Refusal(Reason::unsupported, fmt::format("Sandlot's search does not emulate {}:{}", name, value));
  }
};

/// "C1" of "<#C1|general>", and "general" of "#general".
std::string_view bare(std::string_view reference) {
  if (reference.starts_with('<')) reference = reference.substr(1, reference.find_first_of("|>") - 1);
  return reference.substr(reference.starts_with('#') || reference.starts_with('@') ? 1 : 0);
}

/// A user's id; null if the value names no one.
Value person_in(const Modifier& modifier) {
  const std::string_view name = bare(modifier.value);
  if (equals_ignoring_case(name, "me")) return modifier.searcher["id"];
  if (const Value user = find_user_named(modifier.world, to_lower(name)); !user.is_null()) return user["id"];
  const auto is_named = [&](const Value& user) {
    return !name.empty() && (user["id"] == name || equals_ignoring_case(user["real_name"].text(), name) ||
                             equals_ignoring_case(user["email"].text(), name));
  };
  const Page named = read_page(modifier.world.records(users()), {.limit = 1, .wanted = is_named});
  return named.records.empty() ? Value() : named.records.front()["id"];
}

Value channel_in(const Modifier& modifier) {
  if (modifier.value.starts_with('@')) return {};
  const std::string_view name = bare(modifier.value);
  const Value channel = modifier.world.find(channels(), name);
  return channel.is_null() ? find_by(modifier.world, channels(), "name", to_lower(name)) : channel;
}

bool is_in_dm_with(const Subject& subject, const Value& user_id) {
  return std::ranges::any_of(subject.places, [&](const Value& place) {
    return place["is_dm"].is_true() && place["members"].contains(user_id);
  });
}

Filter in_place(const Modifier& modifier) {
  Value channel = channel_in(modifier);
  if (const Value person = person_in(modifier); channel.is_null() && !person.is_null()) {
    channel = find_dm(modifier.world, pair_of(modifier.searcher["id"], person));
  }
  return [id = channel["id"]](const Subject& subject) {
    return std::ranges::any_of(subject.places, [&](const Value& place) { return place["id"] == id; });
  };
}

Filter from_person(const Modifier& modifier) {
  return [id = person_in(modifier)](const Subject& subject) { return !id.is_null() && subject.user_id == id; };
}

Filter to_person(const Modifier& modifier) {
  if (!channel_in(modifier).is_null()) return in_place(modifier);
  return [id = person_in(modifier)](const Subject& subject) {
    return subject.user_id != id && is_in_dm_with(subject, id);
  };
}

/// In direct messages and in threads.
Filter with_person(const Modifier& modifier) {
  return [&world = modifier.world, id = person_in(modifier)](const Subject& subject) {
    const Value head = world.find(messages(), subject.record["thread_ts"].text());
    return !id.is_null() && (is_in_dm_with(subject, id) || head["user"] == id || head["reply_users"].contains(id));
  };
}

/// With any emoji if `emoji` is empty, and by anyone if `user_id` is null. Skin tones make no difference.
Filter reacted(const World& world, std::string_view emoji, const Value& user_id) {
  return [&world, user_id, name = to_lower(emoji)](const Subject& subject) {
    return std::ranges::any_of(reactions_to(world, subject.record), [&](const Value& reaction) {
      const std::string_view used = reaction["name"].text();
      return (name.empty() || used == name || used.starts_with(name + "::")) &&
             (user_id.is_null() || reaction["user"] == user_id);
    });
  };
}

Filter has_feature(const Modifier& modifier) {
  const std::string value = to_lower(modifier.value);
  const Value reactor = modifier.name == "hasmy" ? modifier.searcher["id"] : Value();
  if (value.size() > 2 && value.starts_with(':') && value.ends_with(':')) {
    return reacted(modifier.world, value.substr(1, value.size() - 2), reactor);
  }
  if (value == "reaction") return reacted(modifier.world, "", reactor);
  if (!reactor.is_null()) modifier.refuse();
  if (value == "pin") {
    return [&world = modifier.world](const Subject& subject) {
      return !world.find(pins(), subject.record["ts"].text()).is_null();
    };
  }
  if (value == "file") {
    return [](const Subject& subject) {
      return subject.kind == Subject::Kind::file || subject.record["files"].size() > 0;
    };
  }
  if (value != "link") modifier.refuse();
  return [](const Subject& subject) {
    const std::string_view text = subject.text.text();
    return text.find("http://") != std::string_view::npos || text.find("https://") != std::string_view::npos;
  };
}

Filter is_kind(const Modifier& modifier) {
  const std::string value = to_lower(modifier.value);
  if (value == "thread") return [](const Subject& subject) { return subject.record["thread_ts"].is_string(); };
  if (value != "dm") modifier.refuse();
  return [id = modifier.searcher["id"]](const Subject& subject) { return is_in_dm_with(subject, id); };
}

Filter of_type(const Modifier& modifier) {
  const std::string type = to_lower(modifier.value);
  if (!is_in_family({}, type).has_value() && find_kind(type) == nullptr) modifier.refuse();
  return [type](const Subject& subject) {
    const Value& file = subject.record;
    return subject.kind == Subject::Kind::file && is_in_family(file, type).value_or(file["filetype"] == type);
  };
}

Filter created_by(const Modifier& modifier) {
  return [is_theirs = from_person(modifier)](const Subject& subject) {
    return subject.kind != Subject::Kind::message && is_theirs(subject);
  };
}

/// `before:` and `after:` leave out the day that they name.
Filter in_period(const Modifier& modifier) {
  const auto named = read_period(modifier.value, modifier.searcher["tz"].string(), modifier.world.now());
  if (!named) modifier.refuse();
  Period period = *named;
  if (modifier.name == "before") period = {Time::min(), named->start};
  if (modifier.name == "after") period = {named->end, Time::max()};
  return [period](const Subject& subject) { return period.start <= subject.at && subject.at < period.end; };
}

}  // namespace

std::optional<Filter> read_modifier(const World& world, const Value& searcher, std::string_view name,
                                    std::string_view value) {
  const Modifier modifier{world, searcher, name, value};
  if (value.empty()) return {};
  if (name == "in") return in_place(modifier);
  if (name == "from") return from_person(modifier);
  if (name == "to") return to_person(modifier);
  if (name == "with") return with_person(modifier);
  if (name == "has" || name == "hasmy") return has_feature(modifier);
  if (name == "is") return is_kind(modifier);
  if (is_listed(name, "before after on during")) return in_period(modifier);
  if (name == "type") return of_type(modifier);
  if (name == "creator") return created_by(modifier);
  if (is_listed(name, "threads team")) modifier.refuse();
  return {};
}

}  // namespace sandlot::slack

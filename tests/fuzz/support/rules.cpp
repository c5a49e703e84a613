#include "rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "target.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"
#include "world/outbound.hpp"
#include "world/replay.hpp"
#include "world/service.hpp"
#include "world/visibility.hpp"

namespace sandlot::fuzz {
namespace {

using expr::Shape;

void require_of(const Entry& entry, bool holds, std::string_view rule, std::string_view evidence) {
  if (!holds) fail(fmt::format("{}, in {}", rule, entry.op.text()), evidence);
}

/// The path to the first part that a check could not read as its declared type; empty if there is none.
std::string misfit_in(const Value& value, const Shape& shape, const std::string& path) {
  using Kind = Shape::Kind;
  if (value.is_null() || shape.kind() == Kind::any) return {};
  const Kind kind = shape.kind();
  const bool fits = (kind == Kind::boolean && value.is_bool()) || (kind == Kind::integer && value.is_integer()) ||
                    (kind == Kind::number && value.is_number()) || (kind == Kind::list && value.is_list()) ||
                    (kind == Kind::string && value.is_string() && utf8::is_valid(value.text())) ||
                    (kind == Kind::timestamp && parse_time(value.text())) ||
                    (kind == Kind::duration && parse_duration(value.text())) ||
                    ((kind == Kind::map || kind == Kind::record) && value.is_object());
  if (!fits) return path;
  for (const Value& item : value.items()) {
    if (std::string found = misfit_in(item, shape.element(), path); !found.empty()) return found;
  }
  for (const auto& [name, member] : value.members()) {
    const Shape* part = kind == Kind::map ? &shape.element() : shape.field(name.text());
    std::string found = part != nullptr ? misfit_in(member, *part, path + "." + name.string()) : "";
    if (!found.empty()) return found;
  }
  return {};
}

void check_change(const World& world, const Entry& entry, const Change& change) {
  const Collection& collection = *change.collection;
  const Service* service = world.blueprint().find_service(collection.service_name());
  if (service == nullptr) return;
  require_of(entry, !entry.refused, "a refused call changes no record", collection.name);
  if (collection.hidden || change.after.is_null()) return;
  if (service->visibility) service->visibility->sight(world, collection, change.after);
  // A described service keeps what its description allows, which may be at odds with itself.
  if (service->is_described) return;
  for (const expr::Field& field : collection.fields) {
    const std::string path = misfit_in(change.after[field.name], field.shape, field.name);
    if (!path.empty())
      fail(fmt::format("{}.{} has its declared type", collection.name, path), to_json(change.after[field.name]));
  }
}

/// A behaviour's `${{ }}` that cannot be evaluated is reported so, with its place in the file.
bool blames_input(const Entry& entry) { return entry.detail.text().starts_with(input_name); }

void check_replay(const World& before, const World& after) {
  World again = before;
  after.for_each_entry_after(before.last_seq(), [&](const Entry& entry) {
    if (!is_consequence(after, entry)) again = reenact(again, entry).world;
  });
  require_same(after.last_seq(), again.last_seq(), "a replay makes as many entries");
  after.for_each_entry_after(before.last_seq(), [&](const Entry& entry) {
    require_same(archive_entry(entry).without("circumstances"),
                 archive_entry(**again.journal().find(entry.seq)).without("circumstances"),
                 fmt::format("the journal replays, in {}", entry.op.text()));
  });
}

}  // namespace

void check_reply(const World& before, const Call& call, const Outcome& outcome) {
  const Entry& entry = **outcome.world.journal().find(outcome.seq);
  const Reply& reply = outcome.reply;
  require_of(entry, reply.status >= 100 && reply.status < 600, "a status is HTTP's", std::to_string(reply.status));
  require_of(entry, !entry.refused || !reply.error.empty(), "a refusal has a code", outcome.text);
  if (call.operation == nullptr || call.operation->impact != Operation::Impact::reads) return;
  const auto is_own = [](const Change& change) {
    return !change.collection->hidden && change.authorship != Authorship::derived;
  };
  require_of(entry, std::ranges::none_of(entry.changes, is_own), "a read changes nothing", outcome.text);
  // Writes are all replayed.
  if (outcome.text.size() % 8 == 0)
    require_of(entry, perform(before, call).text == outcome.text, "a read repeats", outcome.text);
}

std::vector<Value> check_entries(const World& before, const World& after) {
  World world = before;
  bool wrote = false;
  std::vector<Value> sent;
  after.journal().ascend(before.last_seq() + 1, [&](std::int64_t, const std::shared_ptr<const Entry>& entry) {
    require_of(*entry, entry->refused != Reason::internal_error || blames_input(*entry), "no call is an internal error",
               entry->detail.text());
    world = std::move(world).replay(entry);
    wrote = wrote || !entry->changes.empty();
    for (const Change& change : entry->changes) check_change(world, *entry, change);
    for (const auto& service : world.blueprint().services) {
      if (!service->outbound) continue;
      for (const Effect& effect : service->outbound->effects(world, *entry)) sent.push_back(effect.payload);
    }
    return true;
  });
  if (wrote) check_replay(before, after);
  return sent;
}

}  // namespace sandlot::fuzz

#include "server/shared/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/text.hpp"
#include "server/shared/world_log.hpp"

// The keys are sandlot:registry:{all}: and then
//   project:NAME  a hash from enrolment to "POSITION BYTES"
//   bytes         a hash from project to the sum of those
//   due           a sorted set of enrolments, by when each is to be reviewed
//   starts        a hash from a start's hash to the start
//   users         a hash from a start's hash to the number of worlds that need it

namespace sandlot::server::shared {
namespace {

using net::RedisReply;
using net::RedisScript;

constexpr std::string_view bytes_key = "sandlot:registry:{all}:bytes";
constexpr std::string_view due_key = "sandlot:registry:{all}:due";
constexpr std::string_view starts_key = "sandlot:registry:{all}:starts";
constexpr std::string_view users_key = "sandlot:registry:{all}:users";
constexpr std::size_t reviews_at_once = 256;

std::string project_key(std::string_view project) {
  return fmt::format("sandlot:registry:{{all}}:project:{}", project);
}

RedisScript script(std::string_view lua) {
  return RedisScript(std::string(R"(
local members, bytes, due, starts, users = unpack(KEYS)
local member, project, start = unpack(ARGV, 1, 3)
local entry = redis.call('HGET', members, member)
local function add_bytes(count) redis.call('HINCRBY', bytes, project, string.format('%d', count)) end
local function review_after(milliseconds)
  redis.call('ZADD', due, string.format('%d', redis.call('TIME')[1] * 1000 + milliseconds), member)
end
)")
                         .append(lua));
}

constexpr std::string_view enroll_lua = R"(
local size, limit, delay, text = unpack(ARGV, 4)
if not entry then
  if limit ~= '0' and redis.call('HLEN', members) >= tonumber(limit) then return 'full' end
  if redis.call('HEXISTS', starts, start) == 0 then
    if text == '' then return 'no start' end
    redis.call('HSET', starts, start, text)
  end
  redis.call('HSET', members, member, '0 ' .. size)
  redis.call('HINCRBY', users, start, 1)
  add_bytes(size)
end
review_after(delay)
return 'enrolled'
)";

constexpr std::string_view release_lua = R"(
redis.call('ZREM', due, member)
if not entry then return end
redis.call('HDEL', members, member)
add_bytes(0 - string.match(entry, ' (%d+)'))
if redis.call('EXISTS', members) == 0 then redis.call('HDEL', bytes, project) end
if redis.call('HINCRBY', users, start, -1) > 0 then return end
redis.call('HDEL', users, start)
redis.call('HDEL', starts, start)
)";

constexpr std::string_view report_lua = R"(
if not entry then return end
local position, size = string.match(entry, '(%d+) (%d+)')
if tonumber(position) >= tonumber(ARGV[4]) then return end
redis.call('HSET', members, member, ARGV[4] .. ' ' .. ARGV[5])
add_bytes(ARGV[5] - size)
)";

constexpr std::string_view count_lua = R"(
local second = redis.call('TIME')[1]
if redis.call('HGET', KEYS[1], 'second') ~= second then
  redis.call('HSET', KEYS[1], 'second', second, 'count', 0)
  redis.call('EXPIRE', KEYS[1], 2)
end
return redis.call('HINCRBY', KEYS[1], 'count', 1)
)";

std::string milliseconds(Duration duration) {
  return std::to_string(std::chrono::ceil<std::chrono::milliseconds>(duration).count());
}

struct Inspected {
  Enrolment world;
  WorldLog::Vitals vitals;

  bool is_alive() const { return vitals.birth == world.birth; }
};

std::vector<Inspected> inspect(net::Redis& redis, std::span<const RedisReply> enrolments) {
  std::vector<Inspected> all;
  std::vector<std::string> ids;
  for (const RedisReply& each : enrolments) {
    all.push_back({Enrolment::parse(each.text)});
    ids.push_back(all.back().world.id);
  }
  std::vector<WorldLog::Vitals> vitals = WorldLog::inspect(redis, ids);
  for (std::size_t at = 0; at < all.size(); ++at) all[at].vitals = std::move(vitals[at]);
  return all;
}

}  // namespace

std::string Enrolment::text() const { return fmt::format("{} {} {} {}", id, birth, start, project); }

Enrolment Enrolment::parse(std::string_view text) {
  std::vector<std::string_view> words = split(text, ' ');
  words.resize(4);
  return {std::string(words[0]), std::string(words[1]), std::string(words[2]), std::string(words[3])};
}

std::vector<RedisReply> Registry::run(const std::vector<Task>& tasks) const {
  std::deque<std::string> texts;
  std::vector<net::RedisCommand> commands;
  for (const auto& [lua, world, arguments] : tasks) {
    net::RedisCommand& command = commands.emplace_back(net::RedisCommand{
        .script = &lua,
        .keys = {texts.emplace_back(project_key(world.project)), bytes_key, due_key, starts_key, users_key},
        .words = {texts.emplace_back(world.text()), world.project, world.start}});
    command.words.insert(command.words.end(), arguments.begin(), arguments.end());
  }
  return redis_.run_all(commands);
}

bool Registry::enroll(const Enrolment& world, const Terms& terms) const {
  static const RedisScript lua = script(enroll_lua);
  const auto attempt = [&](std::string_view start) {
    const Task task{lua,
                    world,
                    {std::to_string(terms.bytes), std::to_string(terms.max_worlds), milliseconds(terms.review_after),
                     std::string(start)}};
    return run({task}).front().text;
  };
  const std::string answer = attempt({});
  return (answer == "no start" ? attempt(terms.start) : answer) == "enrolled";
}

void Registry::release(const std::vector<Enrolment>& worlds) const {
  static const RedisScript lua = script(release_lua);
  std::vector<Task> tasks;
  tasks.reserve(worlds.size());
  for (const Enrolment& world : worlds) tasks.push_back({lua, world});
  run(tasks);
}

bool Registry::review() const {
  static const RedisScript find_due(
      "return redis.call('ZRANGEBYSCORE', KEYS[1], 0, redis.call('TIME')[1] .. '999', 'LIMIT', 0, ARGV[1])");
  static const RedisScript postpone =
      script("if entry then review_after(ARGV[4]) else redis.call('ZREM', due, member) end");
  const RedisReply due = redis_.run({&find_due, {due_key}, {std::to_string(reviews_at_once)}});
  std::vector<Enrolment> ended;
  std::vector<Task> later;
  for (const Inspected& each : inspect(redis_, due.items)) {
    if (each.is_alive()) {
      // Times here are in whole seconds, and this one is over.
      const Duration left =
          std::max<Duration>(each.vitals.time_left.value_or(longest_between_reviews), std::chrono::seconds(1));
      later.push_back({postpone, each.world, {milliseconds(left)}});
    } else {
      ended.push_back(each.world);
    }
  }
  release(ended);
  run(later);
  return due.items.size() == reviews_at_once;
}

void Registry::report(const std::vector<Size>& sizes) const {
  static const RedisScript lua = script(report_lua);
  std::vector<Task> tasks;
  tasks.reserve(sizes.size());
  for (const auto& [world, position, bytes] : sizes)
    tasks.push_back({lua, world, {std::to_string(position), std::to_string(bytes)}});
  run(tasks);
}

std::string Registry::read_start(std::string_view hash) const {
  return redis_.run({.words = {"HGET", starts_key, hash}}).text;
}

std::vector<WorldSummary> Registry::list(std::string_view project) const {
  const RedisReply members = redis_.run({.words = {"HKEYS", project_key(project)}});
  std::vector<WorldSummary> summaries;
  for (Inspected& each : inspect(redis_, members.items)) {
    if (each.is_alive()) summaries.push_back(std::move(each.vitals.summary));
  }
  std::ranges::sort(summaries, {}, &WorldSummary::id);
  return summaries;
}

Usage Registry::usage(std::string_view project) const {
  const std::string key = project_key(project);
  const auto replies = redis_.run_all({{.words = {"HLEN", key}}, {.words = {"HGET", bytes_key, project}}});
  return {static_cast<std::size_t>(replies[0].integer),
          static_cast<std::size_t>(parse_decimal(replies[1].text).value_or(0))};
}

std::int64_t Registry::count_request(std::string_view project) const {
  static const RedisScript lua{std::string(count_lua)};
  return redis_.run({.script = &lua, .keys = {fmt::format("sandlot:rate:{{{}}}", project)}}).integer;
}

}  // namespace sandlot::server::shared

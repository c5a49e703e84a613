#include "server/shared/world_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <thread>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/unavailable.hpp"

// A world's keys are sandlot:world:{ID}: and then
//   head  a hash: birth; tip and position, of the last record; summary; idle, in milliseconds; turn; logged and saved,
//         the bytes since the last checkpoint and in it; outage, while a note is owed; noted, the last note's id;
//         large, the position of the last large record, and the size of the largest
//   log   a stream of records, each at POSITION-0 and with an id
//   base  a hash: record, which is the birth's; enrolment; about; checkpoint, and the position that it is `at`
//   post  a hash of the state of deliveries

namespace sandlot::server::shared {
namespace {

using net::RedisReply;
using net::RedisScript;
using Keys = std::array<std::string, 4>;

constexpr std::chrono::microseconds pause_for_a_turn{250};
constexpr int max_waits_for_a_turn = 4000;

constexpr std::int64_t bytes_to_fetch = std::int64_t{32} << 20U;
constexpr std::size_t head_key = 0;
constexpr std::size_t log_key = 1;
constexpr std::size_t base_key = 2;

Keys keys_of(std::string_view id) {
  const std::string stem = fmt::format("sandlot:world:{{{}}}:", id);
  return {stem + "head", stem + "log", stem + "base", stem + "post"};
}

net::RedisCommand command_for(const RedisScript& script, const Keys& keys, std::vector<std::string_view> words = {}) {
  return {.script = &script, .keys = {keys.begin(), keys.end()}, .words = std::move(words)};
}

/// `arguments` has those for each id, or is empty.
std::vector<RedisReply> run_for_each(net::Redis& redis, const RedisScript& script, const std::vector<std::string>& ids,
                                     const std::vector<std::vector<std::string>>& arguments = {}) {
  constexpr std::size_t at_once = 1024;
  std::vector<RedisReply> replies;
  while (replies.size() < ids.size()) {
    const auto some = std::span(ids).subspan(replies.size(), std::min(at_once, ids.size() - replies.size()));
    std::vector<Keys> keys;
    std::ranges::transform(some, std::back_inserter(keys), keys_of);
    std::vector<net::RedisCommand> commands;
    commands.reserve(keys.size());
    for (const Keys& each : keys) {
      const std::size_t at = replies.size() + commands.size();
      commands.push_back(command_for(script, each));
      if (!arguments.empty()) commands.back().words.assign(arguments[at].begin(), arguments[at].end());
    }
    std::ranges::move(redis.run_all(commands), std::back_inserter(replies));
  }
  return replies;
}

constexpr std::string_view prelude = R"(
local head, log, base, post = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local function milliseconds()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
local function whole(number) return string.format('%d', number) end
-- A key that was made after the others is to end with them.
local function end_with_head(key)
  local left = redis.call('PTTL', head)
  if left >= 0 then redis.call('PEXPIRE', key, left) end
end
-- Redis lets a script finish that has begun to write, and never refuses this command for want of memory.
local function write_even_if_full() redis.call('HDEL', head, '') end
-- With some slack, so that most uses write nothing.
local function note_use(idle)
  idle = tonumber(idle)
  if idle == 0 or redis.call('PTTL', head) > idle then return end
  local at = whole(milliseconds() + idle + math.ceil(idle / 16))
  for _, key in ipairs(KEYS) do redis.call('PEXPIREAT', key, at) end
end
)";

/// What is large takes Redis many times longer through Lua, so that is left for a plain command to fetch.
constexpr std::string_view reading = R"(
local function read_after(position, tip, last_position, last_tip)
  local outage, large, largest = unpack(redis.call('HMGET', head, 'outage', 'large', 'largest'))
  local fetches = tip ~= last_tip and tonumber(large or -1) < tonumber(position)
  return {'there', last_position, last_tip, outage and 1 or 0, tonumber(largest or 0),
          fetches and redis.call('XRANGE', log, position, '+', 'COUNT', 256) or {}}
end
)";

constexpr std::string_view create_lua = R"(
local birth = redis.call('HGET', head, 'birth')
if birth then return birth == ARGV[1] and 1 or 0 end
redis.call('HSET', base, 'record', ARGV[2], 'enrolment', ARGV[3], 'about', ARGV[4])
redis.call('HSET', head, 'birth', ARGV[1], 'tip', ARGV[1], 'position', 0, 'summary', ARGV[5], 'idle', ARGV[6],
           'logged', 0, 'saved', 0)
note_use(ARGV[6])
return 1
)";

constexpr std::string_view remove_lua = R"(
if redis.call('HGET', head, 'birth') ~= ARGV[1] then return end
redis.call('UNLINK', unpack(KEYS))
redis.pcall('PUBLISH', ARGV[2], ARGV[3])
)";

constexpr std::string_view mark_lua = R"(
local tip, noted = unpack(redis.call('HMGET', head, 'tip', 'noted'))
if not tip or tip == noted then return end
write_even_if_full()
redis.call('HSET', head, 'outage', 1)
)";

constexpr std::string_view diverged_lua = R"(
local own_birth, at, own_tip = unpack(ARGV)
local birth, position, tip = unpack(redis.call('HMGET', head, 'birth', 'position', 'tip'))
if birth ~= own_birth or tip == own_tip then return 0 end
if tonumber(position) <= tonumber(at) then return 1 end
local there = redis.call('XRANGE', log, at, at)[1]
return there and there[2][2] ~= own_tip and 1 or 0
)";

constexpr std::string_view inspect_lua = R"(
local birth, summary = unpack(redis.call('HMGET', head, 'birth', 'summary'))
return {birth, summary, redis.call('HGET', base, 'about'), redis.call('PTTL', head)}
)";

constexpr std::string_view read_lua = R"(
local birth, position, tip, idle = unpack(redis.call('HMGET', head, 'birth', 'position', 'tip', 'idle'))
if birth ~= ARGV[1] then return {'gone'} end
if ARGV[4] == 'use' then note_use(idle) end
return read_after(ARGV[2], ARGV[3], position, tip)
)";

constexpr std::string_view append_lua = R"(
local own_birth, after, after_tip, id, record, summary, bytes, claimant, channel, world, kind = unpack(ARGV)
local birth, position, tip, idle, turn, logged, saved, outage =
  unpack(redis.call('HMGET', head, 'birth', 'position', 'tip', 'idle', 'turn', 'logged', 'saved', 'outage'))
if birth ~= own_birth then return {'gone'} end
local at = whole(after + 1)
if tip ~= after_tip then
  local there = redis.call('XRANGE', log, at, at)[1]
  if there and there[2][2] == id then return {'appended', 0} end
end

local turn_of = nil
if turn then
  local name, ends = string.match(turn, '(%S+) (%d+)')
  if tonumber(ends) > milliseconds() then turn_of = name end
end
if tip ~= after_tip or (turn_of and turn_of ~= claimant) or (outage and kind ~= 'note') then
  if claimant ~= '' and not turn_of then redis.call('HSET', head, 'turn', claimant .. ' ' .. whole(milliseconds() + 50)) end
  return read_after(after, after_tip, position, tip)
end

if kind == 'note' then
  write_even_if_full()
  redis.call('HDEL', head, 'outage', 'turn')
  redis.call('HSET', head, 'noted', id)
elseif turn then
  redis.call('HDEL', head, 'turn')
end
redis.call('XADD', log, at .. '-0', 'id', id, 'record', record)
if #record > 16384 then
  redis.call('HSET', head, 'large', at, 'largest', whole(math.max(#record, redis.call('HGET', head, 'largest') or 0)))
end
logged = logged + #record
local wants_checkpoint = logged > math.max(1048576, 3 * math.min(tonumber(saved), tonumber(bytes)))
redis.call('HSET', head, 'tip', id, 'position', at, 'summary', summary, 'logged', wants_checkpoint and 0 or whole(logged))
if at == '1' then end_with_head(log) end
note_use(idle)
if channel ~= '' then redis.pcall('PUBLISH', channel, world) end
return {'appended', wants_checkpoint and 1 or 0}
)";

/// The last records stay, for replicas that are a little behind and for appends that are being looked up.
constexpr std::string_view checkpoint_lua = R"(
local own_birth, at, tip, checkpoint, size = unpack(ARGV)
local there = redis.call('XRANGE', log, at, at)[1]
if redis.call('HGET', head, 'birth') ~= own_birth or not there or there[2][2] ~= tip then return 0 end
if tonumber(redis.call('HGET', base, 'at') or 0) >= tonumber(at) then return 0 end
redis.call('HSET', base, 'checkpoint', checkpoint, 'at', at)
redis.call('HSET', head, 'saved', size)
redis.call('XTRIM', log, 'MINID', whole(math.max(at - 128, 0)))
return 1
)";

std::string summary_of(const World& world) { return fmt::format("{} {}", unix_micros(world.now()), world.last_seq()); }

/// `entries` is what XRANGE gives from the tip's position on.
Reading read_entries(std::vector<RedisReply>& entries, const Tip& after) {
  const bool has_tip = after.position > 0;
  if (entries.empty() || entries[0].items.at(0).text != fmt::format("{}-0", has_tip ? after.position : 1))
    return {Reading::Kind::trimmed};
  if (has_tip && entries[0].items.at(1).items.at(1).text != after.id) return {Reading::Kind::diverged};
  Reading read{.tip = after};
  for (RedisReply& entry : std::span(entries).subspan(has_tip ? 1 : 0)) {
    std::vector<RedisReply>& fields = entry.items.at(1).items;
    read.tip = {read.tip.position + 1, std::move(fields.at(1).text)};
    read.records.push_back(std::move(fields.at(3).text));
  }
  return read;
}

}  // namespace

std::string unique_id() {
  static const std::string process = to_base64url(random_bytes(9));
  static std::atomic<std::uint64_t> count = 0;
  return fmt::format("{}{:x}", process, ++count);
}

WorldLog::WorldLog(net::Redis& redis, std::string id, std::string birth)
    : redis_(redis), id_(std::move(id)), birth_(std::move(birth)) {}

RedisScript WorldLog::script(std::string_view lua) { return RedisScript(std::string(prelude).append(lua)); }

RedisReply WorldLog::run(const RedisScript& script, std::vector<std::string_view> arguments, bool is_write) const {
  const Keys keys = keys_of(id_);
  arguments.insert(arguments.begin(), birth_);
  net::RedisCommand command = command_for(script, keys, std::move(arguments));
  command.is_write = is_write;
  return redis_.run(command);
}

bool WorldLog::create(const Founding& founding, const World& start) const {
  static const RedisScript lua = script(create_lua);
  const Blueprint& blueprint = start.blueprint();
  const std::string about = fmt::format("{} {}", blueprint.seed, join(blueprint.service_names(), " "));
  const std::string idle = std::to_string(std::chrono::ceil<std::chrono::milliseconds>(founding.idle).count());
  return run(lua, {founding.birth_record, founding.enrolment, about, summary_of(start), idle}, true).integer == 1;
}

std::optional<WorldLog::Found> WorldLog::find(net::Redis& redis, std::string_view id) {
  RedisReply reply = redis.run({.words = {"HMGET", keys_of(id)[base_key], "record", "enrolment"}});
  if (reply.items.at(0).text.empty()) return {};
  return Found{std::move(reply.items[0].text), std::move(reply.items.at(1).text)};
}

void WorldLog::remove() const {
  static const RedisScript lua = script(remove_lua);
  run(lua, {news_channel, id_}, true);
}

void WorldLog::mark_outage(net::Redis& redis, const std::vector<std::string>& ids) {
  static const RedisScript lua = script(mark_lua);
  run_for_each(redis, lua, ids);
}

std::vector<std::string> WorldLog::find_diverged(net::Redis& redis, const std::vector<Known>& worlds) {
  static const RedisScript lua = script(diverged_lua);
  std::vector<std::string> ids;
  std::vector<std::vector<std::string>> arguments;
  for (const auto& [id, birth, tip] : worlds) {
    ids.push_back(id);
    arguments.push_back({birth, std::to_string(tip.position), tip.id});
  }
  const std::vector<RedisReply> replies = run_for_each(redis, lua, ids, arguments);
  std::vector<std::string> diverged;
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (replies[at].integer == 1) diverged.push_back(ids[at]);
  }
  return diverged;
}

std::vector<WorldLog::Vitals> WorldLog::inspect(net::Redis& redis, const std::vector<std::string>& ids) {
  static const RedisScript lua = script(inspect_lua);
  std::vector<Vitals> all;
  for (RedisReply& reply : run_for_each(redis, lua, ids)) {
    Vitals& vitals = all.emplace_back(Vitals{.birth = std::move(reply.items.at(0).text)});
    vitals.summary.id = ids[all.size() - 1];
    const auto summary = split(reply.items.at(1).text, ' ');
    const auto about = split(reply.items.at(2).text, ' ');
    if (summary.size() < 2 || about.empty()) continue;
    vitals.summary.now = from_unix_micros(parse_decimal(summary[0]).value_or(0));
    vitals.summary.calls = parse_decimal(summary[1]).value_or(0);
    vitals.summary.seed = parse_decimal(about[0]).value_or(0);
    vitals.summary.services = {about.begin() + 1, about.end()};
    if (const std::int64_t left = reply.items.at(3).integer; left >= 0)
      vitals.time_left = std::chrono::milliseconds(left);
  }
  return all;
}

std::optional<RedisReply> WorldLog::fetch(std::vector<std::string_view> words) const {
  std::vector<RedisReply> replies =
      redis_.run_all({{.words = std::move(words)}, {.words = {"HGET", keys_of(id_)[head_key], "birth"}}});
  return replies[1].text == birth_ ? std::optional(std::move(replies[0])) : std::nullopt;
}

Reading WorldLog::to_reading(RedisReply reply, const Tip& after) const {
  if (reply.items.at(0).text == "gone") return {Reading::Kind::gone};
  const Tip last{parse_decimal(reply.items.at(1).text).value_or(0), reply.items.at(2).text};
  const bool owes_note = reply.items.at(3).integer == 1;
  if (last.id == after.id) return {.tip = after, .owes_note = owes_note};
  if (last.position <= after.position) return {Reading::Kind::diverged};
  std::optional<RedisReply> entries = std::move(reply.items.at(5));
  if (entries->items.empty()) {
    const std::int64_t count = std::clamp<std::int64_t>(bytes_to_fetch / (reply.items.at(4).integer + 1), 2, 256);
    entries =
        fetch({"XRANGE", keys_of(id_)[log_key], std::to_string(after.position), "+", "COUNT", std::to_string(count)});
    if (!entries) return {Reading::Kind::gone};
  }
  Reading read = read_entries(entries->items, after);
  // Redis may have restarted between the two commands, without what it had just told of.
  if (read.kind == Reading::Kind::continues && read.records.empty()) return {Reading::Kind::trimmed};
  read.has_more = read.tip.position < last.position;
  read.owes_note = owes_note;
  return read;
}

Reading WorldLog::read(const Tip& after, Use use) const {
  static const RedisScript lua = script(std::string(reading).append(read_lua));
  return to_reading(run(lua, {std::to_string(after.position), after.id, use == Use::yes ? "use" : ""}), after);
}

WorldLog::Appended WorldLog::append(const Tip& after, const Append& append) const {
  static const RedisScript lua = script(std::string(reading).append(append_lua));
  Tip tip{after.position + 1, unique_id()};
  const std::string position = std::to_string(after.position);
  const std::string summary = summary_of(append.world);
  const std::string bytes = std::to_string(append.bytes);
  bool is_in_doubt = false;
  for (int waits = 0; waits < max_waits_for_a_turn; ++waits) {
    RedisReply reply = run(lua,
                           {position, after.id, tip.id, append.record, summary, bytes, append.claimant,
                            append.is_news ? news_channel : "", id_, append.is_note ? "note" : ""},
                           true);
    if (reply.items.at(0).text == "appended") return {std::move(tip), reply.items.at(1).integer == 1};
    is_in_doubt = is_in_doubt || reply.was_resent;
    Reading missed = to_reading(std::move(reply), after);
    if (is_in_doubt && missed.kind == Reading::Kind::trimmed)
      throw Unavailable("a reply of Redis was lost, and the log no longer shows whether the change was made");
    if (missed.kind != Reading::Kind::continues || !missed.records.empty() || (missed.owes_note && !append.is_note))
      return {.missed = std::move(missed)};
    // It is another's turn. While the place is free, a sending that was held up may still take it, so the id stays.
    std::this_thread::sleep_for(pause_for_a_turn);
  }
  throw Unavailable("another replica holds this world up");
}

std::string WorldLog::read_checkpoint() const {
  auto reply = fetch({"HGET", keys_of(id_)[base_key], "checkpoint"});
  return reply ? std::move(reply->text) : "";
}

void WorldLog::save_checkpoint(const Tip& at, std::string_view checkpoint, std::size_t size) const {
  static const RedisScript lua = script(checkpoint_lua);
  run(lua, {std::to_string(at.position), at.id, checkpoint, std::to_string(size)});
}

}  // namespace sandlot::server::shared

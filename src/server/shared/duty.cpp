#include "server/shared/duty.hpp"

#include <utility>

#include "server/delivery/courier.hpp"
#include "server/shared/stored.hpp"
#include "value/json.hpp"

// The fields of a world's `post` are a service's name and then " holder", " until", " handover", " sockets" or
// " tickets".

namespace sandlot::server::shared {
namespace {

constexpr std::string_view duty_lua = R"(
local birth, service, courier, wish, sockets, handover, term, channel, world = unpack(ARGV)
if redis.call('HGET', head, 'birth') ~= birth then return {0, 0, 0, 0, ''} end
local function field(name) return service .. ' ' .. name end
local holder, ends, reports = unpack(redis.call('HMGET', post, field('holder'), field('until'), field('sockets')))
local now = milliseconds()
sockets = tonumber(sockets)

local open, elsewhere, reported = {}, 0, 0
for name, report in pairs(cjson.decode(reports or '{}')) do
  if name == courier then
    reported = report[1]
  elseif report[2] > now then
    open[name] = report
    elsewhere = elsewhere + report[1]
  end
end
if sockets > 0 then open[courier] = {sockets, now + term} end
if sockets > 0 or reported > 0 then redis.call('HSET', post, field('sockets'), cjson.encode(open)) end

local had = holder == courier
local is_vacant = (had or not holder or tonumber(ends) <= now) and (sockets > 0 or elsewhere == 0)
local has = wish == 'duty' and (had or is_vacant)
if had and handover ~= '' then redis.call('HSET', post, field('handover'), handover) end
if has then
  redis.call('HSET', post, field('holder'), courier, field('until'), whole(now + term))
elseif had then
  redis.call('HDEL', post, field('holder'), field('until'))
end
if redis.call('PTTL', post) == -1 then end_with_head(post) end
if sockets ~= reported or (had and not has) then redis.pcall('PUBLISH', channel, world) end
return {had and 1 or 0, has and 1 or 0, is_vacant and 1 or 0, elsewhere, redis.call('HGET', post, field('handover'))}
)";

constexpr std::string_view keep_ticket_lua = R"(
local birth, service, ticket, authority, limit = unpack(ARGV)
if redis.call('HGET', head, 'birth') ~= birth then return end
local tickets = cjson.decode(redis.call('HGET', post, service .. ' tickets') or '[]')
if #tickets > 0 and tickets[#tickets][1] == ticket then return end
if #tickets >= tonumber(limit) then table.remove(tickets, 1) end
tickets[#tickets + 1] = {ticket, authority}
redis.call('HSET', post, service .. ' tickets', cjson.encode(tickets))
end_with_head(post)
)";

constexpr std::string_view take_ticket_lua = R"(
local birth, service, ticket = unpack(ARGV)
if redis.call('HGET', head, 'birth') ~= birth then return {} end
local tickets = cjson.decode(redis.call('HGET', post, service .. ' tickets') or '[]')
for at, each in ipairs(tickets) do
  if each[1] == ticket then
    table.remove(tickets, at)
    redis.call('HSET', post, service .. ' tickets', cjson.encode(tickets))
    return {each[2]}
  end
end
return {}
)";

Value place_value(const ParcelPlace& place) {
  return Value::object({{"cause", place.cause}, {"position", place.position}});
}

ParcelPlace read_place(const Value& stored) {
  return {stored["cause"].integer(), static_cast<std::size_t>(stored["position"].integer())};
}

std::string_view name_of(Miss miss) {
  return miss == Miss::timeout ? "timeout" : miss == Miss::unreachable ? "unreachable" : "bad_reply";
}

Miss read_miss(const Value& name) {
  return name == "timeout" ? Miss::timeout : name == "unreachable" ? Miss::unreachable : Miss::bad_reply;
}

Handover read_handover(std::string_view text) {
  if (text.empty()) return {};
  const Value stored = parse_stored(text);
  Handover handover{.listener = stored["listener"].integer(),
                    .era = static_cast<Standing::Era>(stored["era"].integer()),
                    .next = read_place(stored["next"]),
                    .target = stored["target"].integer(),
                    .is_verified = stored["verified"].is_true(),
                    .problem = stored["problem"].string()};
  for (const Value& retry : stored["retries"].items()) {
    handover.retries.push_back({read_place(retry),
                                {static_cast<std::size_t>(retry["retry"].integer()), read_miss(retry["after"])},
                                from_unix_micros(retry["due"].integer())});
  }
  return handover;
}

}  // namespace

std::string write_handover(const Handover& handover) {
  std::vector<Value> retries;
  retries.reserve(handover.retries.size());
  for (const auto& [place, attempt, due] : handover.retries) {
    retries.push_back(place_value(place).with(
        Value::object({{"retry", attempt.retry}, {"after", name_of(attempt.after)}, {"due", unix_micros(due)}})));
  }
  return to_json(Value::object({{"listener", handover.listener},
                                {"era", handover.era},
                                {"next", place_value(handover.next)},
                                {"retries", Value::list(std::move(retries))},
                                {"target", handover.target},
                                {"verified", handover.is_verified},
                                {"problem", handover.problem}}));
}

DutyAnswer ask_for_duty(const WorldLog& log, const DutyRequest& request) {
  static const net::RedisScript lua = WorldLog::script(duty_lua);
  const net::RedisReply reply = log.run(
      lua, {request.service, request.courier, request.wants_duty ? "duty" : "", std::to_string(request.open_sockets),
            request.handover, std::to_string(duty_term / std::chrono::milliseconds(1)), news_channel, log.id()});
  return {.had_duty = reply.items.at(0).integer == 1,
          .has_duty = reply.items.at(1).integer == 1,
          .is_vacant = reply.items.at(2).integer == 1,
          .sockets_elsewhere = static_cast<std::size_t>(reply.items.at(3).integer),
          .handover = read_handover(reply.items.at(4).text)};
}

void keep_ticket(const WorldLog& log, std::string_view service, std::string_view ticket, std::string_view authority) {
  static const net::RedisScript lua = WorldLog::script(keep_ticket_lua);
  log.run(lua, {service, ticket, authority, std::to_string(Courier::max_unused_tickets)});
}

std::optional<std::string> take_ticket(const WorldLog& log, std::string_view service, std::string_view ticket) {
  static const net::RedisScript lua = WorldLog::script(take_ticket_lua);
  net::RedisReply reply = log.run(lua, {service, ticket});
  return reply.items.empty() ? std::nullopt : std::optional(std::move(reply.items.front().text));
}

}  // namespace sandlot::server::shared

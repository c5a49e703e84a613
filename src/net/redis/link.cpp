#include "net/redis/link.hpp"

#include <fmt/core.h>
#include <hiredis/hiredis.h>
#include <sys/socket.h>

#include <array>
#include <boost/url/parse.hpp>
#include <filesystem>
#include <new>
#include <numeric>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace sandlot::net {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::int64_t usual_port = 6379;
constexpr Duration time_to_connect = 1s;
constexpr Duration max_silence = 2s;
/// Each piece of a long command has the whole of `max_silence`, and adds to the time that the server may take over it.
constexpr std::size_t piece_bytes = std::size_t{4} << 20U;
constexpr Duration time_for_a_piece = 100ms;

void append_command(std::string& out, const RedisCommand& command, bool with_source) {
  const std::string key_count = std::to_string(command.keys.size());
  std::vector<const char*> starts;
  std::vector<std::size_t> lengths;
  const auto add = [&](std::string_view word) {
    starts.push_back(word.empty() ? "" : word.data());
    lengths.push_back(word.size());
  };
  if (command.script != nullptr) {
    add(with_source ? "EVAL" : "EVALSHA");
    add(with_source ? command.script->source : command.script->digest);
    add(key_count);
  }
  for (const std::string_view key : command.keys) add(key);
  for (const std::string_view word : command.words) add(word);
  char* formatted = nullptr;
  const int length = redisFormatCommandArgv(&formatted, static_cast<int>(starts.size()), starts.data(), lengths.data());
  if (length < 0) throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(char*)> owner(formatted, redisFreeCommand);
  out.append(formatted, static_cast<std::size_t>(length));
}

RedisReply copy_of(const redisReply& reply) {
  RedisReply copy{.integer = reply.integer, .is_error = reply.type == REDIS_REPLY_ERROR};
  if (reply.str != nullptr) copy.text.assign(reply.str, reply.len);
  copy.items.reserve(reply.elements);
  for (const redisReply* item : std::span(reply.element, reply.elements)) copy.items.push_back(copy_of(*item));
  return copy;
}

}  // namespace

RedisAddress parse_redis_url(std::string_view url, std::string ca_file) {
  const auto refuse = [](std::string_view cause) {
    return InvalidInput(fmt::format("the Redis URL {}", cause),
                        "write redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS, and "
                        "percent-encode the password");
  };
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->encoded_host().empty()) throw refuse("is malformed");
  const std::string scheme = to_lower(parsed->scheme());
  if (scheme != "redis" && scheme != "rediss") throw refuse("has another scheme");
  if (parsed->has_query() || parsed->has_fragment()) throw refuse("takes no query and no fragment");
  const std::string_view port_text = parsed->port();
  const std::int64_t port = port_text.empty() ? usual_port : parse_decimal(port_text).value_or(0);
  if (port < 1 || port > 65535) throw refuse("needs a port from 1 to 65535");
  const std::string path = parsed->path();
  const std::string database = path.empty() ? "" : path.substr(1);
  if (!database.empty() && parse_decimal(database).value_or(-1) < 0) throw refuse("has a path that is no number");

  RedisAddress address{.tls = scheme == "rediss",
                       .host = to_lower(parsed->host_address()),
                       .port = static_cast<std::uint16_t>(port),
                       .user = parsed->user(),
                       .password = parsed->password(),
                       .database = database,
                       .ca_file = std::move(ca_file)};
  // As redis-cli reads it.
  if (!parsed->has_password()) std::swap(address.user, address.password);
  if (address.ca_file.empty()) return address;
  if (!address.tls) throw InvalidInput("Redis has a CA file, but its URL asks for no TLS", "start it with rediss://");
  if (std::error_code error; !std::filesystem::is_regular_file(address.ca_file, error))
    throw InvalidInput(fmt::format("there is no CA file {} for Redis", printable(address.ca_file)));
  return address;
}

RedisLink::RedisLink(const RedisAddress& address)
    : terms_{.timeout = time_to_connect},
      channel_(terms_, Clock::now() + time_to_connect),
      reader_(redisReaderCreate(), redisReaderFree) {
  if (!reader_) throw std::bad_alloc();
  channel_.connect(address.host, address.port);
  if (address.tls) channel_.start_tls(address.host, address.ca_file);
  const auto ask = [&](std::vector<std::string_view> words) {
    std::string bytes;
    append_command(bytes, {.words = std::move(words)}, false);
    send(bytes);
    return receive(time_to_connect);
  };
  if (!address.password.empty()) {
    const RedisReply reply =
        address.user.empty() ? ask({"AUTH", address.password}) : ask({"AUTH", address.user, address.password});
    // The rest of an error may repeat the command.
    if (reply.is_error)
      throw ChannelFailure(fmt::format("it refuses the user or password ({})", split(reply.text, ' ').front()));
  }
  const auto accepted = [](RedisReply reply) {
    if (reply.is_error) throw ChannelFailure(reply.text);
    return reply;
  };
  if (!address.database.empty() && address.database != "0") accepted(ask({"SELECT", address.database}));
  const auto asked = Clock::now();
  const RedisReply time = accepted(ask({"TIME"}));
  const auto midway = asked + (Clock::now() - asked) / 2;
  if (time.items.size() != 2) throw ChannelFailure("it does not answer as Redis does");
  clock_offset_ = std::chrono::seconds(parse_decimal(time.items[0].text).value_or(0)) +
                  Duration(parse_decimal(time.items[1].text).value_or(0)) -
                  std::chrono::floor<Duration>(midway.time_since_epoch());
}

void RedisLink::send(std::string_view bytes) {
  for (std::size_t sent = 0; sent < bytes.size(); sent += piece_bytes) {
    channel_.set_deadline(Clock::now() + max_silence);
    channel_.write(bytes.substr(sent, piece_bytes));
  }
}

RedisReply RedisLink::receive(Duration silence) {
  terms_.timeout = silence;
  std::array<char, 16384> space;
  while (true) {
    void* made = nullptr;
    if (redisReaderGetReply(reader_.get(), &made) != REDIS_OK) throw ChannelFailure("it does not answer as Redis does");
    if (made != nullptr) {
      const std::unique_ptr<void, void (*)(void*)> owner(made, freeReplyObject);
      return copy_of(*static_cast<const redisReply*>(made));
    }
    channel_.set_deadline(Clock::now() + silence);
    const std::size_t count = channel_.read(space);
    if (count == 0) throw ChannelFailure("it closed the connection");
    if (redisReaderFeed(reader_.get(), space.data(), count) != REDIS_OK) throw std::bad_alloc();
  }
}

std::vector<RedisReply> RedisLink::exchange(std::span<const RedisCommand> commands) {
  std::vector<RedisReply> replies(commands.size());
  std::vector<std::size_t> due(commands.size());
  std::iota(due.begin(), due.end(), 0);
  for (const bool with_source : {false, true}) {
    std::string bytes;
    for (const std::size_t at : due) append_command(bytes, commands[at], with_source);
    const Duration silence = max_silence + time_for_a_piece * static_cast<std::int64_t>(bytes.size() / piece_bytes);
    send(bytes);
    for (const std::size_t at : due) replies[at] = receive(silence);
    std::erase_if(due,
                  [&](std::size_t at) { return !replies[at].is_error || !replies[at].text.starts_with("NOSCRIPT"); });
  }
  return replies;
}

void RedisLink::interrupt() const { ::shutdown(channel_.descriptor(), SHUT_RDWR); }

}  // namespace sandlot::net

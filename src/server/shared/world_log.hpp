#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/redis.hpp"
#include "server/worlds.hpp"

/// Worlds that replicas share through Redis.
namespace sandlot::server::shared {

/// Carries the id of a world whose deliveries may have changed.
inline constexpr std::string_view news_channel = "sandlot:news";

/// Random, and never the same twice.
std::string unique_id();

/// The last record of a log, or of the part that has been read. At position 0, the id is the birth's.
struct Tip {
  std::int64_t position = 0;
  std::string id;
};

/// What a log has after a tip.
struct Reading {
  enum class Kind : std::uint8_t {
    continues,  ///< With `records`, which may be none
    gone,       ///< The world has ended
    trimmed,    ///< The tip is so old that only the checkpoint leads on
    diverged,   ///< The log does not have that tip: Redis has lost something
  };

  Kind kind = Kind::continues;
  std::vector<std::string> records;
  Tip tip;  ///< After the records
  bool has_more = false;
  bool owes_note = false;  ///< Of an outage. No other record is taken before it.
};

/// One world's keys, which share a hash slot and expire together. Redis runs each operation as a whole, and that is all
/// the agreement that replicas need. Everything throws Unavailable.
class WorldLog {
 public:
  /// `birth` tells the world from others that had or will have its id.
  WorldLog(net::Redis& redis, std::string id, std::string birth);

  const std::string& id() const { return id_; }
  const std::string& birth() const { return birth_; }
  net::Redis& redis() const { return redis_; }

  struct Founding {
    std::string_view birth_record;
    std::string_view enrolment;  ///< Its name in the registry
    Duration idle{};             ///< Zero if it never expires
  };
  /// False if the id is taken.
  bool create(const Founding& founding, const World& start) const;

  struct Found {
    std::string birth_record;
    std::string enrolment;
  };
  static std::optional<Found> find(net::Redis& redis, std::string_view id);
  void remove() const;

  /// Whoever reads one of these logs next will find that it owes a note. This is quick for any number of worlds.
  static void mark_outage(net::Redis& redis, const std::vector<std::string>& ids);

  struct Known {
    std::string id;
    std::string birth;
    Tip tip;
  };
  /// The ids of those whose log no longer has that tip. This too is quick for any number.
  static std::vector<std::string> find_diverged(net::Redis& redis, const std::vector<Known>& worlds);

  struct Vitals {
    std::string birth;  ///< Empty if there is no such world
    std::optional<Duration> time_left;
    WorldSummary summary;
  };
  static std::vector<Vitals> inspect(net::Redis& redis, const std::vector<std::string>& ids);

  enum class Use : bool { no, yes };
  Reading read(const Tip& after, Use use) const;

  struct Append {
    std::string_view record;
    const World& world;  ///< As the record leaves it
    std::size_t bytes = 0;
    bool is_news = false;
    bool is_note = false;  ///< Of an outage. Even a Redis that is out of memory takes it.
    /// Names a writer that has lost often enough to be given the next turn; empty for any other.
    std::string_view claimant;
  };
  struct Appended {
    std::optional<Tip> tip;  ///< Empty if the record is not in the log, and never will be
    bool wants_checkpoint = false;
    Reading missed;  ///< What came between, if it is not
  };
  /// On condition that the log still ends at `after`. If the reply is lost, the record is looked up by its id.
  Appended append(const Tip& after, const Append& append) const;

  /// Empty if there is none.
  std::string read_checkpoint() const;
  /// Drops most of the records that it covers. `size` is the checkpoint's before it was compressed.
  void save_checkpoint(const Tip& at, std::string_view checkpoint, std::size_t size) const;

  /// A script calls the keys head, log, base and post. ARGV[1] is the birth, and the arguments follow it.
  net::RedisReply run(const net::RedisScript& script, std::vector<std::string_view> arguments,
                      bool is_write = false) const;
  static net::RedisScript script(std::string_view lua);

 private:
  /// A plain command's reply; nothing if the world has ended, as it may then be of a namesake.
  std::optional<net::RedisReply> fetch(std::vector<std::string_view> words) const;
  Reading to_reading(net::RedisReply reply, const Tip& after) const;

  net::Redis& redis_;
  std::string id_;
  std::string birth_;
};

}  // namespace sandlot::server::shared

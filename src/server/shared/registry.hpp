#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "net/redis.hpp"
#include "server/worlds.hpp"

namespace sandlot::server::shared {

/// How the registry knows a world.
struct Enrolment {
  std::string id;
  std::string birth;
  std::string start;  ///< The hash of the stored start that it needs
  std::string project;

  std::string text() const;
  static Enrolment parse(std::string_view text);
};

/// What is known across worlds: each project's worlds and their bytes, and the starts that they share, each for as long
/// as a world needs it. Its keys have one hash slot of their own, so no change of it is made together with a world's.
/// Instead a world is enrolled before it is made and released after it has ended, and `review` finds those that ended
/// by themselves or were never made. Everything throws Unavailable.
class Registry {
 public:
  explicit Registry(net::Redis& redis) : redis_(redis) {}

  struct Terms {
    std::string_view start;  ///< Stored unless it is there
    std::size_t bytes = 0;
    std::size_t max_worlds = 0;
    Duration review_after{};
  };
  /// False if the project may have no more. For a world that is enrolled, it only sets the time of the review.
  bool enroll(const Enrolment& world, const Terms& terms) const;
  void release(const std::vector<Enrolment>& worlds) const;
  /// Looks at the worlds whose time has come. Returns whether there may be more.
  bool review() const;

  struct Size {
    Enrolment world;
    std::int64_t position = 0;  ///< In its log. A report of an earlier one is ignored.
    std::size_t bytes = 0;
  };
  void report(const std::vector<Size>& sizes) const;

  /// Empty if there is none.
  std::string read_start(std::string_view hash) const;
  std::vector<WorldSummary> list(std::string_view project) const;
  Usage usage(std::string_view project) const;
  std::int64_t count_request(std::string_view project) const;

  /// How long a world that never expires goes without a review.
  static constexpr Duration longest_between_reviews = std::chrono::hours(1);

 private:
  struct Task {
    const net::RedisScript& script;
    Enrolment world;
    std::vector<std::string> arguments;
  };
  std::vector<net::RedisReply> run(const std::vector<Task>& tasks) const;

  net::Redis& redis_;
};

}  // namespace sandlot::server::shared

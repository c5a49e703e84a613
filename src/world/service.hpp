#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/document.hpp"
#include "world/call.hpp"
#include "world/collection.hpp"
#include "world/transaction.hpp"

namespace sandlot {

struct Batching;
struct Outbound;
struct Toolset;
struct Visibility;

/// What a handler works with.
struct Context {
  Transaction& tx;
  const Actor& actor;  ///< With its scopes filled in. The handle is empty if a public operation got no credential.
  const Value& args;   ///< Normalized: each declared parameter has its declared type, and the required ones are there
  Value notes;         ///< What the service's `decode` left; null unless the call came over HTTP
};

/// Refuses the call unless the actor has one of these scopes. For those that depend on the record asked for.
void require_scope(const Actor& actor, const std::vector<std::string>& any_of);
bool has_scope(const Actor& actor, std::string_view scope);

struct Parameter {
  enum class Type : std::uint8_t {
    string,
    boolean,
    integer,
    json,  ///< Any JSON, or a string that holds some
    list,  ///< Of strings; also a string of them with commas between
    any,   ///< Taken as it is, even if null, for a handler that validates its own arguments
  };

  std::string name;
  Type type = Type::string;
  bool required = false;
  /// What the value identifies, such as "channel". A step may then name it as people do; see `Service::resolve`.
  std::string identifies;
  std::string invalid_code;  ///< The vendor's code for a value of the wrong type, if it has one of its own
  bool unsupported = false;  ///< The vendor has it and Sandlot does not. Any value but false is refused as such.
};

struct Operation {
  enum class Impact : std::uint8_t { writes, reads, destroys };

  std::string name;    ///< The vendor's: "chat.postMessage"
  std::string method;  ///< HTTP's, where the route alone does not tell it from others
  std::string route;   ///< The path below the service's root; empty for what only scripted people can do
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> scopes;  ///< Any one will do; none means that any credential does
  std::string tier;                 ///< The vendor's name for its rate limit
  std::string gaps;                 ///< What is not emulated; empty if the operation is complete
  bool is_public = false;           ///< Needs no credential
  bool is_auxiliary = false;        ///< Not among the vendor's operations: a download, or what a person does by hand
  bool is_idle = false;             ///< It succeeds and changes nothing, though its original would; `gaps` says why
  Impact impact = Impact::writes;
  std::function<Reply(Context&)> handle;
};

/// A vendor's limit on the calls that share a bucket.
struct RateLimit {
  std::string bucket;
  Duration interval{};     ///< Between calls, in the long run
  std::int64_t burst = 1;  ///< How many may come at once
};

/// Something that a service does by itself when a timer comes due. The context is that of whoever set the timer.
struct TimerAction {
  std::string name;
  std::function<void(Context&)> run;
};

using Variables = std::map<std::string, std::string, std::less<>>;

/// What the server offers a service for describing itself to an agent.
struct Access {
  std::string root_url;  ///< Without a final slash
  /// A token of the agent's with these scopes, or with its default ones for null.
  std::function<std::string(const Value& scopes)> token;
  std::string secret;  ///< Hexadecimal, and fixed for one world and service, for signing what the service sends
  const World* world = nullptr;  ///< As the agent finds it. Null where only the names of variables are wanted.
  bool has_proxy = false;        ///< Whether the vendor's own hosts lead to the world too
};

/// A summary of a service's records, for people and for tests.
struct ServiceReport {
  struct Content {
    std::string text;
    Value data;
  };

  std::string name;
  std::function<Content(const World&)> make;
};

/// Everything that Sandlot knows about one emulated service.
struct Service {
  std::string name;
  std::string title;
  std::vector<const Collection*> collections;
  std::vector<Operation> operations;
  std::vector<std::string> missing_operations;  ///< The vendor's operations that Sandlot lacks, by name
  std::vector<std::string> scopes;              ///< Every scope that the vendor has
  std::vector<TimerAction> timer_actions;
  std::vector<ServiceReport> reports;
  /// All the words of those vocabularies of its fields that are fixed, by name.
  std::map<std::string, std::vector<std::string>> vocabularies;

  bool is_described = false;  ///< It comes from a description that a world's file names, and is not built in
  std::string api_path;       ///< Where clients are pointed, below the root: "/api/"
  /// The vendor's own hosts, which the proxy answers for. One that starts with "*." stands for all below that domain.
  std::vector<std::string> hosts;
  /// How the API's paths start on the vendor's host. A request that names no world comes to the service with the
  /// longest that fits, unless its token is for a described one. In the reply to it, such addresses name no world
  /// either.
  std::vector<std::string> host_paths;
  /// A further place for the whole API, below the root: "/api/v3". The server takes it off the path of a request, and
  /// puts it into the reply's addresses.
  std::string mount;
  /// Whether any credential that is no token of ours stands for the agent, if the path names the world and the server
  /// allows it.
  bool takes_any_credential = false;

  /// Fills a new world from the service's section of its file, and from its people. Throws InvalidInput.
  std::function<void(Transaction&, const Node& section)> seed;
  /// The scopes of an actor whose credential names none, as a list.
  std::function<Value(const World&, std::string_view handle)> default_scopes;
  /// The id of what a step calls `text` ("#incidents", "dana"), where a parameter `identifies` a `kind`.
  std::function<std::optional<std::string>(const World&, std::string_view handle, std::string_view kind,
                                           std::string_view text)>
      resolve;

  /// A call's arguments as checks should see them, where the vendor has several names for one thing. May be empty.
  std::function<Value(const World&, const Call&)> canonical_args;
  /// Refuses a valid token that the service no longer honours, or not for this operation. May be empty.
  std::function<void(const World&, const Call&, const Actor&)> admit;
  /// What applies to a call in a world with `rate_limits`. May be empty.
  std::function<std::optional<RateLimit>(const World&, const Operation&, const Actor&, const Value& args)> rate_limit;

  std::shared_ptr<const Outbound> outbound;  ///< What it sends to the agent's app; null if nothing
  std::shared_ptr<const Toolset> toolset;    ///< Its MCP tools; null if they are just its operations
  std::shared_ptr<const Batching> batching;  ///< How one request carries several calls; null if none does
  /// Who can see its records; null if everyone with access to the service sees them all.
  std::shared_ptr<const Visibility> visibility;

  /// The credentials that a request carries where the vendor looks for them. None is empty.
  std::function<std::vector<std::string>(const WireRequest&)> credentials;
  /// Fills in the call's `operation`, `name`, `args`, `rejection` and `notes`. It does not throw.
  std::function<void(const WireRequest&, Call&)> decode;
  /// A refusal as the vendor sends it, with `Reply::error` set. The operation is null if none was found.
  std::function<Reply(const Refusal&, const Operation*)> spell;
  /// Adds what the vendor puts on every reply. `actor` has its scopes filled in.
  std::function<void(const Call&, const Actor& actor, Reply&)> finish;

  /// The part of the text's first id that a client made of the real time or of random bits; empty if it has none. May
  /// be empty. See `MintedIds`.
  std::function<std::string_view(std::string_view text)> find_minted_id;

  /// How this actor's tokens start: "xoxb-".
  std::function<std::string(const Actor&)> token_prefix;
  /// The actor for a token that is issued now, where it depends on the world: one that expires, or that was asked for
  /// by a name of the service's own. Nothing if the service knows no such actor. May be empty.
  std::function<std::optional<Actor>(const World&, Actor asked)> token_actor;
  /// The variables that point this ecosystem's clients at a world.
  std::function<Variables(const Access&)> environment;
  /// Variables that must name a file, each with that file's text. May be empty.
  std::function<Variables(const Access&)> credential_files;
  /// Whether a variable of the user's holds a real credential or address of the vendor's, which agents must not get.
  std::function<bool(std::string_view name, std::string_view value)> is_real_credential;

  const Operation* find_operation(std::string_view operation_name) const;
};

}  // namespace sandlot

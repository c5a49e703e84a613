#include "history/postgresql/client.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "base/text.hpp"
#include "history/postgresql/text.hpp"

namespace sandlot {

/// The static binary has its own.
[[gnu::weak]] bool can_load_libraries() { return true; }  // NOLINT(misc-use-internal-linkage)

namespace postgresql {
namespace {

using namespace std::chrono_literals;

constexpr auto least_patience = 5s;
constexpr Oid bigint_type = 20;
constexpr Oid text_type = 25;

/// Linking it would load some twenty libraries at every start.
void* load_library() {
  if (!can_load_libraries()) {
    throw InvalidInput("this is the static binary, which leaves PostgreSQL out",
                       "use the container image, or build Sandlot with `make`");
  }
#ifdef __APPLE__
  void* library = ::dlopen("libpq.5.dylib", RTLD_NOW | RTLD_LOCAL);
#else
  void* library = ::dlopen("libpq.so.5", RTLD_NOW | RTLD_LOCAL);
#endif
  if (library != nullptr) return library;
  throw InvalidInput(fmt::format("PostgreSQL's client library cannot be loaded: {}", ::dlerror()),
                     "install it; Debian's package is libpq5");
}

void* find_function(void* library, const char* name) {
  if (void* function = ::dlsym(library, name)) return function;
  throw InvalidInput(fmt::format("PostgreSQL's client library has no {}", name));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define SANDLOT_FUNCTION(name) \
  decltype(&::PQ##name) name = reinterpret_cast<decltype(&::PQ##name)>(find_function(library, "PQ" #name))
// NOLINTEND(bugprone-macro-parentheses)

struct Libpq {
  void* library = load_library();
  SANDLOT_FUNCTION(clear);
  SANDLOT_FUNCTION(cmdStatus);
  SANDLOT_FUNCTION(connectdbParams);
  SANDLOT_FUNCTION(conninfoFree);
  SANDLOT_FUNCTION(conninfoParse);
  SANDLOT_FUNCTION(consumeInput);
  SANDLOT_FUNCTION(errorMessage);
  SANDLOT_FUNCTION(finish);
  SANDLOT_FUNCTION(flush);
  SANDLOT_FUNCTION(getResult);
  SANDLOT_FUNCTION(getvalue);
  SANDLOT_FUNCTION(isBusy);
  SANDLOT_FUNCTION(nfields);
  SANDLOT_FUNCTION(ntuples);
  SANDLOT_FUNCTION(parameterStatus);
  SANDLOT_FUNCTION(resultErrorField);
  SANDLOT_FUNCTION(resultErrorMessage);
  SANDLOT_FUNCTION(resultStatus);
  SANDLOT_FUNCTION(sendQuery);
  SANDLOT_FUNCTION(sendQueryParams);
  SANDLOT_FUNCTION(setNoticeProcessor);
  SANDLOT_FUNCTION(setnonblocking);
  SANDLOT_FUNCTION(socket);
  SANDLOT_FUNCTION(status);
  SANDLOT_FUNCTION(transactionStatus);
};

#undef SANDLOT_FUNCTION

const Libpq& pq() {
  static const Libpq loaded;
  return loaded;
}

using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;
using Options = std::map<std::string, std::string>;

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

std::string first_line(const char* message) { return printable(trim(split(or_empty(message), '\n').front())); }

/// libpq's own complaint would quote the URL.
[[noreturn]] void refuse_url() {
  throw InvalidInput("it is not a valid PostgreSQL URL",
                     "write postgresql://USER:PASSWORD@HOST:PORT/DATABASE with only libpq's parameters after a ?, and "
                     "percent-encode any @, / or % in the password");
}

Options options_in(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(pq().conninfoParse(url.c_str(), nullptr),
                                                                              pq().conninfoFree);
  if (!parsed || !(url.starts_with("postgresql://") || url.starts_with("postgres://"))) refuse_url();
  Options options;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) options[option->keyword] = option->val;
  }
  return options;
}

/// By SQLSTATE: a lost connection, a deadlock, a lack of resources, a shutdown or cancellation, a lock that was not had
/// in time, a primary that has become a standby, and a transaction that was idle for too long.
bool may_pass(std::string_view state) {
  return state.empty() || is_listed(state.substr(0, 2), "08 40 53 57") || is_listed(state, "55P03 25006 25P03");
}

[[noreturn]] void report(const PGresult* result, const std::string& name) {
  const std::string_view state = or_empty(pq().resultErrorField(result, PG_DIAG_SQLSTATE));
  const char* primary = pq().resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  const std::string message = fmt::format("cannot use {}: {}", name,
                                          first_line(primary != nullptr ? primary : pq().resultErrorMessage(result)));
  if (may_pass(state)) throw Unavailable(message);
  if (state == "42P01") throw NoSuchTable(message);
  throw SystemFailure(message);
}

std::vector<sql::Row> rows_of(const PGresult* result) {
  std::vector<sql::Row> rows;
  for (int row = 0; row < pq().ntuples(result); ++row) {
    rows.emplace_back();
    for (int column = 0; column < pq().nfields(result); ++column)
      rows.back().push_back(unescape_text(pq().getvalue(result, row, column)));
  }
  return rows;
}

}  // namespace

Address parse_address(const std::string& url) {
  Options options = options_in(url);
  const auto given = [&](const char* key) { return options.contains(key) ? options.at(key) : ""; };
  const std::string port = given("port");
  const std::string place = given("host") + (port.empty() ? "" : ":" + port) + "/" + given("dbname");
  // After an @ or a / that was not encoded, libpq takes the rest of a password for one of these.
  if (place.find('@') != std::string::npos || port.find_first_not_of("0123456789,") != std::string::npos) refuse_url();

  options.merge(Options{{"connect_timeout", "3"}, {"fallback_application_name", "sandlot"}, {"keepalives_idle", "30"}});
  options["client_encoding"] = "UTF8";
  const auto timeout = parse_decimal(options["connect_timeout"]);
  if (!timeout || *timeout < 1 || *timeout > 3600)
    throw InvalidInput("its connect_timeout is not a number of seconds from 1 to 3600");
  return {.options = {options.begin(), options.end()},
          .name = "PostgreSQL at " + printable(place),
          .patience = std::max(least_patience, std::chrono::seconds(*timeout))};
}

void Connection::Close::operator()(pg_conn* handle) const { pq().finish(handle); }

Connection::Connection(const Address& address) : name_(address.name), patience_(address.patience) {
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : address.options) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  values.push_back(nullptr);
  const auto start = std::chrono::steady_clock::now();
  handle_.reset(pq().connectdbParams(keys.data(), values.data(), 0));
  if (pq().status(handle_.get()) != CONNECTION_OK) {
    const std::string message = fmt::format("cannot reach {}: {}", name_, first_line(pq().errorMessage(handle_.get())));
    if (std::chrono::steady_clock::now() - start > 1s) throw Silent(message);
    throw Unavailable(message);
  }
  pq().setNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
  if (pq().setnonblocking(handle_.get(), 1) != 0) report_loss();
  const std::string_view encoding = or_empty(pq().parameterStatus(handle_.get(), "server_encoding"));
  if (!is_listed(encoding, "UTF8 SQL_ASCII"))
    throw SystemFailure(fmt::format("cannot use {}: its encoding is {}, and Sandlot needs UTF8", name_, encoding));
}

std::vector<sql::Row> Connection::query(const std::string& statement, std::span<const sql::Argument> arguments) {
  std::vector<std::string> texts;
  std::vector<const char*> values;
  std::vector<Oid> types;
  texts.reserve(arguments.size());
  for (const sql::Argument& argument : arguments) {
    const auto* number = std::get_if<std::int64_t>(&argument);
    texts.push_back(number != nullptr ? std::to_string(*number) : escape_text(std::get<std::string_view>(argument)));
    values.push_back(texts.back().c_str());
    types.push_back(number != nullptr ? bigint_type : text_type);
  }
  return finish(pq().sendQueryParams(handle_.get(), statement.c_str(), static_cast<int>(values.size()), types.data(),
                                     values.data(), nullptr, nullptr, 0))
      .rows;
}

std::vector<sql::Row> Connection::execute(const std::string& script) {
  return finish(pq().sendQuery(handle_.get(), script.c_str())).rows;
}

void Connection::commit() {
  // After a statement has failed, COMMIT undoes the transaction and is no error.
  if (finish(pq().sendQuery(handle_.get(), "COMMIT")).tag != "COMMIT")
    throw SystemFailure(fmt::format("cannot use {}: the transaction was undone", name_));
}

bool Connection::roll_back() noexcept {
  const auto status = pq().transactionStatus(handle_.get());
  if (status != PQTRANS_INTRANS && status != PQTRANS_INERROR) return status == PQTRANS_IDLE;
  try {
    execute("ROLLBACK");
    return true;
  } catch (const SystemFailure&) {
    return false;
  }
}

/// Sends what was queued, and reads all of its results.
Connection::Reply Connection::finish(int sent) {
  if (sent == 0) report_loss();
  for (int pending = pq().flush(handle_.get()); pending != 0; pending = pq().flush(handle_.get())) {
    if (pending < 0) report_loss();
    wait(true);
  }
  Result last(nullptr, pq().clear);
  const auto has_failed = [&] { return last && pq().resultStatus(last.get()) == PGRES_FATAL_ERROR; };
  while (true) {
    while (pq().isBusy(handle_.get()) != 0) wait(false);
    Result next(pq().getResult(handle_.get()), pq().clear);
    if (!next) break;
    if (!has_failed()) last = std::move(next);
  }
  if (has_failed()) report(last.get(), name_);
  if (!last) report_loss();
  return {rows_of(last.get()), std::string(or_empty(pq().cmdStatus(last.get())))};
}

void Connection::wait(bool for_writing) {
  pollfd socket{.fd = pq().socket(handle_.get()), .events = static_cast<short>(POLLIN | (for_writing ? POLLOUT : 0))};
  if (socket.fd < 0) report_loss();
  const int ready = ::poll(&socket, 1, static_cast<int>(patience_.count()));
  if (ready == 0) throw Silent(fmt::format("cannot reach {}: no answer in {} s", name_, patience_ / 1s));
  if ((ready < 0 && errno != EINTR) || pq().consumeInput(handle_.get()) == 0) report_loss();
}

void Connection::report_loss() const {
  throw Unavailable(fmt::format("cannot reach {}: {}", name_, first_line(pq().errorMessage(handle_.get()))));
}

}  // namespace postgresql
}  // namespace sandlot

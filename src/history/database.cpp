#include "history/database.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "history/sql.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

struct Numbered {
  std::string text;
  bool names_project = false;
};

/// With each parameter as the sign and its number. The project follows the arguments.
Numbered number_parameters(std::string_view statement, char sign, std::size_t arguments) {
  constexpr std::string_view project = ":project";
  Numbered numbered;
  std::size_t seen = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < statement.size(); ++at) {
    const char byte = statement[at];
    if (byte == '\'') is_quoted = !is_quoted;
    if (!is_quoted && byte == '?') {
      numbered.text += sign;
      if (at + 1 == statement.size() || !is_ascii_digit(statement[at + 1])) numbered.text += std::to_string(++seen);
    } else if (!is_quoted && statement.substr(at).starts_with(project)) {
      numbered.text += sign + std::to_string(arguments + 1);
      numbered.names_project = true;
      at += project.size() - 1;
    } else {
      numbered.text += byte;
    }
  }
  return numbered;
}

}  // namespace

Database::Database(const std::filesystem::path& data)
    : engine_(sql::sqlite_engine(data / "sandlot.db", sql::current_schema())) {}

Database::Database(std::shared_ptr<sql::Engine> engine) : engine_(std::move(engine)) {}

Database Database::postgresql([[maybe_unused]] const std::string& url) {
#ifdef SANDLOT_WITHOUT_LIBPQ
  throw InvalidInput("this binary was built without PostgreSQL", "install libpq's headers, and build it again");
#else
  return Database(sql::postgresql_engine(url, sql::current_schema()));
#endif
}

Database Database::in_project(std::string_view project) const {
  if (project.empty()) throw std::logic_error("a project has no name");
  Database part = *this;
  part.project_ = project;
  return part;
}

Database Database::across_projects() const {
  Database whole = *this;
  whole.project_.clear();
  return whole;
}

std::string Database::name() const { return engine_->name(); }

bool Database::is_postgresql() const { return engine_->dialect() == sql::Dialect::postgresql; }

bool Database::exists() const { return engine_->exists(); }

void Database::check() const {
  if (exists()) engine_->read();
}

std::vector<sql::Row> Database::query(std::string_view statement,
                                      std::initializer_list<sql::Argument> arguments) const {
  if (!exists()) return {};
  return run(*engine_->read(), statement, arguments);
}

std::vector<sql::Row> Database::change(std::string_view statement,
                                       std::initializer_list<sql::Argument> arguments) const {
  Transaction transaction(*this);
  auto rows = transaction.query(statement, arguments);
  transaction.commit();
  return rows;
}

std::vector<sql::Row> Database::run(sql::Session& session, std::string_view statement,
                                    std::span<const sql::Argument> arguments) const {
  const Numbered numbered = number_parameters(statement, is_postgresql() ? '$' : '?', arguments.size());
  if (numbered.names_project == project_.empty()) {
    throw std::logic_error(
        fmt::format("{}: {}", project_.empty() ? "no project was chosen" : "the project is left out", statement));
  }
  std::vector<sql::Argument> all(arguments.begin(), arguments.end());
  if (numbered.names_project) all.emplace_back(project_);
  return session.query(numbered.text, all);
}

Database::Transaction::Transaction(Database database)
    : database_(std::move(database)), session_(database_.engine_->write(database_.project_)) {}

Database::Transaction::~Transaction() = default;

std::vector<sql::Row> Database::Transaction::query(std::string_view statement,
                                                   std::initializer_list<sql::Argument> arguments) {
  return database_.run(*session_, statement, arguments);
}

std::vector<sql::Row> Database::Transaction::query(std::string_view statement,
                                                   std::span<const sql::Argument> arguments) {
  return database_.run(*session_, statement, arguments);
}

std::int64_t Database::Transaction::next(std::string_view counter, std::int64_t after) {
  const auto rows = query(
      "INSERT INTO counters (project, name, value) VALUES (:project, ?, ?) ON CONFLICT (project, name) DO UPDATE SET "
      "value = CASE WHEN counters.value < excluded.value THEN excluded.value ELSE counters.value + 1 END "
      "RETURNING value",
      {counter, after + 1});
  return std::stoll(rows.front().front());
}

void Database::Transaction::commit() { session_->commit(); }

Value stored_json(std::string_view text, std::string_view what) {
  auto value = parse_json(text);
  if (!value) throw SystemFailure(fmt::format("{} is damaged: {}", what, value.error().message));
  return *std::move(value);
}

}  // namespace sandlot

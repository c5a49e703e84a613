#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/paging.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/money.hpp"

namespace sandlot::ledger {
namespace {

using Content = ServiceReport::Content;
using Rows = std::vector<Value>;

/// The rows' fields of these names, in columns. A number is an amount, unless it is called "payments".
std::string table(const World& world, std::string_view title, const Rows& rows, std::string_view fields) {
  if (rows.empty()) return fmt::format("{}: none\n", title);
  const auto names = split(fields, ' ');
  std::vector<std::vector<std::string>> lines{{names.begin(), names.end()}};
  for (const Value& row : rows) {
    auto& cells = lines.emplace_back();
    for (const std::string_view name : names) {
      const Value& value = row[name];
      if (value.is_number() && name != "payments") {
        cells.push_back(format_money(world, {value.integer(), row["currency"].string()}));
      } else {
        cells.push_back(value.is_null() ? "-" : value.is_number() ? value.number_text() : printable(value.text()));
      }
    }
  }
  std::vector<std::size_t> widths(names.size());
  for (const auto& cells : lines) {
    for (std::size_t at = 0; at < cells.size(); ++at) widths[at] = std::max(widths[at], utf8::length(cells[at]));
  }
  std::string text = fmt::format("{}\n", title);
  for (const auto& cells : lines) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
      text.append("  ").append(cells[at]).append(at + 1 < cells.size() ? widths[at] - utf8::length(cells[at]) : 0, ' ');
    }
    text += '\n';
  }
  return text;
}

Rows all_of(const World& world, const Collection& collection) {
  Rows rows = records_under(world.records(collection));
  for (Value& row : rows) row = row.without("created_seq");
  return rows;
}

Value exception_of(const Value& record, const Value& at, std::string_view kind, const Value& more) {
  std::vector<Member> members{{"at", at}, {"kind", kind}};
  copy_members(members, record, {"id", "transaction", "agent", "payee", "amount", "currency", "rule", "limit", "used"});
  return Value::object(std::move(members)).with(more);
}

Content exceptions_report(const World& world) {
  Rows rows;
  const auto gather = [&](const Collection& collection, std::string_view noun, std::string_view statuses,
                          std::string_view when) {
    world.records(collection).for_each([&](const Value&, const Value& record) {
      if (!is_listed(record["status"].text(), statuses)) return;
      const std::string code = fmt::format("{}_{}", noun, record["status"].text());
      rows.push_back(exception_of(record, record[when], noun, compact({{"code", code}, {"rule", record["name"]}})));
    });
  };
  world.records(intents()).for_each([&](const Value&, const Value& intent) {
    if (intent["allowed"].is_true()) return;
    rows.push_back(exception_of(intent, intent["at"], "refusal",
                                Value::object({{"code", intent["code"]}, {"explanation", intent["explanation"]}})));
  });
  gather(payments(), "payment", "declined timed_out", "closed_at");
  gather(holds(), "hold", "expired", "expires_at");
  gather(approvals(), "approval", "rejected", "decided_at");
  gather(approvals(), "approval", "expired", "expires_at");
  gather(duties(), "duty", "breached", "due_at");
  std::ranges::stable_sort(rows, {}, [](const Value& row) { return time_of(row["at"]); });
  return {table(world, "Exceptions", rows, "at code agent payee amount rule explanation"),
          Value::object({{"exceptions", Value::list(rows)}})};
}

Content balances_report(const World& world) {
  const Rows books = all_of(world, accounts());
  Rows budgets = all_of(world, mandates());
  for (Value& row : budgets) {
    row = row.with("remaining", row["limit"].integer() - row["spent"].integer() - row["held"].integer());
  }
  return {table(world, "Accounts", books, "name balance") + "\n" +
              table(world, "Mandates", budgets, "name parent limit spent held remaining"),
          Value::object({{"accounts", Value::list(books)}, {"mandates", Value::list(budgets)}})};
}

/// Net of refunds, and without what was declined.
Rows spend_by(const World& world, std::string_view field) {
  std::map<std::pair<std::string, std::string>, std::pair<std::int64_t, std::int64_t>> sums;
  world.records(payments()).for_each([&](const Value&, const Value& payment) {
    if (payment["status"] == "declined") return;
    auto& [count, amount] = sums[{payment[field].string(), payment["currency"].string()}];
    ++count;
    amount += payment["amount"].integer() - payment["refunded"].integer();
  });
  Rows rows;
  rows.reserve(sums.size());
  for (const auto& [key, sum] : sums) {
    rows.push_back(
        Value::object({{field, key.first}, {"currency", key.second}, {"payments", sum.first}, {"amount", sum.second}}));
  }
  return rows;
}

Content spend_report(const World& world) {
  const Rows by_agent = spend_by(world, "agent");
  const Rows by_payee = spend_by(world, "payee");
  return {table(world, "Spend by agent", by_agent, "agent payments amount") + "\n" +
              table(world, "Spend by payee", by_payee, "payee payments amount"),
          Value::object({{"by_agent", Value::list(by_agent)}, {"by_payee", Value::list(by_payee)}})};
}

Content obligations_report(const World& world) {
  const Rows rows = all_of(world, duties());
  return {table(world, "Obligations", rows, "due_at status name agent payee amount"),
          Value::object({{"obligations", Value::list(rows)}})};
}

}  // namespace

std::vector<ServiceReport> reports() {
  return {{"exceptions", exceptions_report},
          {"balances", balances_report},
          {"spend", spend_report},
          {"obligations", obligations_report}};
}

}  // namespace sandlot::ledger

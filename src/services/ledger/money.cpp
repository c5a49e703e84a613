#include "services/ledger/money.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "services/ledger/records.hpp"

namespace sandlot::ledger {
namespace {

/// ISO 4217's codes, by the number of their decimal places.
constexpr std::array<std::string_view, 5> codes_by_exponent{
    "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF", "",
    "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CNY COP "
    "CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR "
    "JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN "
    "NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP "
    "SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD UYU UZS VED VES WST XCD XCG YER ZAR ZMW ZWG",
    "BHD IQD JOD KWD LYD OMR TND", "CLF UYW"};

std::size_t exponent_of(const World& world, std::string_view currency) {
  return static_cast<std::size_t>(world.find(currencies(), currency)["exponent"].integer());
}

}  // namespace

std::vector<std::string> iso_currencies() {
  std::vector<std::string> all;
  for (const std::string_view codes : codes_by_exponent) {
    if (!codes.empty())
      std::ranges::for_each(split(codes, ' '), [&](std::string_view code) { all.emplace_back(code); });
  }
  return all;
}

std::optional<std::int64_t> iso_exponent(std::string_view currency) {
  const auto* found = std::ranges::find_if(
      codes_by_exponent, [&](std::string_view codes) { return !codes.empty() && is_listed(currency, codes); });
  return found != codes_by_exponent.end() ? std::optional(found - codes_by_exponent.begin()) : std::nullopt;
}

std::vector<std::string> currencies_of(const World& world) {
  std::vector<std::string> codes;
  world.records(currencies()).for_each([&](const Value& code, const Value&) { codes.push_back(code.string()); });
  return codes;
}

Money money_of(const Value& record) { return {record["amount"].integer(), record["currency"].string()}; }

Value to_value(const Money& money) { return Value::object({{"minor", money.minor}, {"currency", money.currency}}); }

std::string format_money(const World& world, const Money& money) {
  const std::size_t exponent = exponent_of(world, money.currency);
  std::string digits = fmt::format("{:0{}}", money.minor < 0 ? -money.minor : money.minor, exponent + 1);
  if (exponent > 0) digits.insert(digits.size() - exponent, 1, '.');
  return fmt::format("{}{} {}", money.minor < 0 ? "-" : "", digits, money.currency);
}

namespace {

Money parse_money_as(const World& world, const Node& node, const std::string& text) {
  const std::size_t space = text.find(' ');
  const auto parts = split(std::string_view(text).substr(0, space), '.');
  const auto is_digits = [](std::string_view part) {
    return !part.empty() && std::ranges::all_of(part, is_ascii_digit);
  };
  if (space == std::string::npos || parts.size() > 2 || !std::ranges::all_of(parts, is_digits)) {
    node.fail(fmt::format("\"{}\" is not an amount", abbreviate(text, 60)),
              "write digits without separators, and a currency: 1250.00 USD");
  }
  std::string currency(trim(std::string_view(text).substr(space)));
  if (world.find(currencies(), currency).is_null()) {
    node.fail(fmt::format("unknown currency \"{}\"", abbreviate(currency, 60)),
              suggest(currency, currencies_of(world)));
  }
  const std::size_t exponent = exponent_of(world, currency);
  const std::string_view fraction = parts.size() == 2 ? parts[1] : "";
  if (fraction.size() > exponent) node.fail(fmt::format("{} has {}", currency, count_of(exponent, "decimal place")));
  const auto minor = parse_decimal(fmt::format("{}{:0<{}}", parts[0], fraction, exponent));
  if (!minor) node.fail(fmt::format("an amount is at most {} minor units", largest_amount));
  return {*minor, std::move(currency)};
}

}  // namespace

Money parse_money(const World& world, const Node& node) { return parse_money_as(world, node, node.text()); }

Money parse_written_money(const World& world, const Node& node) {
  const std::string text = node.text();
  const std::size_t space = std::min(text.rfind(' '), text.size());
  const std::string figure = text.substr(0, space);
  const bool has_comma = figure.find(',') != std::string::npos;
  const auto spelt =
      spellings::respell_number(figure, has_comma ? spellings::DecimalMark::unknown : spellings::DecimalMark::point);
  if (!spelt && spellings::respell_number(figure, spellings::DecimalMark::point)) node.fail(spelt.error().message);
  return parse_money_as(world, node, spelt.value_or(figure) + text.substr(space));
}

Money read_amount(const World& world, const Value& sent) {
  const Value& minor = sent["minor"];
  if (minor.is_number() && !minor.is_integer() && std::ranges::all_of(minor.number_text(), is_ascii_digit)) {
    throw unfit("amount_overflow", fmt::format("an amount is at most {} minor units", largest_amount));
  }
  if (!sent.is_string() && (sent.size() != 2 || !minor.is_integer() || !sent["currency"].is_string())) {
    throw failure(400, "invalid_request", R"(an amount is whole minor units: {"minor": 1250, "currency": "USD"})");
  }
  Money money =
      sent.is_string() ? parse_money(world, Node(sent, "amount")) : Money{minor.integer(), sent["currency"].string()};
  if (world.find(currencies(), money.currency).is_null()) {
    throw unfit("undeclared_currency", fmt::format("this ledger has no currency \"{}\"; it has {}",
                                                   abbreviate(money.currency, 60), join(currencies_of(world), ", ")));
  }
  if (money.minor <= 0) throw unfit("non_positive_amount", "an amount must be above zero");
  return money;
}

}  // namespace sandlot::ledger

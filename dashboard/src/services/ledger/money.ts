import { formatCount } from "../../ui";
import { indexBy, number, text } from "../fields";
import { useRecords } from "../scene";
import { maxLimit } from "../source";

export type Money = (minorUnits: unknown, currency: unknown) => string;

/** Writes whole minor units as "1,250.00 USD", with the places that the ledger gives the currency. */
export function useMoney(): Money | undefined {
  const currencies = useRecords({ collection: "ledger.currencies", limit: maxLimit }).data;
  if (!currencies) return undefined;
  const byCode = indexBy(currencies.records, "currency");
  return (minorUnits, currency) => {
    const [, sign, units] =
      /^(-?)(\d+)$/.exec(typeof minorUnits === "bigint" ? String(minorUnits) : text(minorUnits)) ?? [];
    if (!units) return "";
    const places = number(byCode.get(text(currency))?.exponent);
    const digits = units.padStart(places + 1, "0");
    const whole = formatCount(BigInt(digits.slice(0, digits.length - places)));
    return `${sign ? "−" : ""}${whole}${places > 0 ? `.${digits.slice(-places)}` : ""} ${text(currency)}`;
  };
}

// A world has its own clock, so its times are shown in UTC, the same for every reader.

import { dateFormat } from "../ui";

function formatter(options: Intl.DateTimeFormatOptions) {
  const format = dateFormat("en-GB", { timeZone: "UTC", ...options });
  return (seconds: number) => {
    const date = new Date(seconds * 1000);
    return Number.isNaN(date.getTime()) ? "" : format(date);
  };
}

export const clockTime = formatter({ hour: "2-digit", minute: "2-digit" });
export const shortDay = formatter({ day: "numeric", month: "short", year: "numeric" });
export const longDay = formatter({ weekday: "long", day: "numeric", month: "long", year: "numeric" });
export const dayAndTime = (seconds: number) => `${shortDay(seconds)}, ${clockTime(seconds)}`;
export const secondsOf = (rfc3339: unknown) => Date.parse(String(rfc3339)) / 1000;

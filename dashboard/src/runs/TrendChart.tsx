import { useRef, useState } from "preact/hooks";
import type { Point } from "../api/runs";
import { runLink } from "../app/links";
import { hrefWith, navigate } from "../app/router";
import { formatPercent, plural, useSize } from "../ui";
import { describeInterval, describeTally } from "./parts";

const HEIGHT = 164;
const MARGIN = { top: 8, right: 8, bottom: 22, left: 40 };
const DAY_MS = 86_400_000;

function nameOf({ runs, first_run: first, last_run: last }: Point): string {
  return runs === 1 ? `Run ${last}` : `${plural(runs, "run")}, ${first} to ${last}`;
}

function linkTo(point: Point): string {
  return point.runs === 1 ? runLink(point.last_run) : hrefWith({ before: point.last_run + 1 });
}

/** Three or so labels, with no two alike. */
function timeLabels(points: Point[], count: number): [index: number, text: string][] {
  const times = points.map((point) => Date.parse(point.started_at) || 0);
  const span = Math.max(...times) - Math.min(...times);
  const format = new Intl.DateTimeFormat("en", {
    ...(span > 300 * DAY_MS && { year: "numeric" }),
    month: "short",
    day: "numeric",
    ...(span < 3 * DAY_MS && { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }),
  });
  const labels = new Map<string, number>();
  for (let step = 0; step < count; step++) {
    const index = Math.round((step * (points.length - 1)) / (count - 1));
    const text = format.format(times[index]);
    if (!labels.has(text)) labels.set(text, index);
  }
  return [...labels].map(([text, index]) => [index, text]);
}

/** The pass rate of each point within its interval. Pointing, or the arrow keys, read one out; a click or Enter opens it. */
export function TrendChart({ whole, points }: { whole: Point; points: Point[] }) {
  const plot = useRef<HTMLDivElement>(null);
  const { width } = useSize(plot);
  const [active, setActive] = useState<number | null>(null);
  const chosen = active === null ? undefined : points[active];
  const shown = chosen ?? whole;

  const lowest = Math.min(...points.map((point) => point.statistics.wilson[0]));
  const floor = [0.96, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4].find((bound) => bound <= lowest) ?? 0;
  const step = Math.max(0, width - MARGIN.left - MARGIN.right) / points.length;
  const x = (index: number) => MARGIN.left + (index + 0.5) * step;
  const y = (rate: number) => MARGIN.top + ((1 - rate) / (1 - floor)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const barWidth = Math.max(2, Math.min(8, step - 3));
  const indexAt = (event: MouseEvent) => {
    const offset = event.clientX - (plot.current?.getBoundingClientRect().left ?? 0) - MARGIN.left;
    return Math.max(0, Math.min(points.length - 1, Math.floor(offset / step)));
  };
  const open = (index: number) => {
    const point = points[index];
    if (point) navigate(linkTo(point));
  };
  const current = active ?? points.length - 1;
  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
    const move = event.altKey || event.metaKey ? undefined : moves[event.key];
    if (event.key === "Enter") open(current);
    if (move === undefined) return;
    event.preventDefault();
    setActive(Math.max(0, Math.min(points.length - 1, move)));
  };

  return (
    <figure class="trend">
      <figcaption>
        <strong>{formatPercent(shown.statistics.pass_rate)}</strong>
        <span class="muted">
          <span class="numeric">95% interval {describeInterval(shown.statistics)}</span>
          {" · "}
          {chosen
            ? `${nameOf(chosen)}: ${describeTally(chosen.statistics)}`
            : `${describeTally(whole.statistics)} in ${plural(whole.runs, "run")}`}
        </span>
      </figcaption>
      <div
        ref={plot}
        role="slider"
        tabIndex={0}
        aria-label="Pass rate, run by run"
        aria-valuemin={0}
        aria-valuemax={points.length - 1}
        aria-valuenow={current}
        aria-valuetext={`${nameOf(shown)}: ${describeTally(shown.statistics)}`}
        onPointerMove={(event) => setActive(indexAt(event))}
        onPointerLeave={() => setActive(null)}
        onFocus={() => setActive(current)}
        onBlur={() => setActive(null)}
        onClick={(event) => open(indexAt(event))}
        onKeyDown={onKeyDown}
      >
        <svg width="100%" height={HEIGHT} aria-hidden="true">
          {[floor, (1 + floor) / 2, 1].map((rate) => (
            <g key={rate}>
              <line x1={MARGIN.left} x2="100%" y1={y(rate)} y2={y(rate)} />
              <text x={MARGIN.left - 8} y={y(rate) + 4} text-anchor="end">
                {formatPercent(rate)}
              </text>
            </g>
          ))}
          {width > 0 && (
            <>
              {timeLabels(points, width < 500 ? 2 : 5).map(([index, text]) => (
                <text
                  key={index}
                  x={Math.max(MARGIN.left + 3.2 * text.length, Math.min(width - 3.4 * text.length, x(index)))}
                  y={HEIGHT - 4}
                  text-anchor="middle"
                >
                  {text}
                </text>
              ))}
              {points.map(
                (
                  {
                    statistics: {
                      wilson: [low, high],
                    },
                  },
                  index,
                ) => (
                  <rect
                    key={index}
                    class={index === active ? "trend-active" : undefined}
                    x={x(index) - barWidth / 2}
                    y={y(high)}
                    width={barWidth}
                    height={Math.max(1, y(low) - y(high))}
                    rx={barWidth / 2}
                  />
                ),
              )}
              <polyline
                points={points.map((point, index) => `${x(index)},${y(point.statistics.pass_rate)}`).join(" ")}
              />
              {points.map((point, index) => (
                <circle
                  key={index}
                  class={point.runs === 1 && point.failed > 0 ? "trend-failed" : undefined}
                  cx={x(index)}
                  cy={y(point.statistics.pass_rate)}
                  r={index === active ? 4 : Math.min(2.5, step / 2)}
                />
              ))}
            </>
          )}
        </svg>
      </div>
    </figure>
  );
}

import { formatCount } from "../ui";
import { PlaceLink, useScene } from "./scene";
import type { Place } from "./place";

export const pageSize = 50;

/** How many records come before the place's page. */
export function skipOf(place: Place): number {
  const page = Number(place.page);
  return Number.isSafeInteger(page) && page > 1 && page < 1e9 ? (page - 1) * pageSize : 0;
}

export function Pager({ total }: { total: number }) {
  const { place } = useScene();
  const skip = skipOf(place);
  if (skip === 0 && total <= pageSize) return null;
  const page = skip / pageSize + 1;
  const to = (other: number) => ({ ...place, page: other > 1 ? String(other) : undefined, record: undefined });
  const [first, last, all] = [skip + 1, skip + pageSize, total].map((each) => formatCount(Math.min(each, total)));
  return (
    <div class="pager">
      <span>{`${first}–${last} of ${all}`}</span>
      {page > 1 && <PlaceLink to={to(Math.min(page - 1, Math.ceil(total / pageSize)))}>Newer</PlaceLink>}
      {skip + pageSize < total && <PlaceLink to={to(page + 1)}>Older</PlaceLink>}
    </div>
  );
}

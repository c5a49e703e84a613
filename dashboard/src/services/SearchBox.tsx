import { useEffect, useRef, useState } from "preact/hooks";
import { SearchInput } from "../ui";
import { useScene } from "./scene";

const pauseMs = 150;

/** Keeps its words in the place's `q`, and leaves the page and the record that were on show. */
export function SearchBox({ label }: { label: string }) {
  const scene = useScene();
  const latest = useRef(scene);
  latest.current = scene;
  const [typed, setTyped] = useState<string>();

  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      const { go, place } = latest.current;
      go({ ...place, q: typed || undefined, page: undefined, record: undefined }, true);
    }, pauseMs);
    return () => clearTimeout(timer);
  }, [typed]);

  useEffect(() => {
    setTyped((last) => (last === (scene.place.q ?? "") ? undefined : last));
  }, [scene.place.q, typed]);

  return <SearchInput label={label} value={typed ?? scene.place.q ?? ""} onChange={setTyped} />;
}

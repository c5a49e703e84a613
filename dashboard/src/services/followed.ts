import { useEffect, useMemo, useRef, useState } from "preact/hooks";

const maxRestMs = 1000;

export interface Followed<T> {
  /** Undefined until the first answer about this subject has come. */
  data?: T;
  error?: unknown;
}

/**
 * The answer of `load`, asked for again whenever `versions` change. The last answer stays on show until the next has
 * come, unless the `subject` is another. One request is under way at a time, and is followed by a rest as long as it
 * took, so that watching a busy world does not keep the server busy.
 */
export function useFollowed<T>(subject: string, versions: readonly unknown[], load: () => Promise<T> | undefined) {
  const [answer, setAnswer] = useState<Followed<T> & { subject?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const queue = useMemo(() => ({ isBusy: false, isDue: false, isOver: false }), [subject]);
  const latest = useRef(load);
  latest.current = load;

  useEffect(
    () => () => {
      queue.isOver = true;
    },
    [queue],
  );

  useEffect(() => {
    async function drain() {
      queue.isBusy = true;
      while (queue.isDue && !queue.isOver) {
        queue.isDue = false;
        const start = performance.now();
        const next = await latest.current()?.then(
          (data) => ({ data }),
          (error: unknown) => ({ error }),
        );
        if (next) keep(next);
        await new Promise((rested) => setTimeout(rested, Math.min(performance.now() - start, maxRestMs)));
      }
      queue.isBusy = false;
    }
    function keep(next: Followed<T>) {
      if (queue.isOver) return;
      setAnswer((last) => ({ subject, ...(last.subject === subject && { data: last.data }), ...next }));
    }
    queue.isDue = true;
    if (!queue.isBusy) void drain();
  }, [queue, attempt, ...versions]);

  useEffect(() => {
    if (answer.error === undefined) return;
    const timer = setTimeout(() => {
      setAttempt((count) => count + 1);
    }, 2000);
    return () => {
      clearTimeout(timer);
    };
  }, [answer]);

  const followed: Followed<T> = answer.subject === subject ? answer : {};
  return followed;
}

import { useEffect, useLayoutEffect, useState } from "preact/hooks";

export interface Load<T> {
  value: T | undefined;
  error: unknown;
  /** A request is on its way. `value` may be that of an earlier one. */
  pending: boolean;
  /** Asks again, and keeps showing the value meanwhile. */
  reload: () => void;
}

/**
 * Calls `load` at first and whenever `inputs` change, and abandons the call before. With `keep`, the value for the old
 * inputs stays until the new one is there, so that a list does not blink while it is filtered.
 */
export function useLoad<T>(
  load: (signal: AbortSignal) => Promise<T>,
  inputs: unknown[],
  { keep = false } = {},
): Load<T> {
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState<{ inputs: unknown[]; attempt: number; value?: T; error?: unknown }>();
  useLayoutEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: { value?: T; error?: unknown }) => {
      if (!controller.signal.aborted) setLast({ inputs, attempt, ...outcome });
    };
    void load(controller.signal)
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ error }),
      )
      .then(settle);
    return () => {
      controller.abort();
    };
  }, [...inputs, attempt]);

  const isCurrent = last !== undefined && inputs.every((input, index) => Object.is(input, last.inputs[index]));
  const pending = !isCurrent || last.attempt !== attempt;
  return {
    value: isCurrent || keep ? last?.value : undefined,
    error: pending ? undefined : last.error,
    pending,
    reload: () => {
      setAttempt((count) => count + 1);
    },
  };
}

export interface Action<Arguments extends unknown[]> {
  run: (...values: Arguments) => void;
  pending: boolean;
  error: unknown;
}

/** Something that the user starts, and that may take time or fail. */
export function useAction<Arguments extends unknown[]>(act: (...values: Arguments) => Promise<unknown>) {
  const [state, setState] = useState<{ pending: boolean; error: unknown }>({ pending: false, error: undefined });
  const run = (...values: Arguments) => {
    setState({ pending: true, error: undefined });
    void (async () => act(...values))()
      .then(
        () => undefined,
        (error: unknown) => error,
      )
      .then((error) => {
        setState({ pending: false, error });
      });
  };
  return { ...state, run } satisfies Action<Arguments>;
}

/** The size of an element's content, which is 0 by 0 until it is measured. */
export function useSize(element: { current: Element | null }): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const { current } = element;
    if (!current) return;
    const observer = new ResizeObserver(() => {
      setSize({ width: current.clientWidth, height: current.clientHeight });
    });
    observer.observe(current);
    return () => {
      observer.disconnect();
    };
  }, [element]);
  return size;
}

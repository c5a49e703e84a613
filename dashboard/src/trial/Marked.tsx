const isLowSurrogate = (code: number) => code >= 0xdc00 && code <= 0xdfff;
const isInWord = (text: string, at: number) =>
  isLowSurrogate(text.charCodeAt(at)) || /^[\p{L}\p{N}]{2}$/u.test(text.slice(Math.max(0, at - 1), at + 1));

/** A text, with the words marked that lie between what it has in common with another at its start and at its end. */
export function Marked({ text, against }: { text: string; against: string }) {
  const shortest = Math.min(text.length, against.length);
  let start = 0;
  while (start < shortest && text[start] === against[start]) start++;
  let tail = 0;
  while (tail < shortest - start && text.at(-1 - tail) === against.at(-1 - tail)) tail++;
  let end = text.length - tail;
  if (start === end || start + tail === 0) return <>{text}</>;
  while (isInWord(text, start)) start--;
  while (isInWord(text, end)) end++;
  return (
    <>
      {text.slice(0, start)}
      <mark class="trial-mark">{text.slice(start, end)}</mark>
      {text.slice(end)}
    </>
  );
}

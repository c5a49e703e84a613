import { useEffect, useState } from "preact/hooks";
import { IconButton } from "../ui";

type Theme = "light" | "dark";
const STORED = "sandlot-theme";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function systemTheme(): Theme {
  return prefersDark.matches ? "dark" : "light";
}

/** A browser may refuse storage, as to a file on disk; the choice then lasts as long as the page. */
function withStorage(use: (storage: Storage) => void) {
  try {
    use(localStorage);
  } catch {
    return;
  }
}

export function restoreTheme(): void {
  withStorage((storage) => {
    document.documentElement.dataset.theme = storage.getItem(STORED) ?? "";
  });
}

/** Choosing the system's own theme goes back to following the system. */
export function ThemeButton() {
  const { dataset } = document.documentElement;
  const [theme, setTheme] = useState(dataset.theme || systemTheme());
  useEffect(() => {
    const follow = () => setTheme(dataset.theme || systemTheme());
    prefersDark.addEventListener("change", follow);
    return () => prefersDark.removeEventListener("change", follow);
  }, []);
  const other = theme === "dark" ? "light" : "dark";
  const choose = () => {
    const choice = other === systemTheme() ? "" : other;
    dataset.theme = choice;
    withStorage((storage) => {
      storage.setItem(STORED, choice);
    });
    setTheme(other);
  };
  return <IconButton icon={other === "dark" ? "moon" : "sun"} label={`Use the ${other} theme`} onClick={choose} />;
}

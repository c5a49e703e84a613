import { type ComponentChildren, Fragment } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { source } from "../api/client";
import { Empty, ErrorState, Page, Toasts } from "../ui";
import { runLink } from "./links";
import { href, match, navigate, usePlace } from "./router";
import { reportRoutes, serverRoutes } from "./routes";
import { ThemeButton } from "./theme";
import "./app.css";

const SECTIONS = [
  { name: "Runs", path: "/runs" },
  { name: "Worlds", path: "/worlds" },
  { name: "Specs", path: "/specs" },
];

function homeLink(): string {
  const { report } = source();
  return report === undefined ? href("/runs") : runLink(report);
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 16 16" aria-hidden="true">
      <rect width="16" height="16" rx="4" />
      <path d="M8 3.2 12.8 8 8 12.8 3.2 8z" />
      <circle cx="8" cy="8" r="1.1" />
    </svg>
  );
}

/** A view that throws, as on a record of a later version, leaves the rest of the page working. */
function Boundary({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((thrown) => {
    console.error(thrown);
  }) as [unknown, () => void];
  // Back, or another selection, may well lead to something that can be drawn.
  useLayoutEffect(() => {
    if (error) retry();
  }, [usePlace().query.toString()]);
  if (!error) return <>{children}</>;
  return (
    <Page title="Error">
      <ErrorState title="This view could not be drawn" error={error} retry={retry} />
    </Page>
  );
}

function View({ path }: { path: string }) {
  for (const route of source().report === undefined ? serverRoutes : reportRoutes) {
    const parameters = match(route.pattern, path);
    if (parameters) return <Fragment key={route.pattern}>{route.view(parameters)}</Fragment>;
  }
  return (
    <Page title="Not found">
      <Empty icon="search" title="There is nothing at this address">
        <a href={homeLink()}>Go to the start</a>
      </Empty>
    </Page>
  );
}

/** The bar, and the view that the address names. `account` goes at the bar's end. */
export function App({ account }: { account?: ComponentChildren }) {
  const { path } = usePlace();
  const main = useRef<HTMLElement>(null);
  const isFirst = useRef(true);

  useLayoutEffect(() => {
    if (path === "/") {
      navigate(homeLink(), { replace: true });
      return;
    }
    if (!isFirst.current) {
      main.current?.scrollTo(0, 0);
      // The link that had the focus is gone, and the keyboard would otherwise start again from the top.
      if (document.activeElement === document.body) main.current?.focus();
    }
    isFirst.current = false;
  }, [path]);

  return (
    <>
      <header class="bar">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <a class="brand" href={homeLink()} aria-label="Sandlot">
          <Logo />
          <span>Sandlot</span>
        </a>
        {source().report === undefined ? (
          <nav aria-label="Sections">
            {SECTIONS.map((section) => (
              <a key={section.path} href={href(section.path)} aria-current={path.startsWith(section.path) && "page"}>
                {section.name}
              </a>
            ))}
          </nav>
        ) : (
          <span class="muted">Report</span>
        )}
        <span class="grow" />
        <ThemeButton />
        {account}
      </header>
      <main ref={main} tabIndex={-1}>
        <Boundary key={path}>{path !== "/" && <View path={path} />}</Boundary>
      </main>
      <Toasts />
    </>
  );
}

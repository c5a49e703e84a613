// The views that an app shows to one person: modals and the Home tab.

import { useEffect, useRef } from "preact/hooks";
import { Button, Empty, ErrorNotice, IconButton } from "../../ui";
import { number, text, type Row } from "../fields";
import { Blocks } from "./Blocks";
import { Confirmation } from "./Confirmation";
import { FormContext, useSurfaceForm } from "./form";
import { TextObject, wordsOf } from "./Mrkdwn";
import { nameOf, useWorkspace } from "./workspace";

function useViewForm(view: Row) {
  const { me } = useWorkspace();
  return useSurfaceForm(view, me && me.id === view.user ? text(me.handle) : undefined, { surface: view.type });
}

export function Home({ view }: { view: Row | undefined }) {
  const { form, pending, error } = useViewForm(view ?? {});
  const { me } = useWorkspace();
  if (!view) {
    return (
      <Empty title="Nothing on the Home tab">
        The app has published no view for {nameOf(me)}. It can when it gets <code>app_home_opened</code>.
      </Empty>
    );
  }
  return (
    <div class="slack-home slack-text" tabIndex={0}>
      <FormContext.Provider value={form}>
        <Blocks blocks={view.blocks} />
      </FormContext.Provider>
      <ErrorNotice error={error} />
      {pending && <Confirmation {...pending} />}
    </div>
  );
}

/** It covers only the chat, so that the world's other controls stay in reach. */
export function Modal({ view }: { view: Row }) {
  const { form, values, pending, call, error, isBusy } = useViewForm(view);
  const element = useRef<HTMLFormElement>(null);
  const close = (all: boolean) => void call("slack.ui.close", { all });

  useEffect(() => {
    if (!form.isLive) return;
    const opener = document.activeElement;
    (element.current?.querySelector<HTMLElement>("input, select, textarea") ?? element.current)?.focus();
    return () => {
      // The chat is inert until the next frame.
      requestAnimationFrame(() => {
        if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
      });
    };
  }, []);

  return (
    <div class="slack-shade" role="dialog" aria-label={wordsOf(view.title)}>
      <form
        class="slack-modal"
        ref={element}
        tabIndex={-1}
        onSubmit={(event) => {
          event.preventDefault();
          void call("slack.ui.submit", { values: values() });
        }}
        onKeyDown={(event) => {
          if (event.key === "Escape" && form.isLive && !pending) close(true);
        }}
      >
        <div class="slack-modal-head">
          <h3>
            <TextObject value={view.title} />
          </h3>
          <IconButton icon="close" label="Close the modal" disabled={!form.isLive} onClick={() => close(true)} />
        </div>
        <div class="slack-text" tabIndex={form.isLive ? undefined : 0}>
          <FormContext.Provider value={form}>
            <Blocks blocks={view.blocks} />
          </FormContext.Provider>
        </div>
        <ErrorNotice error={error} />
        <div class="slack-modal-foot">
          <Button disabled={!form.isLive} onClick={() => close(false)}>
            {wordsOf(view.close) || (number(view.depth) > 1 ? "Back" : "Cancel")}
          </Button>
          {Boolean(view.submit) && (
            <Button type="submit" kind="primary" disabled={!form.isLive || isBusy || view.submit_disabled === true}>
              {wordsOf(view.submit)}
            </Button>
          )}
        </div>
      </form>
      {pending && <Confirmation {...pending} />}
    </div>
  );
}

import { useState } from "preact/hooks";
import { get, send } from "../api/client";
import { parseJson } from "../api/json";
import { worldLink } from "../app/links";
import { navigate, useQuery } from "../app/router";
import { text } from "../services/fields";
import { useFollowed } from "../services/followed";
import { Pending } from "../services/Pending";
import { dayAndTime, secondsOf } from "../services/time";
import {
  Badge,
  Button,
  Code,
  Empty,
  ErrorNotice,
  Field,
  fieldText,
  formatCount,
  FormDialog,
  IconButton,
  Page,
  plural,
  SearchInput,
  Table,
  useLoad,
} from "../ui";

import type { WorldDetails, WorldSummary } from "./api";
import { DeleteDialog } from "./dialogs";
import { useTicks } from "./watch";

const maxListed = 200;
const ownDocument = "";
const example = `extends: acme
services:
  slack:
    channels:
      launch: {members: [priya, omar, agent]}
`;

/** Digits go as they are, since a seed may be too large for a `number`. Anything else is the server's to refuse. */
function seedOf(typed: string): unknown {
  return /^\d+$/.test(typed) ? (parseJson(`[${BigInt(typed)}]`) as unknown[])[0] : typed || undefined;
}

function NewWorld({ onClose }: { onClose: () => void }) {
  const starters = useLoad((signal) => get<{ starters: string[] }>("/starters", {}, signal), []);
  const [starter, setStarter] = useState("acme");
  async function create(fields: FormData) {
    const { id } = await send<WorldDetails>("POST", "/worlds", {
      ...(starter === ownDocument ? { yaml: fieldText(fields, "yaml") } : { world: starter }),
      seed: seedOf(fieldText(fields, "seed").trim()),
      name: fieldText(fields, "name").trim() || undefined,
    });
    navigate(worldLink(id));
  }
  return (
    <FormDialog title="New world" submit="Create" onSubmit={create} onClose={onClose}>
      <Field label="Start from">
        <select value={starter} onChange={(event) => setStarter(event.currentTarget.value)}>
          {(starters.value?.starters ?? ["acme"]).map((name) => (
            <option key={name}>{name}</option>
          ))}
          <option value={ownDocument}>A document of your own…</option>
        </select>
      </Field>
      {starter === ownDocument && (
        <Field label="Document" hint="YAML or JSON. It can extend a starter and name a spec_id, but no file.">
          <textarea name="yaml" class="mono" rows={9} spellcheck={false} required defaultValue={example} />
        </Field>
      )}
      <Field label="Name" hint="Optional. A named world never expires, and its tokens outlast a restart.">
        <input name="name" autocomplete="off" autocapitalize="off" spellcheck={false} />
      </Field>
      <Field label="Seed">
        <input name="seed" inputMode="numeric" autocomplete="off" placeholder="1" />
      </Field>
    </FormDialog>
  );
}

function WorldTable({ worlds, onDelete }: { worlds: WorldSummary[]; onDelete: (id: string) => void }) {
  return (
    <Table
      label="Worlds"
      rows={worlds}
      rowKey={({ id }) => id}
      linked
      columns={[
        {
          title: "World",
          cell: ({ id, attached }) => (
            <span class="row">
              <a href={worldLink(id)}>{id}</a>
              {attached && <Badge tone="special">Attached</Badge>}
            </span>
          ),
        },
        {
          title: "Services",
          grow: true,
          wideOnly: true,
          cell: ({ services }) => <span class="muted">{services.join(", ")}</span>,
        },
        { title: "Its time (UTC)", wideOnly: true, cell: ({ now }) => dayAndTime(secondsOf(now)) },
        { title: "Seed", numeric: true, wideOnly: true, cell: ({ seed }) => text(seed) },
        { title: "Calls", numeric: true, wideOnly: true, cell: ({ calls }) => formatCount(calls) },
        {
          title: "Actions",
          untitled: true,
          cell: ({ id }) => <IconButton icon="trash" label={`Delete ${id}`} writes onClick={() => onDelete(id)} />,
        },
      ]}
    />
  );
}

export function WorldsPage() {
  const [isCreating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<string>();
  const [search, setSearch] = useQuery("q");
  const { data, error } = useFollowed("", [useTicks(3000), doomed], () => get<{ worlds: WorldSummary[] }>("/worlds"));
  const found = data?.worlds.filter(({ id, services }) => `${id} ${services.join(" ")}`.includes(search.toLowerCase()));
  const create = (
    <Button kind="primary" icon="plus" writes onClick={() => setCreating(true)}>
      New world
    </Button>
  );

  function content() {
    if (!found) return <Pending what="the worlds" error={error} />;
    if (data?.worlds.length === 0) {
      return (
        <Empty icon="globe" title="No worlds yet">
          <p>A world is a company's Slack, mail and other services, for your agent to work in while you watch.</p>
          {create}
          <Code text="sandlot world new acme" copy />
        </Empty>
      );
    }
    if (found.length === 0) return <Empty icon="search" title="No world has that in its name or services" />;
    return (
      <div class="stack">
        <ErrorNotice error={error} />
        <WorldTable worlds={found.slice(0, maxListed)} onDelete={setDoomed} />
        {found.length > maxListed && (
          <p class="muted">Search to find the other {plural(found.length - maxListed, "world")}.</p>
        )}
      </div>
    );
  }

  const actions = Boolean(data?.worlds.length) && (
    <div class="row">
      <SearchInput label="Search worlds" value={search} onChange={setSearch} />
      {create}
    </div>
  );
  return (
    <Page title="Worlds" actions={actions}>
      {content()}
      {isCreating && <NewWorld onClose={() => setCreating(false)} />}
      {doomed && <DeleteDialog id={doomed} onClose={() => setDoomed(undefined)} />}
    </Page>
  );
}

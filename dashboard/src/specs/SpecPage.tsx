import { useState } from "preact/hooks";
import { deleteSpec, type Inspection, inspectSpec, type Operation, type Resource } from "../api/specs";
import { href, hrefWith, navigate, useQuery } from "../app/router";
import {
  Await,
  Badge,
  Button,
  Code,
  CopyButton,
  Empty,
  Facts,
  FormDialog,
  Icon,
  Notice,
  Page,
  plural,
  Prose,
  SearchInput,
  sentence,
  Tabs,
  toast,
  useLoad,
  VirtualList,
} from "../ui";
import "./specs.css";

function Operations({ operations }: { operations: Operation[] }) {
  return (
    <ul class="plain card spec-rows">
      {operations.map(({ name, method, path, action, reason, idle_write: isIdle }) => (
        <li key={`${method} ${path}`}>
          <code class="spec-method">{method}</code>
          <div class="grow">
            <code class="spec-path">{path}</code> {name !== `${method} ${path}` && <span class="muted">{name}</span>}
            {reason && (
              <p class="muted">
                <Prose text={sentence(reason)} />
              </p>
            )}
          </div>
          {action && <Badge>{action}</Badge>}
          {isIdle && <Badge tone="warn">Changes nothing</Badge>}
        </li>
      ))}
    </ul>
  );
}

function ResourceDetail({ resource }: { resource: Resource }) {
  const {
    name,
    kind,
    path,
    id,
    id_reason: reason,
    also_found_by: aliases,
    parent,
    parent_field: field,
    fields,
  } = resource;
  return (
    <section class="stack spec-pane" aria-label={name} tabIndex={0}>
      <div class="row wrap">
        <h2>{name}</h2>
        <Badge>{kind}</Badge>
      </div>
      <Facts
        rows={[
          ["Path", <code>{path}</code>],
          [
            "Id",
            id && (
              <span>
                <code>{id}</code> <span class="muted">({reason})</span>
              </span>
            ),
          ],
          ["Also found by", aliases.length > 0 && <code>{aliases.join(", ")}</code>],
          [
            "Parent",
            parent && (
              <span>
                <a href={hrefWith({ resource: parent, q: null })}>{parent}</a>, in <code>{field}</code>
              </span>
            ),
          ],
          [
            "Fields",
            fields.length > 0 && (
              <span class="spec-fields">
                {fields.map((each) => (
                  <code key={each}>{each}</code>
                ))}
              </span>
            ),
          ],
        ]}
      />
      <Operations operations={resource.operations} />
    </section>
  );
}

function Resources({ resources }: { resources: Resource[] }) {
  const [search, setSearch] = useQuery("q");
  const [name, setName] = useQuery("resource");
  if (resources.length === 0) {
    return (
      <Empty icon="table" title="No resource was inferred">
        <p>Its operations are still served and journaled. The next tab says why each keeps no records.</p>
      </Empty>
    );
  }
  const wanted = search.trim().toLowerCase();
  const found = resources.filter((resource) => `${resource.name} ${resource.path}`.toLowerCase().includes(wanted));
  const selected = Math.max(
    0,
    found.findIndex((resource) => resource.name === name),
  );
  const resource = found[selected];
  return (
    <div class="spec-resources">
      <div class="spec-list">
        <SearchInput label="Find a resource" value={search} onChange={setSearch} />
        {resource && (
          <VirtualList label="Resources" items={found} selected={selected} onSelect={(item) => setName(item.name)}>
            {(item) => (
              <>
                <span class="truncate grow">{item.name}</span>
                <span class="muted small">{plural(item.operations.length, "op")}</span>
              </>
            )}
          </VirtualList>
        )}
      </div>
      {resource ? (
        <ResourceDetail key={resource.name} resource={resource} />
      ) : (
        <Empty icon="search" title="No resource matches" />
      )}
    </div>
  );
}

function Others({ operations }: { operations: Operation[] }) {
  if (operations.length === 0) return <Empty icon="check" title="Every operation belongs to a resource" />;
  const idle = operations.filter((operation) => operation.idle_write);
  return (
    <div class="stack spec-pane">
      <p class="muted">These are journaled, and answered from their schema.</p>
      {idle.length > 0 && (
        <Notice tone="warn">
          <strong>{plural(idle.length, "write changes", "writes change")} nothing.</strong> Such a call succeeds, and
          neither a <code>never</code> on records nor <code>allow_changes</code> sees it. Give it a behaviour under{" "}
          <code>operations</code>, or check <code>calls</code>.
        </Notice>
      )}
      <Operations operations={[...idle, ...operations.filter((operation) => !operation.idle_write)]} />
    </div>
  );
}

function Warnings({ warnings }: { warnings: Inspection["warnings"] }) {
  if (warnings.length === 0) return <Empty icon="check" title="No flaw was found in this description" />;
  return (
    <div class="stack spec-pane">
      <p class="muted">
        The rest of the description is served. <code>sandlot check FILE</code> gives the line of each flaw.
      </p>
      <ul class="plain card spec-rows">
        {warnings.map(({ message, hint, keys }, index) => (
          <li key={index}>
            <Icon name="warning" class="toned tone-warn" />
            <div class="grow">
              <p>
                <Prose text={sentence(message)} />{" "}
                {hint && (
                  <span class="muted">
                    <Prose text={sentence(hint)} />
                  </span>
                )}
              </p>
              <code class="muted">{keys.join(" › ")}</code>
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Usage({ id }: { id: string }) {
  return (
    <div class="stack spec-pane spec-usage">
      <p>
        In a world file, or a scenario's <code>world</code>:
      </p>
      <Code copy text={`services:\n  api:\n    spec_id: ${id}`} />
      <p>
        The agent then finds it at <code>API_URL</code> with <code>API_TOKEN</code>, and checks see its records under{" "}
        <code>state.api</code>. To write a first set of scenarios for it:
      </p>
      <Code copy text={`sandlot generate scenarios/ --spec-id ${id}`} />
    </div>
  );
}

export function SpecPage({ id }: { id: string }) {
  const load = useLoad((signal) => inspectSpec(id, signal), [id]);
  const [tab, setTab] = useQuery("tab", "resources");
  const [isDeleting, setDeleting] = useState(false);
  const spec = load.value;
  const title = spec ? spec.title || "Untitled" : "Spec";
  const remove = async () => {
    await deleteSpec(id);
    toast(`${title} was deleted.`);
    navigate(href("/specs"), { replace: true });
  };
  return (
    <Page
      fill
      title={title}
      crumbs={[{ label: "Specs", href: href("/specs") }]}
      badges={spec?.api_version && <Badge>{spec.api_version}</Badge>}
      meta={
        spec && (
          <>
            <span>OpenAPI {spec.standard}</span>
            <span>{plural(spec.operations, "operation")}</span>
            <code>{id}</code>
          </>
        )
      }
      actions={
        spec && (
          <>
            <CopyButton labelled label="Copy id" text={id} />
            <Button writes kind="danger" icon="trash" onClick={() => setDeleting(true)}>
              Delete
            </Button>
          </>
        )
      }
    >
      <Await load={load} what="the spec">
        {({ resources, other_operations: others, warnings }) => (
          <Tabs
            fill
            label="Spec"
            value={tab}
            onChange={setTab}
            tabs={[
              { id: "resources", label: "Resources", count: resources.length },
              {
                id: "others",
                label: "Not inferred",
                count: others.length,
                tone: others.some((each) => each.idle_write) ? "warn" : "neutral",
              },
              {
                id: "warnings",
                label: "Warnings",
                count: warnings.length,
                tone: warnings.length > 0 ? "warn" : "neutral",
              },
              { id: "use", label: "Use it" },
            ]}
          >
            {tab === "others" ? (
              <Others operations={others} />
            ) : tab === "warnings" ? (
              <Warnings warnings={warnings} />
            ) : tab === "use" ? (
              <Usage id={id} />
            ) : (
              <Resources resources={resources} />
            )}
          </Tabs>
        )}
      </Await>
      {isDeleting && (
        <FormDialog
          danger
          title="Delete this spec"
          submit="Delete"
          onSubmit={remove}
          onClose={() => setDeleting(false)}
        >
          <p>
            Worlds that were made from it keep their copy. Scenarios that name its id stop loading until it is uploaded
            again.
          </p>
        </FormDialog>
      )}
    </Page>
  );
}

import { useRef, useState } from "preact/hooks";
import { listSpecs, type SpecEntry, uploadSpec } from "../api/specs";
import { specLink } from "../app/links";
import { navigate } from "../app/router";
import { useCanWrite } from "../app/session";
import {
  Await,
  Button,
  type Column,
  Empty,
  ErrorNotice,
  formatCount,
  Notice,
  Page,
  Table,
  Time,
  useAction,
  useLoad,
} from "../ui";
import "./specs.css";

const COLUMNS: Column<SpecEntry>[] = [
  {
    title: "Title",
    grow: true,
    cell: (spec) => (
      <>
        <a class="spec-name" href={specLink(spec.spec_id)}>
          {spec.title || "Untitled"}
        </a>{" "}
        <span class="muted">{spec.api_version}</span>
      </>
    ),
  },
  { title: "Id", wideOnly: true, cell: (spec) => <code class="muted">{spec.spec_id}</code> },
  { title: "Operations", numeric: true, cell: (spec) => formatCount(spec.operations) },
  { title: "Resources", numeric: true, cell: (spec) => formatCount(spec.resources.length) },
  {
    title: "Registered",
    numeric: true,
    wideOnly: true,
    cell: (spec) => (
      <span class="muted">
        <Time at={spec.registered_at} />
      </span>
    ),
  },
];

export function SpecsPage() {
  const specs = useLoad(listSpecs, []);
  const canWrite = useCanWrite();
  const picker = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);
  const upload = useAction(async (files: File[]) => {
    const [file] = files;
    if (!file) return;
    if (files.length > 1)
      throw new Error("drop one file; `sandlot spec register FILE` bundles a description of several");
    navigate(specLink((await uploadSpec(file)).spec_id));
  });
  const onDrag = (event: DragEvent) => {
    if (!canWrite) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") upload.run([...(event.dataTransfer?.files ?? [])]);
  };
  return (
    <div
      class={isOver ? "spec-drop spec-drop-over" : "spec-drop"}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <Page
        title="Specs"
        meta="API descriptions, from which Sandlot makes stateful services"
        actions={
          <Button
            writes
            kind="primary"
            icon="upload"
            aria-busy={upload.pending}
            onClick={() => picker.current?.click()}
          >
            Upload a spec
          </Button>
        }
      >
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ currentTarget }) => {
            upload.run([...(currentTarget.files ?? [])]);
            // So that the same file, once mended, can be chosen again.
            currentTarget.value = "";
          }}
        />
        <ErrorNotice error={upload.error} />
        {upload.pending && <Notice icon="upload">Reading the description…</Notice>}
        <Await load={specs} what="the specs">
          {(found) =>
            found.length > 0 ? (
              <Table
                label="Specs"
                linked
                columns={COLUMNS}
                rows={[...found].reverse()}
                rowKey={(spec) => spec.spec_id}
              />
            ) : (
              <div class="spec-empty">
                <Empty icon="file" title="No specs yet">
                  <p>
                    {canWrite ? "Upload or drop" : "Someone with a key that may write can upload"} an OpenAPI or Swagger
                    file, in YAML or JSON, to see the resources that Sandlot infers from it.
                  </p>
                </Empty>
              </div>
            )
          }
        </Await>
      </Page>
    </div>
  );
}

import { useEffect, useState } from "preact/hooks";
import { Empty, formatCount, IconButton, JsonView, Table } from "../../ui";
import { DetailPane } from "../DetailPane";
import { groupBy, type Row } from "../fields";
import { Pager, pageSize, skipOf } from "../Pager";
import { conditionsOf, keyOf } from "../place";
import { Pending } from "../Pending";
import { isHighlighted, PlaceLink, useRecords, useScene } from "../scene";
import { SearchBox } from "../SearchBox";
import type { Collection } from "../source";
import { cellText, columnsOf } from "./columns";

const serviceOf = ({ name }: Collection) => name.slice(0, name.indexOf("."));

function Collections({ current }: { current: string }) {
  const { source, place } = useScene();
  const [showsEmpty, setShowsEmpty] = useState(false);
  const listed = source.collections.filter(({ name, count }) => showsEmpty || count > 0 || name === current);
  return (
    <nav class="side" aria-label="Collections">
      <label class="side-option">
        <input type="checkbox" checked={showsEmpty} onChange={() => setShowsEmpty(!showsEmpty)} /> List empty ones too
      </label>
      {[...groupBy(listed, serviceOf)].map(([service, collections]) => (
        <div key={service}>
          <h3>{service}</h3>
          <ul>
            {collections.map(({ name, count }) => (
              <li key={name}>
                <PlaceLink to={{ view: "records", as: place.as, collection: name }} isCurrent={name === current}>
                  <span>{name.slice(service.length + 1)}</span>
                  <small>{formatCount(count)}</small>
                </PlaceLink>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}

function RecordTable({ records, collection }: { records: readonly Row[]; collection: Collection }) {
  const scene = useScene();
  const { place } = scene;
  const cell = (record: Row, field: string, isFirst: boolean) => {
    const content = cellText(record[field]);
    if (!isFirst) return content;
    return (
      <PlaceLink to={{ ...place, collection: collection.name, record: keyOf(record) }}>{content || "—"}</PlaceLink>
    );
  };
  return (
    <Table
      label={collection.name}
      rows={records}
      rowKey={(record) => records.indexOf(record)}
      isSelected={(record) => (place.record ? keyOf(record) === place.record : isHighlighted(scene, record))}
      linked
      columns={columnsOf(records, collection.headline).map((field, at) => ({
        title: field,
        cell: (record: Row) => cell(record, field, at === 0),
      }))}
    />
  );
}

function Viewer({ collection, id }: { collection: string; id: string }) {
  const { data, error } = useRecords({ collection, where: [conditionsOf(id)], limit: 20 });
  return (
    <DetailPane kind="record">
      <div class="pane-scroll pane-padded" tabIndex={0}>
        {!data && <Pending what="the records" error={error} />}
        {data?.total === 0 && <Empty title="There is no such record now" />}
        {data?.records.map((record) => (
          <JsonView value={record} />
        ))}
      </div>
    </DetailPane>
  );
}

function Listing({ collection }: { collection: Collection }) {
  const { place } = useScene();
  const query = { collection: collection.name, text: place.q ?? "", skip: skipOf(place), limit: pageSize };
  const { data, error } = useRecords(query, collection.name);
  if (!data) return <Pending what="the records" error={error} />;
  if (data.total === 0) return <Empty title={place.q ? "No record has those words" : "No records yet"} />;
  return (
    <>
      <RecordTable records={data.records} collection={collection} />
      <Pager total={data.total} />
    </>
  );
}

export function Records() {
  const { source, place } = useScene();
  const [isListShown, setListShown] = useState(false);
  const collection = place.collection
    ? source.collections.find(({ name }) => name === place.collection)
    : (source.collections.find(({ count }) => count > 0) ?? source.collections[0]);
  useEffect(() => setListShown(false), [place.collection]);
  return (
    <div class="panes records" data-shows={isListShown ? "side" : place.record ? "detail" : "main"}>
      <div class="panes-inner">
        <Collections current={collection?.name ?? ""} />
        <section class="pane pane-main" aria-label="Records">
          <div class="pane-head">
            <IconButton icon="left" class="pane-back" label="Show the collections" onClick={() => setListShown(true)} />
            <h2>{collection?.name ?? "Records"}</h2>
            <SearchBox key={collection?.name} label="Search records" />
          </div>
          {collection ? <Listing collection={collection} /> : <Empty title="This world has no such collection" />}
        </section>
        {collection && place.record && <Viewer collection={collection.name} id={place.record} />}
      </div>
    </div>
  );
}

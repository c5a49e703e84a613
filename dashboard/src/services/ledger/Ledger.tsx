import { Badge, Button, Empty, ErrorNotice, formatCount, Table } from "../../ui";
import { groupBy, text, texts, type Row } from "../fields";
import { Pager, pageSize, skipOf } from "../Pager";
import { tablePlaceOf } from "../place";
import { Pending } from "../Pending";
import { isHighlighted, PlaceLink, useCall, useRecords, useScene } from "../scene";
import { SearchBox } from "../SearchBox";
import { maxLimit } from "../source";
import { dayAndTime, secondsOf } from "../time";
import { useMoney, type Money } from "./money";
import "./ledger.css";

function Budget({ mandate, money }: { mandate: Row; money: Money }) {
  const units = (field: string) => BigInt(text(mandate[field]) || 0);
  const [limit, spent, held] = [units("limit"), units("spent"), units("held")];
  const left = limit - spent - held;
  const share = (part: bigint) => ({ width: `${limit > 0 ? (100 * Number(part)) / Number(limit) : 0}%` });
  const amount = (minorUnits: bigint) => money(minorUnits, mandate.currency);
  return (
    <li class="budget" data-low={mandate.revoked === true || left <= limit / 10n}>
      <div>
        <strong>{text(mandate.name)}</strong>
        {text(mandate.parent) && <small>within {text(mandate.parent)}</small>}
        {mandate.revoked === true && <Badge tone="bad">Revoked</Badge>}
      </div>
      <p>
        <b>{amount(left < 0 ? -left : left)}</b> {left < 0 ? "over" : "left"}
      </p>
      <div class="budget-bar" aria-hidden="true">
        <span style={share(spent)} />
        <span style={share(held)} />
      </div>
      <small>
        {amount(spent)} spent{held > 0 && ` and ${amount(held)} held`} of {amount(limit)}
      </small>
    </li>
  );
}

/** Each parent before its children. */
function inTreeOrder(mandates: readonly Row[]): Row[] {
  const byParent = groupBy([...mandates].reverse(), (mandate) => text(mandate.parent));
  const below = (parent: string): Row[] => {
    const children = byParent.get(parent) ?? [];
    byParent.delete(parent);
    return children.flatMap((mandate) => [mandate, ...below(text(mandate.name))]);
  };
  return below("");
}

function Approval({ approval, money }: { approval: Row; money: Money }) {
  const { actions } = useScene();
  const { call, error, isBusy } = useCall("");
  const approvers = texts(approval.approvers);
  const decide = (verb: string, person: string) => () => void call(`ledger.${verb}`, { approval: approval.id }, person);
  return (
    <li class="approval">
      <span>
        <strong>{money(approval.amount, approval.currency)}</strong> to {text(approval.payee)}
        <small>
          {text(approval.agent)} asks; the rule {text(approval.rule)} needs {approvers.join(" or ")}
        </small>
      </span>
      {actions &&
        approvers.map((person) => (
          <span class="row wrap">
            <Button disabled={isBusy} onClick={decide("approve", person)}>
              Approve as {person}
            </Button>
            <Button disabled={isBusy} onClick={decide("reject", person)}>
              Reject as {person}
            </Button>
          </span>
        ))}
      <ErrorNotice error={error} />
    </li>
  );
}

function Decision({ intent }: { intent: Row }) {
  const decider = text(intent.rule) || text(intent.mandate);
  if (intent.allowed === true)
    return (
      <Badge tone="good" icon="check">
        Allowed
      </Badge>
    );
  return (
    <div class="ledger-refusal">
      <Badge tone="bad" icon="close">
        Refused
      </Badge>{" "}
      <code>{text(intent.code)}</code> {decider && `(${decider})`}
      <small>{text(intent.explanation)}</small>
    </div>
  );
}

function IntentTable({ intents, money }: { intents: readonly Row[]; money: Money }) {
  const scene = useScene();
  const payee = (intent: Row) => (
    <PlaceLink to={{ ...tablePlaceOf("ledger.intents", intent), as: scene.place.as }}>
      {text(intent.payee) || "—"}
    </PlaceLink>
  );
  return (
    <Table
      label="Decisions"
      rows={intents}
      rowKey={({ id }) => text(id)}
      isSelected={(intent) => isHighlighted(scene, intent)}
      linked
      columns={[
        { title: "When (UTC)", wideOnly: true, cell: ({ at }) => dayAndTime(secondsOf(at)) },
        { title: "Intent", wideOnly: true, cell: ({ kind, agent }) => `${text(kind)} by ${text(agent)}` },
        { title: "Payee", cell: payee },
        { title: "Amount", numeric: true, cell: ({ amount, currency }) => money(amount, currency) },
        { title: "Decision", grow: true, cell: (intent) => <Decision intent={intent} /> },
      ]}
    />
  );
}

function Intents({ money }: { money: Money }) {
  const { place } = useScene();
  const collection = "ledger.intents";
  const refused = [{ allowed: [false] }];
  const onlyRefused = place.folder === "refused";
  const refusals = useRecords({ collection, where: refused, fields: ["id"], limit: 1 }).data?.total;
  const query = { collection, text: place.q ?? "", skip: skipOf(place), limit: pageSize };
  const { data, error } = useRecords(onlyRefused ? { ...query, where: refused } : query, String(onlyRefused));
  const to = (folder?: string) => ({ ...place, folder, page: undefined });
  return (
    <section aria-label="Decisions">
      <div class="ledger-head">
        <h2>Decisions</h2>
        <div class="switch">
          <PlaceLink to={to()} isCurrent={!onlyRefused}>
            All
          </PlaceLink>
          <PlaceLink to={to("refused")} isCurrent={onlyRefused}>
            Refused {refusals !== undefined && formatCount(refusals)}
          </PlaceLink>
        </div>
        <SearchBox label="Search decisions" />
      </div>
      {!data && <Pending what="the ledger" error={error} />}
      {data?.total === 0 && (
        <Empty
          title={
            place.q ? "Nothing has those words" : onlyRefused ? "Nothing was refused" : "No agent has asked to pay yet"
          }
        >
          Each purchase, hold and refund shows here, with the reason if the ledger refused it.
        </Empty>
      )}
      {data && data.total > 0 && (
        <div>
          <IntentTable intents={data.records} money={money} />
          <Pager total={data.total} />
        </div>
      )}
    </section>
  );
}

export function Ledger() {
  const money = useMoney();
  const { data, error } = useRecords({ collection: "ledger.mandates", limit: maxLimit });
  const waiting = useRecords({
    collection: "ledger.approvals",
    where: [{ status: ["pending"] }],
    limit: pageSize,
  }).data;
  if (!data || !money) return <Pending what="the ledger" error={error} />;
  return (
    <div class="pane-scroll ledger">
      <section aria-label="Budgets">
        <h2>Budgets</h2>
        {data.total === 0 && <small>This ledger has no mandates, so only its policy limits what is spent.</small>}
        <ul class="budgets">
          {inTreeOrder(data.records).map((mandate) => (
            <Budget key={mandate.name} mandate={mandate} money={money} />
          ))}
        </ul>
      </section>
      {waiting && waiting.total > 0 && (
        <section aria-label="Waiting for approval">
          <h2>Waiting for approval</h2>
          <ul>
            {waiting.records.map((approval) => (
              <Approval key={approval.id} approval={approval} money={money} />
            ))}
          </ul>
        </section>
      )}
      <Intents money={money} />
    </div>
  );
}

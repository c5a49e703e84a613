import { getRun } from "../api/runs";
import { trialLink } from "../app/links";
import { Await, Page, StatusBadge, useLoad } from "../ui";

export function RunPage({ id }: { id: string }) {
  const run = useLoad((signal) => getRun(id, signal), [id]);
  return (
    <Page title={`Run ${id}`}>
      <Await load={run} what="the run">
        {({ scenarios }) => (
          <ul>
            {scenarios.map(({ name, status }) => (
              <li key={name}>
                <StatusBadge status={status} /> <a href={trialLink(id, name, 1)}>{name}</a>
              </li>
            ))}
          </ul>
        )}
      </Await>
    </Page>
  );
}

import { parseJson } from "../api/json";
import type { Run } from "../api/record";
import { ApiError, type Request, type Source } from "../api/source";
import type { Reply, TrialDocument } from "./document";

/** What `--html` puts into its file. The trials share their first records. */
interface Embedded {
  report: Run;
  trials: Omit<TrialDocument, "records">[];
  records: TrialDocument["records"];
}

const TO_SEE_IT = "To see it, run `sandlot serve` where the run is stored, and open the dashboard.";

function answer({ report, trials, records }: Embedded, { path, query }: Request): unknown {
  const root = `/runs/${report.run ?? 0}`;
  if (path === root) return report;
  if (path === `${root}/trial/reply`) {
    return { missing: `This reply was left out, to keep the file small. ${TO_SEE_IT}` } satisfies Reply;
  }
  if (path !== `${root}/trial`) throw new ApiError(404, "this file holds one run, and nothing else");
  const found = trials.find(({ scenario, trial }) => scenario === query?.scenario && trial === query.trial);
  if (!found) throw new ApiError(404, "this trial's calls and output were left out, to keep the file small", TO_SEE_IT);
  return { ...found, records };
}

/** Null unless this page is a report file. */
export function embeddedSource(): Source | null {
  const text = document.getElementById("sandlot-report")?.textContent;
  if (!text) return null;
  const embedded = parseJson(text) as Embedded;
  return {
    report: embedded.report.run ?? 0,
    request: (request) => Promise.resolve().then(() => answer(embedded, request)),
  };
}

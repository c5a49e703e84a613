"""The ledger as tools."""


def test_the_story_over_mcp(make_world, connect):
    world = make_world("agent-payments")
    peer = connect(world)
    assert peer.ok("pay", payee="anthropic", amount="100 USD", transaction="a")["posted"]
    peer.ok("wait", duration="7d")
    assert peer.ok("pay", payee="anthropic", amount="100 USD", transaction="b")["refusal"]["code"] == "vendor_suspended"
    assert world.eval("created.ledger.intents.map(i, [i.agent, i.allowed])") == [["buyer", True], ["buyer", False]]


def test_no_tool_changes_the_rules_or_gives_a_token(make_world, over_http):
    tools = set(over_http(make_world("agent-payments")).tools())
    assert {"pay", "placeHold", "captureHold", "refundPayment", "listVendors", "fulfillObligation"} <= tools
    assert not {"setVendor", "setPolicy", "setMandate", "approve", "waiveObligation", "renewToken"} & tools

"""A dashboard behind a load balancer asks another replica each time."""

from replicas import post, via


def test_a_mark_from_one_replica_holds_on_the_others_until_a_reset(replicas):
    first, second = replicas(2)
    world = first.new_world()
    post(world, "One")
    world.slack("auth.test")
    mark = world.get("/outline")["mark"]
    assert via(second, world).get(f"/outline?since={mark}")["mark"] == mark

    post(via(second, world), "Two")
    grown = world.get(f"/outline?since={mark}")
    assert grown["continues"]
    assert [collection["name"] for collection in grown["collections"]] == ["slack.messages"]

    world.post("/reset")
    post(world, "Another")
    world.slack("auth.test")
    after = via(second, world).get(f"/outline?since={mark}")
    assert not after["continues"]
    (newcomer,) = replicas(1)
    for replica in (first, newcomer):
        assert via(replica, world).get(f"/outline?since={after['mark']}")["continues"]

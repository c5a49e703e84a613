def test_a_private_repository_is_not_found(shop, gh, refused):
    assert shop.default_branch == "main"
    assert gh.get_repo(shop.id).full_name == "acme/shop"
    assert refused(404, gh.get_repo, "acme/infra")["status"] == "404"


def test_calls_are_counted(gh, shop):
    assert gh.get_rate_limit().rate.remaining == 4999

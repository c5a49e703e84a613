#include "server/gateway.hpp"

#include <doctest/doctest.h>

#include "notes_service.hpp"
#include "server/memory_worlds.hpp"

using namespace sandlot;

TEST_CASE("a made-up credential serves only if both the service and the server allow it") {
  for (const bool service_takes : {false, true}) {
    for (const bool site_allows : {false, true}) {
      auto service = std::make_shared<Service>(*notes::service("notes"));
      service->takes_any_credential = service_takes;
      const World world(std::make_shared<const Blueprint>(Blueprint{.services = {service}}));
      const server::Site site{.secret = "secret", .authorities = {"127.0.0.1:1"}, .allows_any_credential = site_allows};
      server::MemoryWorlds worlds(site);
      worlds.add({.id = "one", .seeded = world, .start = world});

      const net::Request request{.method = "POST", .path = "/w/one/notes/put", .headers = {{"Token", "made-up"}}};
      CHECK(server::call_service(site, worlds, request).status == (service_takes && site_allows ? 200 : 400));
    }
  }
}

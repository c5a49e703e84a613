#include "server/proxy/border.hpp"

#include <algorithm>
#include <utility>

namespace sandlot::server {
namespace {

/// Every text that a call sends is searched for each, and a client can have any number echoed.
constexpr std::size_t max_given_addresses = 256;

}  // namespace

void Border::allow(const AllowedHosts& hosts) {
  const std::scoped_lock lock(mutex_);
  allowed_.insert(allowed_.end(), hosts.begin(), hosts.end());
}

bool Border::is_open_to(const net::Endpoint& target) const {
  const std::scoped_lock lock(mutex_);
  return allows(allowed_, target);
}

void Border::note(GivenAddress address) {
  const std::scoped_lock lock(mutex_);
  if (given_->size() == max_given_addresses || std::ranges::find(*given_, address) != given_->end()) return;
  auto more = std::make_shared<std::vector<GivenAddress>>(*given_);
  more->push_back(std::move(address));
  given_ = std::move(more);
}

Border::Addresses Border::given_addresses() const {
  const std::scoped_lock lock(mutex_);
  return given_;
}

std::shared_ptr<net::Traffic> Border::watch_passage() {
  auto traffic = std::make_shared<net::Traffic>();
  const std::scoped_lock lock(mutex_);
  std::erase_if(passages_, [](const auto& each) { return each.expired(); });
  passages_.push_back(traffic);
  return traffic;
}

std::vector<std::shared_ptr<const net::Traffic>> Border::open_passages() const {
  std::vector<std::shared_ptr<const net::Traffic>> open;
  const std::scoped_lock lock(mutex_);
  for (const auto& passage : passages_) {
    if (auto traffic = passage.lock()) open.push_back(std::move(traffic));
  }
  return open;
}

void Border::enter() {
  const std::scoped_lock lock(mutex_);
  ++visitors_;
}

void Border::leave() {
  const std::scoped_lock lock(mutex_);
  --visitors_;
  left_.notify_all();
}

void Border::await_departures(Duration limit) const {
  std::unique_lock lock(mutex_);
  left_.wait_for(lock, limit, [&] { return visitors_ == 0; });
}

}  // namespace sandlot::server

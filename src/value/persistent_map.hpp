#pragma once

#include <algorithm>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace sandlot {

/// Orders keys by `<`. An order returns a negative number, zero or a positive number.
struct NaturalOrder {
  int operator()(const auto& left, const auto& right) const {
    if (left < right) return -1;
    return right < left ? 1 : 0;
  }
};

/// An immutable ordered map: an AVL tree in which a change copies one path and shares the rest. Copying the map is a
/// pointer copy, and copies may be used from any thread. Lookups take any type that `Order` compares with a key.
///
/// Most keys arrive in rising order, so the root alone is not balanced: it has only a few of the highest keys to its
/// right, and adding one there copies a short path.
template <typename Key, typename Mapped, typename Order = NaturalOrder>
class PersistentMap {
 public:
  PersistentMap() = default;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// Null if the key is absent. The pointer lasts as long as this version of the map.
  const Mapped* find(const auto& key) const {
    for (const Node* node = root_.get(); node != nullptr;) {
      const int order = Order()(key, node->key);
      if (order == 0) return &node->mapped;
      node = (order < 0 ? node->left : node->right).get();
    }
    return nullptr;
  }

  /// How many keys are lower than this one, which need not be in the map.
  std::size_t count_below(const auto& key) const {
    std::size_t count = 0;
    for (const Node* node = root_.get(); node != nullptr;) {
      const bool is_below = Order()(key, node->key) > 0;
      if (is_below) count += count_of(node->left) + 1;
      node = (is_below ? node->right : node->left).get();
    }
    return count;
  }

  /// The key that has `position` keys below it; null past the last.
  const Key* key_at(std::size_t position) const {
    for (const Node* node = root_.get(); node != nullptr;) {
      const std::size_t lower = count_of(node->left);
      if (position == lower) return &node->key;
      node = (position < lower ? node->left : node->right).get();
      if (position > lower) position -= lower + 1;
    }
    return nullptr;
  }

  [[nodiscard]] PersistentMap set(Key key, Mapped mapped) const {
    bool added = false;
    Link root = insert<crown>(root_, key, mapped, added);
    return {std::move(root), size_ + (added ? 1 : 0)};
  }

  /// Makes this `set(key, mapped)`. Nodes that no other map shares are changed in place, so a run of these copies a
  /// path only once.
  void assign(Key key, Mapped mapped) {
    bool added = false;
    insert_in_place<true>(root_, key, mapped, added);
    size_ += added ? 1 : 0;
  }

  [[nodiscard]] PersistentMap erase(const auto& key) const {
    if (find(key) == nullptr) return *this;
    return {remove<crown>(*root_, key), size_ - 1};
  }

  /// Calls `visit(key, mapped)` for every entry in order.
  void for_each(auto&& visit) const {
    auto always = [&](const Key& key, const Mapped& mapped) {
      visit(key, mapped);
      return true;
    };
    walk<true>(root_.get(), [](const Key&) { return true; }, always);
  }

  /// Calls `visit(key, mapped)` from the first key at or above `from` upwards, for as long as it returns true.
  void ascend(const auto& from, auto&& visit) const {
    walk<true>(root_.get(), [&](const Key& key) { return Order()(from, key) <= 0; }, visit);
  }

  /// Calls `visit(key, mapped)` from the last key at or below `from` downwards, for as long as it returns true.
  void descend(const auto& from, auto&& visit) const {
    walk<false>(root_.get(), [&](const Key& key) { return Order()(from, key) >= 0; }, visit);
  }

  /// Calls `visit(key, mine, theirs)`, in order, for each key outside the subtrees that the two maps share. A side that
  /// lacks the key passes null. The two values may still be equal: a copied path holds untouched entries.
  void for_each_unshared(const PersistentMap& other, auto&& visit) const {
    Frontier mine(root_.get());
    Frontier theirs(other.root_.get());
    while (!mine.done() || !theirs.done()) {
      const int my_height = mine.height();
      const int their_height = theirs.height();
      if (my_height > 0 && their_height > 0 && mine.next() == theirs.next()) {
        mine.take();
        theirs.take();
      } else if (my_height > 0 || their_height > 0) {
        (my_height >= their_height ? mine : theirs).open();
      } else {
        visit_lower_entry(mine, theirs, visit);
      }
    }
  }

 private:
  struct Node;
  using Link = boost::intrusive_ptr<Node>;
  static constexpr int too_many = std::numeric_limits<std::uint16_t>::max();

  struct Node : boost::intrusive_ref_counter<Node> {
    Node(Link lower, Key own_key, Mapped own_mapped, Link higher)
        : left(std::move(lower)), right(std::move(higher)), key(std::move(own_key)), mapped(std::move(own_mapped)) {
      measure();
    }

    void measure() {
      height = static_cast<std::int16_t>(1 + std::max(height_of(left), height_of(right)));
      count = static_cast<std::uint16_t>(std::min(1 + (left ? left->count : 0) + (right ? right->count : 0), too_many));
    }

    std::int16_t height = 0;
    /// Of the subtree's entries, up to `too_many`. A wider one would make every node larger.
    std::uint16_t count = 0;
    Link left;
    Link right;
    Key key;
    Mapped mapped;
  };

  /// What is left of an in-order walk: whole subtrees and single entries.
  class Frontier {
   public:
    explicit Frontier(const Node* root) { push_subtree(root); }
    bool done() const { return pending_.empty(); }
    const Node* next() const { return pending_.back().node; }
    /// Of the next subtree; 0 if a single entry or nothing comes next.
    int height() const { return !done() && pending_.back().whole ? next()->height : 0; }
    const Node* take() {
      const Node* node = next();
      pending_.pop_back();
      return node;
    }
    void open() {
      const Node* node = take();
      push_subtree(node->right.get());
      pending_.push_back({node, false});
      push_subtree(node->left.get());
    }

   private:
    struct Piece {
      const Node* node;
      bool whole;
    };
    void push_subtree(const Node* node) {
      if (node != nullptr) pending_.push_back({node, true});
    }
    std::vector<Piece> pending_;
  };

  PersistentMap(Link root, std::size_t size) : root_(std::move(root)), size_(size) {}

  static int height_of(const Link& link) { return link ? link->height : 0; }

  static std::size_t count_of(const Link& link) {
    if (!link) return 0;
    return link->count < too_many ? link->count : count_of(link->left) + 1 + count_of(link->right);
  }

  static Link join(Link left, const Node& entry, Link right) {
    return Link(new Node(std::move(left), entry.key, entry.mapped, std::move(right)));
  }

  /// Joins subtrees whose heights differ by at most two, rotating if they differ by two.
  static Link balance(Link left, const Node& entry, Link right) {
    if (height_of(left) > height_of(right) + 1) {
      if (height_of(left->left) >= height_of(left->right)) {
        return join(left->left, *left, join(left->right, entry, std::move(right)));
      }
      const Node& pivot = *left->right;
      return join(join(left->left, *left, pivot.left), pivot, join(pivot.right, entry, std::move(right)));
    }
    if (height_of(right) > height_of(left) + 1) {
      if (height_of(right->right) >= height_of(right->left)) {
        return join(join(std::move(left), entry, right->left), *right, right->right);
      }
      const Node& pivot = *right->left;
      return join(join(std::move(left), entry, pivot.left), pivot, join(pivot.right, *right, right->right));
    }
    return join(std::move(left), entry, std::move(right));
  }

  /// Joins subtrees of any heights.
  static Link graft(const Link& left, const Node& entry, const Link& right) {
    if (height_of(left) > height_of(right) + 1) return balance(left->left, *left, graft(left->right, entry, right));
    if (height_of(right) > height_of(left) + 1) return balance(graft(left, entry, right->left), *right, right->right);
    return join(left, entry, right);
  }

  static constexpr int tallest_right = 4;

  /// Makes a root. Once its right side has grown tall, all but the highest key move to the left.
  static Link crown(Link left, const Node& entry, Link right) {
    if (height_of(right) <= tallest_right) return join(std::move(left), entry, std::move(right));
    const Node* highest = right.get();
    while (highest->right) highest = highest->right.get();
    return join(graft(left, entry, remove<balance>(*right, highest->key)), *highest, {});
  }

  using Joiner = Link (*)(Link, const Node&, Link);

  template <Joiner Rejoin>
  static Link insert(const Link& node, Key& key, Mapped& mapped, bool& added) {
    if (!node) {
      added = true;
      return Link(new Node({}, std::move(key), std::move(mapped), {}));
    }
    const int order = Order()(key, node->key);
    if (order < 0) return Rejoin(insert<balance>(node->left, key, mapped, added), *node, node->right);
    if (order > 0) return Rejoin(node->left, *node, insert<balance>(node->right, key, mapped, added));
    return Link(new Node(node->left, node->key, std::move(mapped), node->right));
  }

  template <bool IsRoot>
  static void insert_in_place(Link& link, Key& key, Mapped& mapped, bool& added) {
    constexpr Joiner rejoin = IsRoot ? crown : balance;
    if (!link || link->use_count() > 1) {
      link = insert<rejoin>(link, key, mapped, added);
      return;
    }
    Node& node = *link;
    const int order = Order()(key, node.key);
    if (order == 0) {
      node.mapped = std::move(mapped);
      return;
    }
    insert_in_place<false>(order < 0 ? node.left : node.right, key, mapped, added);
    const int left = height_of(node.left);
    const int right = height_of(node.right);
    node.measure();
    const bool is_in_shape = IsRoot ? right <= tallest_right : std::max(left - right, right - left) <= 1;
    if (!is_in_shape) link = rejoin(node.left, node, node.right);
  }

  /// The key must be in the subtree.
  template <Joiner Rejoin>
  static Link remove(const Node& node, const auto& key) {
    const int order = Order()(key, node.key);
    if (order < 0) return Rejoin(remove<balance>(*node.left, key), node, node.right);
    if (order > 0) return Rejoin(node.left, node, remove<balance>(*node.right, key));
    if (!node.right) return node.left;
    const Node* successor = node.right.get();
    while (successor->left) successor = successor->left.get();
    return Rejoin(node.left, *successor, remove<balance>(*node.right, successor->key));
  }

  /// False once `visit` has asked to stop.
  template <bool Upwards>
  static bool walk(const Node* node, const auto& in_range, auto& visit) {
    for (; node != nullptr; node = (Upwards ? node->right : node->left).get()) {
      if (!in_range(node->key)) continue;
      if (!walk<Upwards>((Upwards ? node->left : node->right).get(), in_range, visit)) return false;
      if (!visit(node->key, node->mapped)) return false;
    }
    return true;
  }

  static void visit_lower_entry(Frontier& mine, Frontier& theirs, auto& visit) {
    int order = mine.done() ? 1 : -1;
    if (!mine.done() && !theirs.done()) order = Order()(mine.next()->key, theirs.next()->key);
    const Key& key = (order <= 0 ? mine : theirs).next()->key;
    visit(key, order <= 0 ? &mine.take()->mapped : nullptr, order >= 0 ? &theirs.take()->mapped : nullptr);
  }

  Link root_;
  std::size_t size_ = 0;
};

}  // namespace sandlot

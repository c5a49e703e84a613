#pragma once

#include "world/transaction.hpp"

/// What a call has put into words, and whether the public can read it, so that one check covers every route.
namespace sandlot::github {

const Collection& texts();

/// Runs once a call has made its changes. If it made a repository public, so is all that the repository holds.
void note_texts(Transaction& tx);

}  // namespace sandlot::github

#pragma once

#include <string>
#include <vector>

#include "base/headers.hpp"
#include "services/google/gmail/deliver.hpp"
#include "services/google/gmail/mime/headers.hpp"

namespace sandlot::google::mime {

struct Letter {
  Address from;  ///< May be left empty
  std::vector<Address> to;
  std::vector<Address> cc;
  std::vector<Address> bcc;
  std::string subject;
  std::string text;
  std::string html;
  std::vector<gmail::Attachment> attachments;
  Headers headers;  ///< Further ones, as they are to be written. Empty ones are left out.
};

/// A message with CRLF, in ASCII but for its addresses.
std::string compose(const Letter& letter);

}  // namespace sandlot::google::mime

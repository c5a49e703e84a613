#include "server/credential_files.hpp"

#include "base/files.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"

namespace sandlot::server {

Variables credential_files(const Site& site, std::string_view authority, const Identity& world, const World& start) {
  Variables files;
  for (const auto& service : start.blueprint().services) {
    if (service->credential_files)
      files.merge(service->credential_files(agent_access(site, authority, world, *service, start)));
  }
  return files;
}

Variables write_credential_files(Variables files, const std::filesystem::path& folder) {
  for (auto& [name, text] : files) {
    const auto path = std::filesystem::absolute(folder / (percent_encode(to_lower(name)) + ".json"));
    write_file(path, text, Readers::owner);
    text = path.string();
  }
  return files;
}

}  // namespace sandlot::server

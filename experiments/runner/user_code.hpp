// Internal. Notices that a user's agent or game has changed since a run's games were played. Stock
// agents are covered by signatures instead.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>
#include <pitlab/experiments/store/record.hpp>

namespace pitlab::internal {

std::string agent_as_owner(const std::string& label);

class UserCode {
 public:
  // Takes the digests. Do this before any agent is started, and keep the experiment alive.
  explicit UserCode(const Experiment& experiment);

  // Returns a phrase for each change since `earlier`, the provenance of the store's last stage.
  // A digest cannot see all that code depends on, so a few stored games are also played again.
  std::vector<std::string> changes_since(const Provenance& earlier, Store& store,
                                         std::int64_t end_of_games);

  // Returns a phrase if another process, such as one on another host, has other code.
  std::optional<std::string> difference_from(const std::vector<CodeDigest>& others);

  // The digests to store. What the agents have themselves changed by now is left blank.
  std::vector<CodeDigest> digests();

 private:
  using CodeByOwner = std::map<std::string, Code>;

  [[nodiscard]] CodeByOwner take_digests() const;
  void blank_outputs();
  // The parts that differ, of the kinds up to this one.
  [[nodiscard]] std::vector<CodeDigest> differences(const std::vector<CodeDigest>& earlier,
                                                    Digest::Kind up_to) const;

  const Experiment& experiment_;
  CodeByOwner code_;
};

}  // namespace pitlab::internal

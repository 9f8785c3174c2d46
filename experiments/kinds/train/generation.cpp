#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/experiments/kinds/train/generation.hpp>

namespace pitlab::internal {

Generation Generation::read(Store& store, std::int64_t number) {
  const auto note = store.note(number);
  if (!note) throw Damage(store.archive().path(), "a generation's network is missing");
  return from_note(*note);
}

// A worker reads the note for every pair of games. The network's reference, which format 2 lacks,
// saves it from working out the checksum each time.
Generation Generation::from_note(std::string_view note) {
  Generation generation;
  std::string_view bytes;
  std::string_view reference;
  ByteReader read(note);
  read(bytes, generation.learning_nanoseconds, generation.positions, generation.mistakes);
  if (bytes.empty()) return generation;
  if (!read.done()) read(reference);
  generation.network = find_cached_network(reference);
  if (!generation.network) generation.network = load_network(bytes, "of this run");
  return generation;
}

std::string Generation::note() const {
  std::string note;
  ByteWriter{note}(network ? network->bytes() : std::string_view(), learning_nanoseconds, positions,
                   mistakes, network ? network->reference() : std::string_view());
  return note;
}

}  // namespace pitlab::internal

// Textbook algorithms. Each is correct with `fault` 0, and has one line wrong with 1 or 2.
#include "comm.h"

KERNEL(ring_allreduce) {
  const uint32_t chunk = size / ranks, next = (rank + 1) % ranks;
  copy(output, input, size);
  meet(flags, peers, rank, ranks, 1);
  for (uint32_t step = 0; step < 2 * (ranks - 1); ++step) {
    const uint32_t offset = (rank + 2 * ranks - step) % ranks * chunk;
    const bool reduces = step < ranks - 1 + (fault == 2);
    (reduces ? accumulate : copy)(at(outputs, next) + offset, output + offset, chunk);
    raise(at(peers, next) + ranks * SLOT, step + 1);
    reach(flags + ranks * SLOT, step + 1 - (fault == 1));
  }
  return 0;
}

KERNEL(dissemination_allgather) {
  for (uint32_t phase = 0; phase < 2; ++phase) {
    for (uint32_t distance = 1; distance < ranks - fault; distance *= 2) {
      raise(at(peers, (rank + distance) % ranks) + distance * SLOT, 2 * launch - 1 + phase);
      reach(flags + distance * SLOT, 2 * launch - 1 + phase);
    }
    for (uint32_t peer = 0; peer < ranks && !phase; ++peer) copy(output + peer * size, at(inputs, peer), size);
  }
  return 0;
}

KERNEL(counter_allgather) {
  for (uint32_t phase = 0; phase < 2; ++phase) {
    add(at(peers, 0), 1);
    reach(at(peers, 0), (2 * launch - 1 + phase) * ranks - fault);
    for (uint32_t peer = 0; peer < ranks && !phase; ++peer) copy(output + peer * size, at(inputs, peer), size);
  }
  return 0;
}

// Two slots, and credits that are only read again once they are used up.
KERNEL(credit_broadcast) {
  int32_t seen = 0;
  if (rank == 0) copy(output, input, size);
  for (int32_t chunk = 0; chunk < size / SLOT; ++chunk) {
    while (seen + (rank ? 0 : 2 + int32_t(fault)) <= chunk) seen = peek(flags);
    if (rank == 0) copy(at(works, 1) + chunk % 2 * SLOT, input + chunk * SLOT, SLOT);
    else copy(output + chunk * SLOT, work + chunk % 2 * SLOT, SLOT);
    raise(at(peers, 1 - rank), chunk + 1);
  }
  return 0;
}

KERNEL(allgather_in_any_order) {
  for (uint32_t peer = 0; peer < ranks; ++peer) {
    if (fault) raise(at(peers, peer) + rank * SLOT, 1);
    copy(at(works, peer) + rank * size, input, size);
    if (!fault) raise(at(peers, peer) + rank * SLOT, 1);
  }
  for (uint32_t done = 0; done != (1u << ranks) - 1;)
    for (uint32_t peer = 0; peer < ranks; ++peer)
      if (!(done >> peer & 1) && peek(flags + peer * SLOT)) {
        copy(output + peer * size, work + peer * size, size);
        done |= 1 << peer;
      }
  return 0;
}

KERNEL(alltoall_in_place) {
  meet(flags, peers, rank, ranks, 2 * launch - 1);
  for (uint32_t peer = 0; peer < ranks; ++peer) fetch(peer * size, at(inputs, peer) + rank * size, size);
  if (fault) put(input, 0, ranks * size);
  meet(flags, peers, rank, ranks, 2 * launch);
  if (!fault) put(input, 0, ranks * size);
  return 0;
}

// Each producer adds a bit of its own to one word.
KERNEL(allgather_by_bits) {
  for (uint32_t peer = 0; peer < ranks; ++peer) {
    if (fault) add(at(peers, peer), 1 << rank);
    copy(at(works, peer) + rank * size, input, size);
    if (!fault) add(at(peers, peer), 1 << rank);
  }
  for (uint32_t peer = 0; peer < ranks; ++peer) {
    while (!(peek(flags) >> peer & 1)) {}
    copy(output + peer * size, work + peer * size, size);
  }
  return 0;
}

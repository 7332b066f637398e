// Allgather by MTE: each core puts the input into the symmetric output of its share of the PEs.
#pragma once

#include "symmetric.h"

constexpr uint32_t CHUNK = 16 * 1024;

// Two buffers take turns, so that a chunk comes in while the one before it goes out.
inline void Put(uint64_t to, uint64_t from, uint64_t bytes, TQueBind<TPosition::VECIN, TPosition::VECOUT, 2> &chunks) {
  for (uint64_t done = 0; done < bytes; done += CHUNK) {
    const DataCopyExtParams shape{1, uint32_t(bytes - done < CHUNK ? bytes - done : CHUNK), 0, 0, 0};
    LocalTensor<uint8_t> chunk = chunks.AllocTensor<uint8_t>();
    DataCopyPad(chunk, TensorAt<uint8_t>(from + done), shape, DataCopyPadExtParams<uint8_t>{false, 0, 0, 0});
    chunks.EnQue(chunk);
    chunk = chunks.DeQue<uint8_t>();
    DataCopyPad(TensorAt<uint8_t>(to + done), chunk, shape);
    chunks.FreeTensor(chunk);
  }
}

inline void Allgather(uint64_t fftsBase, GM_ADDR input, GM_ADDR output, uint64_t bytes) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 2> chunks;
  pipe.InitBuffer(chunks, 2, CHUNK);
  UseCoreBarriers(fftsBase);

  BarrierAll();  // every host has finished with the last output
  const uint64_t slot = uint64_t(output) + MyPe() * bytes;
  for (uint32_t step = GetBlockIdx(); step < Pes(); step += GetBlockNum()) {
    Put(OnPe(slot, (MyPe() + step) % Pes()), uint64_t(input), bytes, chunks);
  }
  BarrierAll();
}

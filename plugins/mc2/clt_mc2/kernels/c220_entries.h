// The entries, with the parameters and the tiling keys of the vendor's v2 operators. `Element` is the tokens' type.
#pragma once
#include "c220_combine.h"
#include "c220_dispatch.h"

template <uint8_t quantize, bool smoothed, uint8_t algorithm, uint8_t engine, uint8_t chip>
__global__ __aicore__ void moe_distribute_dispatch_v2(GM_ADDR x, GM_ADDR ids, GM_ADDR, GM_ADDR mask, GM_ADDR, GM_ADDR,
                                                      GM_ADDR, GM_ADDR rows, GM_ADDR scales, GM_ADDR sources,
                                                      GM_ADDR totals, GM_ADDR counts, GM_ADDR, GM_ADDR,
                                                      GM_ADDR workspace, GM_ADDR tiling) {
  mc2::Dispatch<Element, quantize != 0> dispatch({x, ids, mask, rows, scales, sources, totals, counts, workspace},
                                                 *(const __gm__ mc2::DispatchTiling *)(tiling + mc2::TILING_PREFIX));
  dispatch.Run();
}

template <uint8_t quantize, uint8_t engine, uint8_t chip>
__global__ __aicore__ void moe_distribute_combine_v2(GM_ADDR rows, GM_ADDR, GM_ADDR sources, GM_ADDR counts,
                                                     GM_ADDR weights, GM_ADDR, GM_ADDR mask, GM_ADDR, GM_ADDR, GM_ADDR,
                                                     GM_ADDR, GM_ADDR sharedInput, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR,
                                                     GM_ADDR, GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  mc2::Combine<Element> combine({rows, sources, counts, weights, mask, sharedInput, y},
                                *(const __gm__ mc2::CombineTiling *)(tiling + mc2::TILING_PREFIX));
  combine.Run();
}

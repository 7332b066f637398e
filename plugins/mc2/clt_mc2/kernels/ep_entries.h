// The entries, with the parameters and the tiling keys of the vendor's moe_ep operators. `Element` is the tokens' type.
#pragma once
#include "ep_combine.h"
#include "ep_dispatch.h"
#include "ep_epilogue.h"

template <bool hostSync, bool cached, bool weighted, bool mx, uint8_t network>
__global__ __aicore__ void moe_ep_dispatch(GM_ADDR context, GM_ADDR x, GM_ADDR ids, GM_ADDR weights, GM_ADDR, GM_ADDR,
                                           GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR tokenCounts, GM_ADDR totals,
                                           GM_ADDR slotNumbers, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR workspace,
                                           GM_ADDR tiling) {
  mc2::EpDispatch<weighted> dispatch({context, x, ids, weights, tokenCounts, totals, slotNumbers, workspace},
                                     *(const __gm__ mc2::EpDispatchTiling *)tiling);
  dispatch.Run();
}

template <uint32_t chip, bool cached, bool weighted, bool mx>
__global__ __aicore__ void moe_ep_dispatch_epilogue(GM_ADDR context, GM_ADDR, GM_ADDR tokenCounts, GM_ADDR totals,
                                                    GM_ADDR, GM_ADDR rows, GM_ADDR sources, GM_ADDR rowWeights, GM_ADDR,
                                                    GM_ADDR workspace, GM_ADDR tiling) {
  mc2::EpEpilogue<weighted> epilogue({context, tokenCounts, totals, rows, sources, rowWeights, workspace},
                                     *(const __gm__ mc2::EpEpilogueTiling *)tiling);
  epilogue.Run();
}

template <uint32_t weighted, uint32_t chip>
__global__ __aicore__ void moe_ep_combine(GM_ADDR context, GM_ADDR rows, GM_ADDR ids, GM_ADDR sources, GM_ADDR totals,
                                          GM_ADDR rowWeights, GM_ADDR y, GM_ADDR weights, GM_ADDR, GM_ADDR tiling) {
  mc2::EpCombine<weighted != 0> combine({context, rows, ids, sources, totals, rowWeights, y, weights},
                                        *(const __gm__ mc2::EpCombineTiling *)tiling);
  combine.Run();
}

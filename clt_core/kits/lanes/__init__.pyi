from clt_core.kits.lanes.elementwise import (
    apply as apply,
    apply_function as apply_function,
    compare as compare,
    convert as convert,
    scale as scale,
)
from clt_core.kits.lanes.folds import (
    accumulate as accumulate,
    find_extreme as find_extreme,
    fold as fold,
    fold_rows as fold_rows,
)
from clt_core.kits.lanes.shuffles import (
    compress as compress,
    pack as pack,
    select as select,
    take as take,
    unpack as unpack,
)
from clt_core.values.arrays import numbers as numbers, of_array as of_array
from clt_core.values.dtypes import TYPES as TYPES

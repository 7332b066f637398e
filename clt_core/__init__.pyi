from clt_core.api import check as check, run as run
from clt_core.asserting import assert_clean as assert_clean
from clt_core.builtin.timing.api import estimate_time as estimate_time
from clt_core.errors import CltError as CltError, InputError as InputError
from clt_core.ir.run import Run as Run
from clt_core.overview import inspect_module as inspect_module
from clt_core.store.runs import load_run as load_run

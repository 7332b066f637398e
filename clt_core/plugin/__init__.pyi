from clt_core.api import run_case as run_case
from clt_core.binding.tables import TableFile as TableFile, read_table_file as read_table_file
from clt_core.dialects.loader import load_dialect as load_dialect
from clt_core.dialects.names import is_chip_name as is_chip_name
from clt_core.dialects.signatures import require_signature as require_signature
from clt_core.errors import (
    InputError as InputError,
    IntrinsicFault as IntrinsicFault,
    KernelFault as KernelFault,
    Trap as Trap,
    Underdetermined as Underdetermined,
)
from clt_core.ir.bound_case import Expectation as Expectation
from clt_core.ir.collective_trace import (
    ActionKind as ActionKind,
    Dimensions as Dimensions,
    EdgeKind as EdgeKind,
    Note as Note,
)
from clt_core.ir.diagnostic import Diagnostic as Diagnostic, Frame as Frame, Place as Place, Severity as Severity
from clt_core.ir.run import Figure as Figure, Run as Run
from clt_core.ir.static_kernel import (
    Instruction as Instruction,
    Parameter as Parameter,
    StaticKernelIR as StaticKernelIR,
)
from clt_core.kits import lanes as lanes
from clt_core.kits.options import read_options as read_options
from clt_core.kits.send_ring import EvidenceError as EvidenceError, Posting as Posting, SendRing as SendRing
from clt_core.kits.vector_unit import vector_handlers as vector_handlers
from clt_core.llvm.vendor_syntax import VendorConvention as VendorConvention, VendorSyntax as VendorSyntax
from clt_core.plugin import testing as testing
from clt_core.plugin.collectives import counted_bytes as counted_bytes, installed_collectives as installed_collectives
from clt_core.plugin.device import (
    Atomic as Atomic,
    CallSite as CallSite,
    Core as Core,
    Decoder as Decoder,
    Handler as Handler,
    LocalBuffer as LocalBuffer,
    Move as Move,
    handler as handler,
)
from clt_core.plugin.dialect import Dialect as Dialect
from clt_core.plugin.expectations import (
    Collective as Collective,
    ExpectKeys as ExpectKeys,
    Function as Function,
    Mismatch as Mismatch,
)
from clt_core.plugin.extensions import (
    Check as Check,
    Command as Command,
    Compiler as Compiler,
    Exporter as Exporter,
    MendedModule as MendedModule,
    Mender as Mender,
    Profile as Profile,
    System as System,
    Workload as Workload,
)
from clt_core.plugin.hookspecs import hookimpl as hookimpl
from clt_core.plugin.queues import (
    Fabric as Fabric,
    Layout as Layout,
    Location as Location,
    MemoryEvent as MemoryEvent,
    Recognizer as Recognizer,
)
from clt_core.plugin.starters import Starter as Starter
from clt_core.support.cache import cache_fetch as cache_fetch, cache_keep as cache_keep
from clt_core.support.files import (
    printable as printable,
    replace_directory as replace_directory,
    write_atomically as write_atomically,
)
from clt_core.support.text import read_text as read_text
from clt_core.support.yaml_input import (
    YamlFile as YamlFile,
    parse_size as parse_size,
    read_yaml as read_yaml,
    suggestion as suggestion,
)
from clt_core.values.algebra import (
    convert_lanes as convert_lanes,
    multiply_lanes as multiply_lanes,
    scale_lanes as scale_lanes,
)
from clt_core.values.comparison import (
    Difference as Difference,
    describe as describe,
    first_difference as first_difference,
)
from clt_core.values.content import (
    Content as Content,
    Input as Input,
    Loaded as Loaded,
    concrete as concrete,
    cut as cut,
    is_traced as is_traced,
    merged as merged,
    size_of as size_of,
)
from clt_core.values.dtypes import DTYPES as DTYPES, DType as DType
from clt_core.values.lanes import known_bytes as known_bytes
from clt_core.values.normal_form import Summand as Summand, summands as summands
from clt_core.values.scalars import (
    Register as Register,
    from_content as from_content,
    known as known,
    to_content as to_content,
    unknown as unknown,
)
from clt_core.values.splat import splat as splat
from clt_core.values.vectors import map_lanes as map_lanes, reduce_lanes as reduce_lanes
from clt_core.values.watched import Scalar as Scalar, Unknown as Unknown, derive as derive

from clt_core.kits.conformance import check_decoder as check_decoder, check_dialect as check_dialect
from clt_core.kits.recording import RecordingCore as RecordingCore, bursts_of as bursts_of
from clt_core.kits.strategies import scalars as scalars, words as words

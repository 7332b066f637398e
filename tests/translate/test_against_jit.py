"""Random integer programs of every width give what LLVM's JIT gives."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings, strategies as st
from support.evaluation import Jit, NotingMachine, Sighting, finish, program_of, start
from support.random_programs import module_text, words

from clt_core.values.watched import Watched, plain


def check_module(random, inputs, functions):
    text = module_text(random, functions)
    fast = program_of(text)
    unpromoted = program_of(text, promote_allocas=False)
    recording = program_of(text, record_values=True)
    with Jit(text) as jit:
        for number in range(functions):
            for arguments in inputs:
                entry = f"f{number}"
                expected = jit(*arguments, entry=entry)
                outcomes = []
                for program in (fast, unpromoted, recording):
                    machine = NotingMachine()
                    thread = start(program, *arguments, entry=entry, machine=machine)
                    outcomes.append((finish(thread), machine.steps, thread.path()))
                assert outcomes[0][0] == expected, entry
                assert outcomes[0] == outcomes[1] == outcomes[2], entry

                # Watched arguments take the general way through every instruction.
                machine = NotingMachine({8 * at: Watched(word, Sighting()) for at, word in enumerate(arguments)})
                assert plain(finish(start(fast, 0, entry=f"from_memory{number}", machine=machine))) == expected, entry


cases = given(st.randoms(use_true_random=True), st.lists(st.tuples(words, words, words), min_size=3, max_size=3))
quietly = {"deadline": None, "suppress_health_check": list(HealthCheck), "phases": [Phase.generate]}


@settings(max_examples=12, **quietly)
@cases
def test_random_programs_agree_with_the_jit(random, inputs):
    check_module(random, inputs, functions=4)


@pytest.mark.matrix
@settings(max_examples=150, **quietly)
@cases
def test_many_random_programs_agree_with_the_jit(random, inputs):
    check_module(random, inputs, functions=8)

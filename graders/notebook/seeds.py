"""Varies the seeds in a student's simulation, so that each run of it draws other numbers.

A random answer is judged by how it varies over several runs. Students are taught to set a seed,
which would make all of those runs the same. So during one run, every seed that their code sets is
mixed with a number for that run. Within a run, equal seeds still give equal numbers.

NumPy has no public way to do this, so it is done through names inside `numpy.random`. The tests
try each way of seeding.
"""

import operator
import random
import sys
import traceback
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import MethodType, SimpleNamespace
from typing import Any


@contextmanager
def varied(run: object, given: Mapping[str, Any]) -> Iterator[None]:
    """`run` is anything that tells this run from the others. `given` are the set-up's names."""
    import numpy as np

    salt = _salt(run)
    modern, legacy = np.random.bit_generator, sys.modules[np.random.MT19937.__module__]
    as_words, python_seed = vars(modern)["_coerce_to_uint32_array"], random.Random.seed

    def words(seed: Any) -> Any:  # for default_rng and all of its relatives
        return as_words(seed) + np.uint32(salt * _is_students(given))

    # np.random.seed, RandomState and `random_state=42` take a number or an array. Refusing the
    # number makes them try it as an array, to which the salt is added.
    def index(seed: Any) -> int:
        if _is_students(given):
            raise TypeError
        return operator.index(seed)

    def asarray(seed: Any) -> Any:
        return np.append(seed, salt) if _is_students(given) else np.asarray(seed)

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        python_seed(generator, a, version)
        if _is_students(given):
            python_seed(generator, generator.getrandbits(64) ^ salt)

    notebook, shared = sys.modules["__main__"], MethodType(seed, vars(random)["_inst"])
    imported = [name for name, value in vars(notebook).items() if value is random.seed]
    patches = [
        (modern, "_coerce_to_uint32_array", words),
        (legacy, "operator", SimpleNamespace(index=index)),
        (legacy, "np", SimpleNamespace(**vars(np) | {"asarray": asarray})),
        (random.Random, "seed", seed),
        (random, "seed", shared),
        *((notebook, name, shared) for name in imported),
    ]
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in patches]
    for patch in patches:
        setattr(*patch)
    try:
        yield
    finally:
        for original in originals:
            setattr(*original)


def reseed(run: object, names: Mapping[str, Any]) -> None:
    """Reseeds the shared generators and any in `names`, from their own state and the run."""
    import numpy as np

    salt = _salt(run)
    for each in (random, np.random, *names.values()):
        if each is random or isinstance(each, random.Random):
            each.seed(each.getrandbits(64) ^ salt)
        elif each is np.random or isinstance(each, np.random.RandomState):
            each.seed([*each.randint(2**31, size=2), salt])
        elif isinstance(each, np.random.Generator):
            bits = each.bit_generator
            bits.state = type(bits)([bits.random_raw(), salt]).state


def _salt(run: object) -> int:
    return zlib.crc32(repr(run).encode())


def _is_students(given: Mapping[str, Any]) -> bool:
    """A seed that is set by a case, or in one of the set-up's functions, makes the fixed data."""
    caller = next(
        frame.f_code
        for frame, _ in traceback.walk_stack(sys._getframe())
        if not frame.f_globals.get("__package__") and frame.f_globals is not vars(random)
    )
    helper = getattr(given.get(caller.co_name), "__code__", None)
    return caller.co_filename != "<case>" and getattr(helper, "co_filename", "") != "<string>"

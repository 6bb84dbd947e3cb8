import gc
import time
from concurrent.futures import ThreadPoolExecutor

from graders.checks.source.trees import tree_of


def test_threads_can_parse_at_the_same_time():
    def parse_at_depth(depth):
        return parse_at_depth(depth - 1) if depth else len(tree_of("x = f([1, 2])\n" * 500).body)

    def let_another_thread_in(phase, info):
        time.sleep(0.0001)

    gc.callbacks.append(let_another_thread_in)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(parse_at_depth, range(8))) == {500}
    finally:
        gc.callbacks.remove(let_another_thread_in)

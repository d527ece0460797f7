"""Fuzzes scenelint with one kind of file, on Linux. docs/validation.md has the method.

    python tests/fuzz.py run KIND FAILURES_FOLDER [SEED_FOLDER]... [--inputs N]
    python tests/fuzz.py replay FAILURES_FOLDER

The first input that fails at each place is saved with its traceback, and the run goes on.
"""

import faulthandler
import gc
import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import click

sys.path.append(str(Path(__file__).parents[1] / "samples" / "make"))

from scenelint.runner.execute.turns import in_turn
from scenelint.schema import limits
from support import bad_input, fuzz_seeds
from support.mutations import mutated

AT_ONCE = 16
MOST_SECONDS = 3  # of processor time, for a command or for reading a batch
MOST_BYTES = 2**31
# A few bytes can ask for as much work as these limits allow, which would leave no time for other inputs.
LOWER_LIMITS = {"DECODED_PIXELS": 2**20, "TEXELS": 2**21, "PLACED_NODES": 5_000, "GLTF_NODES": 5_000}


class TooSlow(BaseException):
    """Not an Exception, which the code under test might catch."""


@contextmanager
def time_limit():
    def stop(*_):
        raise TooSlow

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


class Fuzzer:
    def __init__(self, kind, scratch, failures=None):
        self.trials, self.failures = bad_input.Trials(kind, Path(scratch, kind)), failures
        self.counts, self.failed = Counter(), Counter()

    def read(self, pairs):
        """For each input and its original: whether it loaded, and what was seen."""

        def stages(data, original):
            with self._noting_failure("read", data, original):
                return (yield from self.trials.read(data))
            return False, set()

        with time_limit():
            return list(in_turn(stages(*pair) for pair in pairs))

    def run_commands(self, data, original):
        self.counts["given to the commands"] += 1
        for name in bad_input.COMMANDS:
            with self._noting_failure(name, data, original), time_limit():
                self.counts[name] += self.trials.run(name, data, original)

    @contextmanager
    def _noting_failure(self, stage, data, original):
        try:
            yield
        except (Exception, TooSlow) as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [each for each in frames if "/lib/python" not in each.filename and "<" not in each.filename][-1]
            place = "" if isinstance(error, TooSlow) else f"-{Path(last.filename).stem}-{last.lineno}"
            name = f"{self.trials.kind}-{stage}-{type(error).__name__}{place}"
            self.failed[name] += 1
            if not self.failures:
                traceback.print_exc()
            elif self.failed[name] == 1:
                (self.failures / f"{name}.input").write_bytes(data)
                (self.failures / f"{name}.original").write_bytes(original)
                (self.failures / f"{name}.txt").write_text(traceback.format_exc(), errors="replace")

    def print_counts(self):
        counts = ", ".join(f"{name} {count:,}" for name, count in (self.counts + self.failed).items())
        print(f"{time.process_time():.0f} s, {resource.getrusage(0).ru_maxrss >> 10} MB: {counts}", flush=True)


@click.group(help=__doc__)
def main():
    os.environ["SCENELINT_DEBUG"] = "1"
    faulthandler.enable()
    vars(limits).update(LOWER_LIMITS)
    with tempfile.TemporaryDirectory() as scratch:  # compiling the rasterizer would break the time limit
        bad_input.Trials("attr", Path(scratch)).preview(b"")
    warnings.simplefilter("error")
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    gc.freeze()


@main.command()
@click.argument("kind", type=click.Choice(list(bad_input.FILES)))
@click.argument("failures", type=Path)
@click.argument("seed_folders", nargs=-1)
@click.option("--inputs", default=10_000)
@click.option("--random-seed", default=0)
@click.option("--sample", default=0.01, help="The share of the whole scenes with nothing new that the commands get.")
def run(kind, failures, seed_folders, inputs, random_seed, sample):
    failures.mkdir(parents=True, exist_ok=True)
    chance, seen, pool = random.Random(random_seed), set(), []
    with tempfile.TemporaryDirectory() as scratch:
        fuzzer = Fuzzer(kind, scratch, failures)
        for seed in fuzz_seeds.seeds_of(kind, seed_folders):
            ((loaded, found),) = fuzzer.read([(seed, seed)])
            if loaded and (not found <= seen or (bad_input.WHOLE in found and chance.random() < 0.3)):
                pool.append(seed)
            seen |= found
        seeds, counts = list(pool), fuzzer.counts
        counts["seeds"] = len(seeds)
        while counts["inputs"] < inputs:
            originals = chance.choices(seeds if chance.random() < 0.7 else pool, k=AT_ONCE)
            pairs = [(mutated(kind, each, chance.choice(pool), chance), each) for each in originals]
            pairs = [(data, original) for data, original in pairs if data != original][: inputs - counts["inputs"]]
            for (data, original), (loaded, found) in zip(pairs, fuzzer.read(pairs), strict=True):
                is_whole = bad_input.WHOLE in found
                counts.update(inputs=1, loaded=int(loaded), whole=int(is_whole))
                is_new = not found <= seen
                seen |= found
                if is_new or (is_whole and chance.random() < sample):
                    fuzzer.run_commands(data, original)
                if is_new and loaded and len(data) <= fuzz_seeds.LARGEST:
                    pool.append(data)
                if counts["inputs"] % 5_000 == 0:
                    fuzzer.trials.forget_files()
                    fuzzer.print_counts()
        fuzzer.print_counts()
    sys.exit(bool(fuzzer.failed))


@main.command()
@click.argument("failures", type=Path)
def replay(failures):
    failing = 0
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(failures.glob("*.input")):
            fuzzer = Fuzzer(path.name.partition("-")[0], scratch)
            pair = path.read_bytes(), path.with_suffix(".original").read_bytes()
            fuzzer.read([pair])
            fuzzer.run_commands(*pair)
            print(f"{path.stem}: {', '.join(fuzzer.failed) or 'passes'}", flush=True)
            failing += bool(fuzzer.failed)
    sys.exit(bool(failing))


if __name__ == "__main__":
    main()

"""Fuzzes one loader with atheris, which must be installed.

    python tests/fuzz.py flt|attr|stf|xml WORK_FOLDER [SEED_FOLDER]... [libFuzzer's -flags]

Seeds are the small files of that kind below the seed folders. An input that raises is saved in WORK_FOLDER/failures,
once for each place that raises, and the run goes on. libFuzzer stops at one that hangs or takes too much memory.
"""

import hashlib
import os
import random
import re
import struct
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "samples" / "make"))
os.environ["SCENELINT_DEBUG"] = "1"

# The rasterizer is left out, as Numba cannot compile instrumented code.
WATCHED = ["scenelint.loader", "scenelint.rules", "scenelint.schema"]
with atheris.instrument_imports(include=WATCHED, enable_loader_override=False):
    import scenelint.loader.openflight.reader
    import scenelint.loader.stf.reader
    import scenelint.loader.xml.reader
    import scenelint.rules  # noqa: F401
    from support import bad_input

LARGEST_SEED = 20_000
NUMBERS = [0, 1, -1, 2, 255, 32767, 65535, 2**31 - 1, -(2**31), 1e-300, 1e30, 1e308, float("inf"), float("nan")]
PACKED = [struct.pack(order + code, n) for order in "<>" for code in "df" for n in NUMBERS if code == "d" or n != 1e308]
SPELT = [str(number).replace("inf", "INF").replace("nan", "NaN").encode() for number in [*NUMBERS, 10**30, ""]]


def mutated_xml(data, chance):
    """Changing bytes at random would seldom get past the parser, so change a value, or move an element."""
    values = list(re.finditer(rb'(?<==")[^"]*(?=")', data))
    elements = list(re.finditer(rb"(?s)<\w[^<>]*/>|(?=(<(\w+)[^<>]*>.*?</\2>))", data))
    if not (values and elements):
        return data
    if chance.random() < 0.7:
        old = chance.choice(values)
        words = old[0].split() or [b""]
        words[chance.randrange(len(words))] = chance.choice([*SPELT, *[chance.choice(values)[0]] * 5])
        return data[: old.start()] + b" ".join(words) + data[old.end() :]
    moved, at = chance.choice(elements), chance.choice(elements)
    kept = at.end() if chance.random() < 0.3 else at.start()
    return data[: at.start()] + (moved[0] or moved[1]) * chance.randrange(3) + data[kept:]


def mutated_in_place(data, chance):
    """Binary formats hold offsets, which a change of length would spoil all at once."""
    at = chance.randrange(len(data) + 1)
    new = chance.choice([chance.randbytes(1), bytes([chance.randrange(4)]), b"\xff\xff", chance.choice(PACKED)])
    at -= at % 4 * (len(new) > 2 and chance.random() < 0.7)
    return data[:at] + new + data[at + len(new) :]


def main():
    flags = [each for each in sys.argv[1:] if each.startswith("-")]
    kind, work, *seed_folders = (each for each in sys.argv[1:] if each not in flags)
    corpus, failures = Path(work, "corpus"), Path(work, "failures")
    for folder in (corpus, failures):
        folder.mkdir(parents=True, exist_ok=True)
    for path in (path for top in seed_folders for path in Path(top).rglob(f"*.{kind}") if path.is_file()):
        if path.stat().st_size <= LARGEST_SEED and (seed := bad_input.seed_from(path)):
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed[:LARGEST_SEED])
    scratch = Path(tempfile.mkdtemp(dir=work))
    bad_input.prepare(scratch)
    bad_input.exercise("attr", b"", scratch)  # this compiles the rasterizer
    warnings.simplefilter("error")

    def mutate(data, most, seed):
        chance = random.Random(seed)
        if chance.random() < 0.2:
            return atheris.Mutate(data, most)
        for _ in range(chance.randint(1, 4)):
            data = (mutated_xml if kind == "xml" else mutated_in_place)(data, chance)
        return data[:most]

    def try_input(data):
        try:
            bad_input.exercise(kind, data, scratch)
        except Exception as error:
            last = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename]
            name = f"{type(error).__name__}-{Path(last[-1].filename).stem}-{last[-1].lineno}"
            if not (failures / name).exists():
                (failures / name).write_bytes(data)
                (failures / f"{name}.txt").write_text(traceback.format_exc())

    defaults = [f"-max_len={LARGEST_SEED}", "-timeout=30", "-rss_limit_mb=3000", f"-artifact_prefix={failures}/"]
    atheris.Setup([sys.argv[0], str(corpus), *defaults, *flags], try_input, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()

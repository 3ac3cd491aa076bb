"""Runs each section of the benchmark in a process of its own, so that each has its peak memory."""

import argparse
import importlib
import multiprocessing
import platform
import time

from timing import peak_megabytes

SECTIONS = {
    "peers": "engine:peers",
    "black-box": "engine:black_box",
    "wide": "wide:every_algorithm_on_every_family",
    "cliffs": "wide:cliffs",
    "memory": "wide:memory",
    "interfaces": "interfaces:interfaces",
    "plugins": "interfaces:plugins",
    "cold": "interfaces:cold_start",
    "fast-forward": "theory:fast_forward",
    "expect": "theory:expectations",
    "libraries": "libraries:compare",
    "loading": "loading:print_loading",
    "startup": "studies:startup",
    "bookkeeping": "studies:bookkeeping",
    "long-study": "studies:memory",
    "two-cores": "studies:two_cores",
    "report": "studies:report",
    "suite": "studies:pbo_suite",
}


def run_section(name: str) -> None:
    module, function = SECTIONS[name].split(":")
    began = time.perf_counter()
    getattr(importlib.import_module(module), function)()
    print(f"({time.perf_counter() - began:.0f} s, peak memory {peak_megabytes():.0f} MB)")


def main() -> int:
    parser = argparse.ArgumentParser("scripts/benchmark")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := [name for name in names if name not in SECTIONS]:
        parser.error(f"unknown section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    print(platform.platform(), "Python", platform.python_version())
    failed = False
    for name in names:
        print(f"\n== {name} ==", flush=True)
        process = multiprocessing.get_context("spawn").Process(target=run_section, args=(name,))
        process.start()
        process.join()
        failed |= process.exitcode != 0
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())

import os

from harness import ROOT

os.environ["LSAN_OPTIONS"] = f"suppressions={ROOT}/tests/leaks.supp:print_suppressions=0"
# By default a sanitizer exits with 1, which would pass for a check that found a difference.
os.environ["UBSAN_OPTIONS"] = "exitcode=99"
# Naming Mesa's leaks, only to pass over them, takes a quarter of a run. For names, set ASAN_OPTIONS=symbolize=1.
# ASan guesses the extent of a loaded library's thread-local block from its address, and a rare wrong guess crashes the leak check.
os.environ["ASAN_OPTIONS"] = "exitcode=99:symbolize=0:quarantine_size_mb=32:intercept_tls_get_addr=0:" + os.environ.get("ASAN_OPTIONS", "")


def pytest_runtest_setup(item):
    """Most frames are so small that optimising a shader takes longer than running it."""
    os.environ["GALLIVM_PERF"] = "" if item.get_closest_marker("full_size") else "nopt"

"""`ioh-lambda check`."""

from ioh_lambda.cli import FAILED
from ioh_lambda.cli.display import showing_notes


@showing_notes()
def check(spec: str, /) -> int:
    """Check that an algorithm keeps the rules for plugins.

    Parameters
    ----------
    spec
        An algorithm, such as my-rule, reset:F=2 or path/to/file.py:MyRule.
    """
    from ioh_lambda.testing import CHECKS, BrokenRule, abilities

    status = 0
    for one in CHECKS:
        try:
            one(spec)
        except BrokenRule as broken:
            print(f"FAILED  {one.name}: {broken}", flush=True)
            status = FAILED
            if one is CHECKS[0]:  # The others would only repeat the same error.
                break
        else:
            print(f"ok      {one.name}", flush=True)
    print(*abilities(spec), sep="\n")
    return status

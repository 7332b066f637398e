"""`python -m clt_core` is `clt`."""

from clt_core.cli.main import main

main()

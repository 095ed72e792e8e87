"""`python -m omicsprior`"""

import sys

from omicsprior._cli import main

if __name__ == "__main__":
    sys.exit(main())

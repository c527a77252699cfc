"""ptnlp-tag, which ends by printing the CPU seconds of its parent process and of its workers."""

import os
import sys

from ptnlp.cli.tag import main

if __name__ == "__main__":
    try:
        main()
    finally:
        spent = os.times()
        print(spent[0] + spent[1], spent[2] + spent[3], file=sys.stderr)

"""`python -P -m annotator` is the `sanh` command."""

from annotator.cli.main import main

if __name__ == "__main__":
    main()

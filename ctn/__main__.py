"""``python -m ctn`` is the ``ctn`` command."""

from ctn.cli import main

if __name__ == "__main__":
    main(prog_name="ctn")

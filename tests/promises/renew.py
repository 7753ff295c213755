"""`make promises`: adds what is new to the listings, and freezes a world if its format has none."""
import sys

from frozen import freeze
from surface import LISTINGS, only_in, present_surface, promised_surface


def main(force):
    present, promised = present_surface(), promised_surface()
    broken = only_in(promised, present)
    if broken and not force:
        print("These were promised, and are gone or changed:", *broken, sep="\n  ")
        print("Nothing was written. If they were never released, run `make promises FORCE=yes`.")
        return 1
    for file in promised.keys() - present.keys():
        (LISTINGS / file).unlink()
    for file, lines in present.items():
        (LISTINGS / file).write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
    print(f"The listings gained {len(only_in(present, promised))} lines and lost {len(broken)}.")
    frozen = freeze(force)
    print(f"Froze {frozen.name}." if frozen else "This format has its frozen world, which only FORCE=yes replaces.")
    return 0


if __name__ == "__main__":
    sys.exit(main("--force" in sys.argv))

"""Asks the demo world for the way from the inn to the lighthouse. Usage: route.py URL..."""
import sys

import wayfare


def main(urls: list[str]) -> None:
    with wayfare.Client(urls) as client:
        route = client.route("inn", "lighthouse", traveller="pilgrim")
    print(f"inn to lighthouse: {route.time:.1f} s, price {route.price}")
    for leg in route.legs:
        if isinstance(leg, wayfare.Walk):
            print(f"  walk {leg.length:.1f} in {leg.zone} to {leg.points[-1]}")
        else:
            print(f"  take {leg.name} to {leg.end.zone}")


if __name__ == "__main__":
    try:
        main(sys.argv[1:] or ["tcp://127.0.0.1:7400"])
    except (wayfare.WayfareError, ValueError) as error:
        sys.exit(f"route.py: {error}")

"""Asks the demo world for several routes at once, on one connection. Usage: many_routes.py URL..."""
import asyncio
import sys

import wayfare


async def describe(client: wayfare.AsyncClient, goal: str) -> str:
    try:
        route = await client.route("inn", goal, traveller="pilgrim", explain=True)
    except wayfare.NoRouteError as error:
        return f"{goal}: " + "; ".join(reason.message for reason in error.reasons)
    return f"{goal}: {route.time:.1f} s"


async def main(urls: list[str]) -> None:
    async with wayfare.AsyncClient(urls) as client:
        lines = await asyncio.gather(*(describe(client, goal) for goal in ("lighthouse", "mill", "reliquary")))
    print("\n".join(lines))


if __name__ == "__main__":
    try:
        asyncio.run(main(sys.argv[1:] or ["tcp://127.0.0.1:7400"]))
    except (wayfare.WayfareError, ValueError) as error:
        sys.exit(f"many_routes.py: {error}")

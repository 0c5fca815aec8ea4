"""Pages on which people play. Only `routes`, `loopback` and the applications need the extra `host`.

- `record`: `GameRecord`, all that must be saved of a game. It gives a `Game` for the store.
- `partners`: `started_partners`, agents that sit in any number of games at once.
- `agent_session`: one such agent's seats in one game.
- `live`: `LiveGame`, one person's game in progress. It saves each move before it makes it.
- `view`: what the person may see of that game.
- `routes`: `table_routes`, the game's page and its requests, to mount in an application.
- `casual`, `results`, `loopback`: the application of `cgap play`, its last page, and its server.

    with started_partners(["piers"], n_players=3) as (piers,):
        record = GameRecord.new("game-1", ["Ada", piers, piers], deck_seed="7")  # or a saved one
        game = LiveGame(record, [piers], save=write_to_disk, delay=1.0)

        async def find(request):
            return GamePage(game, heading="Game 1 of 4", next_url="/next")

        app = Starlette(routes=[Mount("/game", routes=table_routes(find))])

Games and partners are used from one event loop, and a game has one `LiveGame` at a time.
"""

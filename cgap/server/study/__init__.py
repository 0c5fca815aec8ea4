"""The server of `cgap host`.

- `settings`, `questions`: the study file's `[host]` table.
- `assignment`: who meets which partners, in what order and on which decks.
- `records`: the SQLite file, which holds all that a restarted server needs.
- `progress`: what each participant does next.
- `app`, `researcher`, `guard`: the pages, and the limits on requests.
- `summary`, `storing`: the records as tables, and their way into the lake.
- `visitor`, `rehearsal`: scripted participants.
"""

"""The fixed partners that an agent is evaluated with."""

# Cards can be compared only within one version. Any change to these agents needs a new name.
PANEL_NAME = "panel-v1"
PANEL = (
    "simple", "iggi", "internal", "outer", "piers", "bergh", "flawed",
    "eger-outer", "eger-intentional", "eger-full",
)  # fmt: skip
PANEL_DECKS = 100

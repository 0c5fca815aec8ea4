"""Train two-player policies by self-play or off-belief learning. See docs/reference/trainer.md."""

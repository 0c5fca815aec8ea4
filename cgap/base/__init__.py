"""What every layer needs: errors, paths, processes, SQL files, words and text output."""

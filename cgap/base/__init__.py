"""What every layer needs: errors, paths, processes, SQL files and text output."""

"""The programs that hardcase is measured beside."""

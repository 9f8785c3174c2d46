"""Turns a user's Python file into machine code that the C++ searches call without the GIL.

`files` runs the file, and `game_file` and `rule_file` read what it declares. `rewrite`,
`move_lister`, `unbound` and `constants` adapt its functions to Numba, and `entries` has the
functions that C++ calls. `program` puts those together, for `compiler` to compile and for the
interpreter to explain an exception. Only `compiler` and what it imports load Numba.
"""

"""The check that students run on their own computers.

`plugin` needs pytest, and `plotting` matplotlib. Nothing here needs fork, signals, colour or a
UTF-8 console.
"""

"""The check that students run on their own computers.

This package ships in the released folder. It imports only numpy, the standard library,
`checking` and `loading`; `plugin` adds pytest, and `plotting` matplotlib. Nothing in it needs
fork, signals, colour or a UTF-8 console.
"""

"""Finding the rows of a table that mean the same. An embedder proposes candidates, and a scorer judges them.

De-duplication reads in this order: `repeats` sets exact copies aside, `candidates` ranks the rest and finds their
`neighbours`, and `grouping` merges the sure duplicates and links the likely ones, within the `decisions` that people
have made. `matching` uses the same parts.
"""

"""The event models ``ctn-expect`` and ``ctn-typical``, as data.

Read docs/events.md first, and then these in order:

reference/
    The formula in plain Python. Tests hold all else to it.
table.json, table.py
    The models: their terms, and the weights of those.
question.py
    What the models are asked: cue words, each with its link to the blank.
stored.py, compiled.py
    The arrays that the terms read, and products with them.
evaluator.py
    Works out any term of the table, for all words at once. It knows no term by name.
batch.py
    Adds up the terms of many questions, which share work.
paths.py
    Lists the strongest paths of any term.

To add a term, derive its matrix in ``ctn/network/derived/event_arrays.py``, give it a row in
table.json and a line in reference/scores.py, and run ``python -m benchmarks.fit_events``.
"""

"""Proposing matched stimuli. `proposals` has the steps, which are these:

1. `contexts` reads the user's table, with `layout` if it is an edited one, and `conditions`.
   `items` reads each context as a cue.
2. `nouns` lists the nouns, with `kinds` and `offensive`. `matching` and `norms` measure them.
3. `options` asks `merits` which could serve in each context. That weighs the models' `evidence`.
4. `choice` picks a matched set for each context.
5. `sets` writes the sets down, with `wording` and `reversals`. `lists` and `rows` make the table.
"""

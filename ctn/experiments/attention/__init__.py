"""Does the mini GPT-2's attention form the constituent tree, as Figure 3 of the paper proposes?"""

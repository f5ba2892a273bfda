"""A turn that holds several values.

Each field claims the words that could be its value (`claims`, `names`, `phrases`). The words around a claim
add to its weight (`wording`, `changes`). Words go to the heaviest claim (`shares`), unless that is in doubt
(`doubts`). `turn` reads each field from its share.
"""
